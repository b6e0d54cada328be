"""Builds the Python package's library with CMake. The rest is in pyproject.toml."""

from __future__ import annotations

import os
import re
import subprocess
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from wheel.bdist_wheel import bdist_wheel

ROOT = Path(__file__).resolve().parent
BUILD = "build-python"


class BuildWithCMake(build_ext):
    def run(self) -> None:
        folder = ROOT / BUILD / "cmake"
        options = ["APP=OFF", "TESTS=OFF", "PYTHON=ON"]
        target = ROOT / "python" if self.inplace else Path(self.build_lib).resolve()
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(os.cpu_count() or 1)
        steps: list[list[str | Path]] = [
            ["-S", ROOT, "-B", folder, *(f"-DKISEKI_BUILD_{option}" for option in options)],
            ["--build", folder, "--target", "kiseki-python", "--parallel", jobs],
            ["--install", folder, "--component", "python", "--prefix", target, "--strip"],
        ]
        for step in steps:
            subprocess.run(["cmake", *step], check=True)


class WheelForAnyPython(bdist_wheel):
    """The library is called through ctypes, so only the platform matters."""

    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


(ROOT / BUILD).mkdir(exist_ok=True)
setup(
    version=re.findall(r"kiseki VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0],
    ext_modules=[Extension("kiseki.bridge", sources=[])],
    cmdclass={"build_ext": BuildWithCMake, "bdist_wheel": WheelForAnyPython},
    options={"build": {"build_base": BUILD}, "egg_info": {"egg_base": BUILD}},
)
