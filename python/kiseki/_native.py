"""The functions of bridge.h, and the way from their messages to exceptions."""

from __future__ import annotations

import ctypes
import inspect
import logging
import os
import re
import sys
import threading
import warnings
from ctypes import (
    POINTER, c_bool, c_char_p, c_double, c_int, c_size_t, c_ssize_t, c_uint32, c_void_p
)
from pathlib import Path
from typing import Any

from ._errors import Error, FileError, InputError, KisekiWarning

_Log = ctypes.CFUNCTYPE(None, c_void_p, c_int, c_char_p)
Fetch = ctypes.CFUNCTYPE(c_bool, c_size_t, c_size_t, c_void_p)
_Handle, _Texts, _Numbers = POINTER(c_void_p), POINTER(c_char_p), POINTER(c_double)
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "listen": (None, _Log),
    "version": (c_char_p,),
    "largest_side": (c_uint32,),
    "open_device": (c_int, c_char_p, c_bool, _Handle),
    "close_device": (None, c_void_p),
    "render": (c_int, c_void_p, c_void_p, c_uint32, c_double, c_uint32, c_uint32, c_void_p),
    "is_scene_key": (c_bool, c_char_p),
    "parse_time": (c_bool, c_char_p, _Numbers),
    "create": (c_int, _Handle),
    "add_frame": (c_int, c_void_p, c_char_p, _Texts, c_size_t, c_size_t, c_bool, Fetch),
    "load": (c_int, c_void_p, c_char_p, c_char_p, c_char_p, _Texts, c_uint32),
    "destroy": (None, c_void_p),
    "give_array": (None, c_void_p, c_int, c_void_p, c_ssize_t, c_void_p, _Texts, c_bool),
    "describe": (c_int, c_void_p, _Numbers),
    "get_id": (c_char_p, c_void_p, c_size_t),
    "start_pushing": (c_int, c_void_p, c_uint32, _Numbers),
    "push": (c_int, c_void_p, c_void_p, c_bool, c_bool),
    "recolor": (c_int, c_void_p, c_double, c_double),
    "write_png": (c_int, c_char_p, c_uint32, c_uint32, c_bool, c_void_p),
    "film_most_fps": (c_double, c_char_p),
    "open_film": (c_int, c_char_p, c_uint32, c_uint32, c_double, _Handle),
    "add_to_film": (c_int, c_void_p, c_void_p),
    "close_film": (c_int, c_void_p, c_bool),
}

# The library words its advice for the command line.
_ADVICE = [
    (r"--columns (\S*=\S*[^\s,;.]|\S+,\S*[^\s,;.])", r'columns="\1"'),
    (r"--columns", "columns"),
    (r"--set trails\.\d+\.(color_by|decimal)=(\w+)", r'\1="\2"'),
    (r"--set trails\.\d+\.", ""),
    (r"--set annotate\.font=FILE", 'annotate={"font": FILE}'),
    (r"--whole", "whole=True"),
    (r'"kiseki info" lists', "Scene.ids lists"),
]

# As ks_result and ks_log_level number them.
_EXCEPTIONS: dict[int, type[Exception]] = {1: InputError, 3: MemoryError, 8: FileError}
_ERROR, _WARNING = 0, 1

# In an editable install, the package is in two folders.
_paths = [Path(folder, "libkiseki-bridge.so") for folder in sys.modules[__package__].__path__]
library = ctypes.CDLL(str(next((path for path in _paths if path.exists()), _paths[0])))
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


def _warn(message: str) -> None:
    """Warns, naming the line that called into the package."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(message, KisekiWarning, stacklevel=level)


def call(function: Any, *arguments: object) -> None:
    """Calls a function that returns a ks_result."""
    result = function(*arguments)
    messages, _heard.messages = _heard.messages, []
    errors = []
    for level, text in messages:
        for pattern, replacement in _ADVICE:
            text = re.sub(pattern, replacement, text)
        if level == _ERROR:
            errors.append(text)
        elif level == _WARNING:
            _warn(text)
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
