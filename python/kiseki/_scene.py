"""Scenes: drawing them, pushing to them and filming them."""

from __future__ import annotations

import operator
import os
import threading
from typing import Any

import numpy as np

from ._arrays import Floats, Time, as_floats, as_seconds
from ._device import borrow
from ._document import Document
from ._errors import InputError
from ._film import Film, check_positive
from ._image import Image
from ._keys import split_keys
from ._native import call, library
from ._pushing import Pusher

Size = tuple[int, int]

_SIZE = (1280, 720)
_ENDLESS_SECONDS = 10  # of a film of a scene that has no samples
_MOST_UNASKED_FRAMES = 216_000  # an hour, at 60 a second
_SOURCES = ("wander", "spline", "keys", "file")


def _whole(name: str, value: Any, least: int, most: int) -> int:
    if not isinstance(value, (int, np.integer)) or not least <= value <= most:
        raise InputError(f"{name} must be a whole number from {least} to {most}, not {value!r}")
    return operator.index(value)


class Scene:
    """Trails, with the keys of a scene file.

    `data` is an array of trails × samples × 3, a list of trails of any lengths, a table of columns
    such as a DataFrame, or the path of a table or a scene file. `times` are those of an array's
    samples. With no data, push() gives the samples, and `capacity` limits how many are kept.

    Each other keyword is a key of the scene, such as `background`, or of its first set of trails,
    such as `lifetime`.
    """

    def __init__(
        self, data: Any = None, *, times: Any = None, capacity: int | None = None, **keys: Any
    ) -> None:
        if data is None and times is not None:
            raise InputError("times goes with an array of positions; push() takes its own")
        if data is not None and capacity is not None:
            raise InputError("capacity is for a scene with no data, to which samples are pushed")
        self._lock = threading.RLock()
        self._capacity = None if capacity is None else _whole("capacity", capacity, 2, 2**32 - 1)
        self._keys = keys if data is None else None  # until the first push says how many trails
        self._document = None if data is None else Document(data, times, keys)
        self._pusher: Pusher | None = None

    def _loaded(self) -> Document:
        if self._document is None:
            own, entry = split_keys(self._keys or {})
            if not {*own, *entry} & {"trails", "spirals", "gears", "gear_fields", *_SOURCES}:
                raise InputError("the scene is empty: give it data, or push() some samples first")
            self._document = Document(None, None, self._keys or {})
        return self._document

    def _describe(self) -> list[float]:
        with self._lock:
            return self._loaded().describe()

    @property
    def time_range(self) -> tuple[float, float]:
        """The times of the first and the last sample, in seconds."""
        first, last = self._describe()[:2]
        return first, last

    @property
    def bounds(self) -> Floats:
        """The least x, y and z, and the greatest. Latitudes have become metres."""
        return np.reshape(self._describe()[4:10], (2, 3))

    @property
    def color_range(self) -> tuple[float, float] | None:
        """The values at the ends of the palette, if colours go by numbers."""
        low, high = self._describe()[10:]
        return None if np.isnan(low) else (low, high)

    @property
    def ids(self) -> list[str]:
        """Those of its trails, in their order."""
        with self._lock:
            return self._loaded().list_ids()

    def push(
        self, positions: Any, time: Time | None = None, *, values: Any = None, data: Any = None
    ) -> None:
        """Adds a sample to every trail: `positions` is trails × 3, or trails × 2 if flat.

        A NaN breaks its trail. With no time, pushes start at 0 and are 1/60 s apart. `values` has
        a number for each trail, to colour its sample by, and `data` has up to four, for the
        `material`.
        """
        if self._keys is None:
            raise InputError("push() is for a scene that was made with no data")
        given = np.atleast_2d(as_floats(positions, "positions"))
        if given.shape[1:] not in ((2,), (3,)) or not len(given):
            raise InputError(f"positions must be trails × 3 or trails × 2, not {given.shape}")
        seconds = None if time is None else as_seconds(time, "time")
        numbers = None if values is None else np.atleast_1d(as_floats(values, "values"))
        extras = None if data is None else np.atleast_1d(as_floats(data, "data"))
        if extras is not None and extras.ndim == 1:
            extras = extras[None] if len(given) == 1 else extras[:, None]
        with self._lock:
            pusher = self._pusher or Pusher(
                self._keys, given.shape, self._capacity, has_values=values is not None
            )
            pusher.push(given, seconds, numbers, extras)
            self._pusher, self._document = pusher, pusher.document

    def render(self, time: Time | None = None, *, size: Size = _SIZE, camera: int = 0) -> Image:
        """Draws a picture of `size`, as width and height, through that one of the scene's cameras.

        The default time is the scene's `still_time`, or that of the last push.
        """
        if np.shape(size) != (2,):
            raise InputError(f"size must be (width, height), not {size!r}")
        width, height = (_whole("a side", n, 1, library.bridge_largest_side()) for n in size)
        camera = _whole("camera", camera, 0, 2**32 - 1)
        with self._lock:
            if time is None:
                last = self._pusher.last_time if self._pusher else None
                time = self._describe()[2] if last is None else last
            seconds, document = as_seconds(time, "time"), self._loaded()
            image = Image((height, width, 4), np.uint8)
            with borrow() as device:
                shot = (camera, seconds, width, height)
                call(library.bridge_render, device, document.handle, *shot, image.ctypes.data)
        return image

    def film(
        self,
        path: str | os.PathLike[str],
        *,
        duration: float | None = None,
        fps: float = 60,
        speed: float | None = None,
        start: Time | None = None,
        frames: int | None = None,
        size: Size = _SIZE,
        camera: int = 0,
    ) -> Film:
        """Writes an .mp4, a .webm or a .gif, whose frame k shows start + speed × k / fps.

        By default it runs from the first sample to the last at the scene's `playback` speed.
        `duration`, in seconds of film, or `frames` fits that into another length, unless `speed`
        is given too. A .gif has at most 50 frames a second.
        """
        film = Film(path, fps)
        fps = film.fps = min(fps, film.most_fps)
        for name, value in ("duration", duration), ("speed", speed):
            if value is not None:
                check_positive(name, value)
        if duration is not None and frames is not None:
            raise InputError("give duration or frames, and not both")
        first, last, _, playback = self._describe()[:4]
        begin = first if start is None else as_seconds(start, "start")
        ahead = last - begin if last > first else 0
        if frames is not None:
            count = _whole("frames", frames, 1, 2**32 - 1)
        elif duration is None and ahead > 0:
            count = round(ahead / (speed or playback) * fps) + 1
        else:
            count = max(round((duration or _ENDLESS_SECONDS) * fps), 1)
        if frames is None and count > _MOST_UNASKED_FRAMES:
            raise InputError(
                f"the film would have {count} frames and last {count / fps / 3600:.3g} hours; "
                f"shorten it with duration or speed, or ask for them with frames={count}"
            )
        if speed is None:
            speed = ahead * fps / (count - 1) if ahead > 0 and count > 1 else playback
        with film:
            for frame in range(count):
                film.add(self.render(begin + speed * frame / fps, size=size, camera=camera))
        return film

    def _repr_png_(self) -> bytes | None:
        return None if self._document is None else self.render()._repr_png_()


def render(
    data: Any, *, times: Any = None, time: Time | None = None, size: Size = _SIZE, **keys: Any
) -> Image:
    """Draws `data`, framed and styled. See Scene for what it may be, and for the keys."""
    return Scene(data, times=times, **keys).render(time, size=size)
