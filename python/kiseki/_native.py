"""The functions of bridge.h, and the way from their messages to exceptions."""

from __future__ import annotations

import ctypes
import inspect
import logging
import os
import threading
import warnings
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int, c_uint32, c_void_p
from pathlib import Path
from typing import Any

from ._errors import Error, FileError, InputError, KisekiWarning

_Log = ctypes.CFUNCTYPE(None, c_void_p, c_int, c_char_p)
_Handle = POINTER(c_void_p)
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "listen": (None, _Log),
    "is_scene_key": (c_bool, c_char_p),
    "largest_side": (c_uint32,),
    "open_device": (c_int, c_char_p, c_bool, _Handle),
    "close_device": (None, c_void_p),
    "create": (c_int, _Handle),
    "add_array": (c_int, c_void_p, c_char_p, c_void_p, c_void_p, c_uint32, c_void_p),
    "load": (c_int, c_void_p, c_char_p, c_char_p, POINTER(c_char_p), c_uint32),
    "destroy": (None, c_void_p),
    "get_times": (c_int, c_void_p, POINTER(c_double)),
    "is_annotated": (c_bool, c_void_p),
    "start_pushing": (c_int, c_void_p, c_uint32),
    "push": (c_int, c_void_p, c_double, c_void_p),
    "render": (c_int, c_void_p, c_void_p, c_uint32, c_double, c_uint32, c_uint32, c_void_p),
    "write_png": (c_int, c_char_p, c_uint32, c_uint32, c_bool, c_void_p),
}

# As ks_result and ks_log_level number them.
_EXCEPTIONS: dict[int, type[Exception]] = {1: InputError, 3: MemoryError, 8: FileError}
_ERROR, _WARNING = 0, 1

library = ctypes.CDLL(str(Path(__file__).with_name("libkiseki-bridge.so")))
for _name, (_result, *_arguments) in _SIGNATURES.items():
    _function = getattr(library, f"bridge_{_name}")
    _function.restype, _function.argtypes = _result, _arguments


class _Heard(threading.local):
    """The library logs on the thread that called it."""

    def __init__(self) -> None:
        self.messages: list[tuple[int, str]] = []


_heard = _Heard()


def _hear(_user: int | None, level: int, message: bytes) -> None:
    _heard.messages.append((level, message.decode(errors="replace")))


_listener = _Log(_hear)
library.bridge_listen(_listener)


def warn(message: str) -> None:
    """Warns, naming the line that called into the package."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(message, KisekiWarning, stacklevel=level)


def call(function: Any, *arguments: object, hide: str = "") -> None:
    """Calls a function that returns a ks_result. `hide` is cut out of its messages."""
    result = function(*arguments)
    messages, _heard.messages = _heard.messages, []
    errors = []
    for level, text in messages:
        text = text.replace(hide, "")
        if level == _ERROR:
            errors.append(text)
        elif level == _WARNING:
            warn(text)
        else:
            logging.getLogger(__package__).info("%s", text)
    if result != 0:
        raise _EXCEPTIONS.get(result, Error)("\n".join(errors))


def encode(text: str | os.PathLike[str]) -> bytes:
    """A name, as C takes it."""
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise InputError(f"{text!r} holds a null character")
    return encoded
