"""A picture, as an array that a notebook shows."""

from __future__ import annotations

import os
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError
from ._native import call, encode, library


def is_picture(pixels: NDArray[Any]) -> bool:
    return pixels.dtype == np.uint8 and pixels.ndim == 3 and pixels.shape[2] in (3, 4)


def as_rgba(image: NDArray[Any]) -> NDArray[np.uint8]:
    """The bytes of a picture, packed, with opaque alpha if it has none."""
    pixels = np.asarray(image)
    if not is_picture(pixels) or not pixels.size:
        raise InputError(
            f"a picture is uint8, height × width × 3 or 4, not {pixels.dtype} of {pixels.shape}"
        )
    if pixels.shape[2] == 3:
        pixels = np.pad(pixels, ((0, 0), (0, 0), (0, 1)), constant_values=255)
    return np.ascontiguousarray(pixels)


class Image(np.ndarray[Any, np.dtype[np.uint8]]):
    """Height × width × 4 bytes: sRGB red, green and blue, and premultiplied alpha."""

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a PNG, which has straight alpha if the picture is transparent."""
        if Path(path).suffix.lower() != ".png":
            raise InputError(f"{os.fspath(path)}: a picture is saved as a .png")
        pixels = as_rgba(self)
        height, width, _ = pixels.shape
        has_alpha = bool(pixels[..., 3].min() < 255)
        call(library.bridge_write_png, encode(path), width, height, has_alpha, pixels.ctypes.data)

    def _repr_png_(self) -> bytes | None:
        if not is_picture(self) or not self.size:
            return None
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "picture.png")
            self.save(path)
            return path.read_bytes()

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """What is computed from a picture is a plain array, or a plain number."""
        return array.view(np.ndarray)[()]
