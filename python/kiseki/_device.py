"""The one Vulkan device that all scenes are drawn on. It is opened when it is first needed."""

from __future__ import annotations

import atexit
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref, c_void_p

from ._errors import Error
from ._native import call, encode, library

_lock = threading.RLock()
_context = c_void_p()
_owner = 0  # the process that opened it


def _close() -> None:
    with _lock:
        if _context and _owner == os.getpid():
            library.bridge_close_device(_context)
            _context.value = None


def _refuse_a_fork() -> None:
    if _context and _owner != os.getpid():
        raise Error(
            "a Vulkan device does not survive a fork; "
            'start workers with multiprocessing.get_context("spawn")'
        )


def use_device(name: str | int | None = None, *, validate: bool = False) -> None:
    """Draws on another device from now on.

    `name` is its number, part of its name, or its UUID; the default is the best GPU, else a CPU
    driver. With `validate`, any message from Vulkan's validation layers raises an Error.
    """
    global _owner
    _refuse_a_fork()
    with _lock:
        opened = c_void_p()
        wanted = None if name is None else encode(str(name))
        call(library.bridge_open_device, wanted, validate, byref(opened))
        _close()
        _context.value, _owner = opened.value, os.getpid()


@contextmanager
def borrow() -> Iterator[c_void_p]:
    """The device, for this thread alone."""
    _refuse_a_fork()
    with _lock:
        if not _context:
            use_device()
        yield _context


atexit.register(_close)
