"""How pip builds the package (PEP 517). It needs only CMake and the standard library, so a plain
`pip install` works with no package index."""

from __future__ import annotations

import base64
import hashlib
import os
import re
import subprocess
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
VERSION = re.findall(r"kiseki VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text("utf-8"))[0]
NAME = f"kiseki-{VERSION}"
SOURCES = ["CMakeLists.txt", "pyproject.toml", "cmake", "python", "shaders", "src"]

METADATA = f"""\
Metadata-Version: 2.1
Name: kiseki
Version: {VERSION}
Summary: Pictures and films of trails, from NumPy arrays and tables, drawn with Vulkan
Requires-Python: >=3.9
Requires-Dist: numpy>=1.22
"""

# The library is called through ctypes, so only the platform matters.
TAG = "py3-none-" + re.sub(r"\W", "_", sysconfig.get_platform())
WHEEL = f"Wheel-Version: 1.0\nGenerator: kiseki\nRoot-Is-Purelib: false\nTag: {TAG}\n"


def _build_package() -> dict[str, bytes]:
    """Each of its files, by name."""
    folder = ROOT / "build-python"
    options = [f"-DKISEKI_BUILD_{option}" for option in ("APP=OFF", "TESTS=OFF", "PYTHON=ON")]
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(os.cpu_count() or 1)
    with tempfile.TemporaryDirectory() as prefix:
        steps: list[list[str | Path]] = [
            ["-S", ROOT, "-B", folder, *options],
            ["--build", folder, "--target", "kiseki-python", "--parallel", jobs],
            ["--install", folder, "--component", "python", "--prefix", prefix, "--strip"],
        ]
        for step in steps:
            subprocess.run(["cmake", *step], check=True)
        # A wheel has no links, so a library goes in once, under the name that links to it.
        paths = sorted(path for path in Path(prefix).rglob("*") if path.is_file())
        linked = {path.resolve() for path in paths if path.is_symlink()}
        kept = (path for path in paths if path.is_symlink() or path.resolve() not in linked)
        return {path.relative_to(prefix).as_posix(): path.read_bytes() for path in kept}


def _record_line(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
    return f"{name},sha256={digest},{len(data)}\n"


def build_wheel(
    wheel_directory: str, config_settings: Any = None, metadata_directory: str | None = None
) -> str:
    info, path = f"{NAME}.dist-info", Path(wheel_directory, f"{NAME}-{TAG}.whl")
    files = _build_package()
    files.update({f"{info}/METADATA": METADATA.encode(), f"{info}/WHEEL": WHEEL.encode()})
    record = "".join(_record_line(*file) for file in files.items()) + f"{info}/RECORD,,\n"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as wheel:
        for name, data in {**files, f"{info}/RECORD": record.encode()}.items():
            wheel.writestr(name, data)
    return path.name


def build_sdist(sdist_directory: str, config_settings: Any = None) -> str:
    path = Path(sdist_directory, f"{NAME}.tar.gz")
    with tarfile.open(path, "w:gz") as archive, tempfile.TemporaryDirectory() as folder:
        for source in SOURCES:
            archive.add(ROOT / source, f"{NAME}/{source}")
        Path(folder, "PKG-INFO").write_text(METADATA)
        archive.add(Path(folder, "PKG-INFO"), f"{NAME}/PKG-INFO")
    return path.name
