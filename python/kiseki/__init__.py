"""Pictures and films of trails, from NumPy arrays and tables of columns."""

from ._device import use_device
from ._errors import Error, FileError, InputError, KisekiWarning
from ._film import Film
from ._image import Image
from ._scene import Scene, render

__all__ = [
    "Error",
    "FileError",
    "Film",
    "Image",
    "InputError",
    "KisekiWarning",
    "Scene",
    "render",
    "use_device",
]
