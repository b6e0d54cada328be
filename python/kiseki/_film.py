"""Frames, piped to ffmpeg."""

from __future__ import annotations

import base64
import math
import os
import subprocess
import tempfile
from contextlib import ExitStack, suppress
from fractions import Fraction
from pathlib import Path
from types import TracebackType
from typing import Any

from numpy.typing import NDArray

from ._errors import FileError, InputError
from ._image import as_rgba

# As the program tags its films: BT.709, with the sRGB curve.
_VIDEO = (
    "-vf scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_int,"
    "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1 "
    "-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 "
    "-pix_fmt yuv420p"
)
_OPTIONS = {
    ".mp4": f"{_VIDEO} -crf 16 -q:v 2 -movflags +faststart",
    ".webm": f"{_VIDEO} -crf 24 -b:v 0",
    ".gif": "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse",
}
_LARGEST_SHOWN = 32 << 20  # bytes of film to put into a notebook


def check_positive(name: str, value: float) -> None:
    if not (math.isfinite(value) and value > 0):
        raise InputError(f"{name} must be above 0, not {value}")


class Film:
    """An .mp4, a .webm or a .gif, written a frame at a time inside a `with` block.

    The file appears when the block ends. After an exception, any earlier file is left as it was.
    """

    def __init__(self, path: str | os.PathLike[str], fps: float = 60) -> None:
        self.path = Path(path)
        self.fps = fps
        self.frames = 0
        self._ending = self.path.suffix.lower()
        if self._ending not in _OPTIONS:
            raise InputError(f"{self.path}: a film's name ends in one of {', '.join(_OPTIONS)}")
        check_positive("fps", fps)
        self._stack: ExitStack | None = None
        self._ffmpeg: subprocess.Popen[bytes] | None = None
        self._shape: tuple[int, ...] = ()

    def __enter__(self) -> Film:
        self._target = self.path.resolve()
        try:
            folder = tempfile.TemporaryDirectory(prefix=".kiseki-", dir=self._target.parent)
        except OSError as error:
            raise FileError(f"cannot write {self.path}: {error.strerror}") from None
        self._stack = ExitStack()
        self._draft = Path(self._stack.enter_context(folder), "film" + self._ending)
        self._complaints = self._stack.enter_context(tempfile.TemporaryFile())
        self._ffmpeg, self.frames = None, 0
        return self

    def _start(self, height: int, width: int) -> subprocess.Popen[bytes]:
        if self._ending == ".mp4" and (width % 2 or height % 2):
            even = (width + width % 2, height + height % 2)
            raise InputError(f"an .mp4 needs an even width and height; try size={even}")
        rate = Fraction(self.fps).limit_denominator(100000)
        command = (
            "ffmpeg -nostdin -loglevel error -xerror -f rawvideo -pix_fmt rgba "
            f"-video_size {width}x{height} -framerate {rate} -i pipe:0 {_OPTIONS[self._ending]}"
        )
        try:
            return subprocess.Popen(
                [*command.split(), f"file:{self._draft}"],
                stdin=subprocess.PIPE,
                stderr=self._complaints,
            )
        except FileNotFoundError:
            raise FileError(
                "a film needs ffmpeg, which is not on the PATH; "
                'on Debian and Ubuntu, "apt install ffmpeg"'
            ) from None

    def _failure(self) -> FileError:
        self._complaints.seek(0)
        said = self._complaints.read().decode(errors="replace").strip()
        return FileError(f"cannot write {self.path}: ffmpeg failed. {said}".strip())

    def add(self, image: NDArray[Any]) -> None:
        """Appends a frame: uint8, height × width × 3 or 4, opaque, and the size of the first."""
        if self._stack is None:
            raise InputError('add frames inside "with kiseki.Film(...) as film"')
        pixels = as_rgba(image)
        if pixels[..., 3].min() < 255:
            raise InputError("a film has no transparency; save each picture as a .png")
        if self._ffmpeg is None:
            self._ffmpeg, self._shape = self._start(*pixels.shape[:2]), pixels.shape
        if pixels.shape != self._shape:
            raise InputError(f"the film's frames are {self._shape}, and this is {pixels.shape}")
        assert self._ffmpeg.stdin
        try:
            self._ffmpeg.stdin.write(pixels.data)
        except BrokenPipeError:
            self._ffmpeg.wait()
            raise self._failure() from None
        self.frames += 1

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        stack, self._stack = self._stack, None
        assert stack
        with stack:
            if self._ffmpeg:
                stack.callback(self._ffmpeg.wait)
                stack.callback(self._ffmpeg.kill)  # if it is still running by then
                if error:
                    self._ffmpeg.kill()
                assert self._ffmpeg.stdin
                with suppress(BrokenPipeError):
                    self._ffmpeg.stdin.close()
            if error:
                return
            if self._ffmpeg is None:
                raise InputError(f"{self.path}: no frame was added")
            if self._ffmpeg.wait() != 0:
                raise self._failure()
            try:
                self._draft.replace(self._target)
            except OSError as failure:
                raise FileError(f"cannot write {self.path}: {failure.strerror}") from None

    def __repr__(self) -> str:
        return f"<kiseki.Film {os.fspath(self.path)!r}: {self.frames} frames at {self.fps:g} fps>"

    def _repr_html_(self) -> str | None:
        if self._stack or not self.frames or self._target.stat().st_size > _LARGEST_SHOWN:
            return None
        data = base64.b64encode(self._target.read_bytes()).decode()
        if self._ending == ".gif":
            return f'<img src="data:image/gif;base64,{data}">'
        source = f"data:video/{self._ending[1:]};base64,{data}"
        return f'<video controls loop style="max-width: 100%" src="{source}"></video>'
