"""What the package raises and warns with."""


class Error(Exception):
    """A failure, with the library's message: no Vulkan driver, for example."""


class InputError(Error, ValueError):
    """The data, a key or an argument is at fault."""


class FileError(Error, OSError):
    """A file could not be read or written."""


class KisekiWarning(UserWarning):
    """Something was left out, or guessed at."""
