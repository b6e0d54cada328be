"""Trails that a running simulation adds to."""

from __future__ import annotations

from collections.abc import Iterable
from ctypes import byref, c_double

import numpy as np

from ._arrays import Floats
from ._document import Document
from ._errors import InputError
from ._history import DATA, PLACE, TIME, VALUE, History
from ._keys import Keys
from ._native import call, library

_STYLE = {"width": 2.5, "width_units": "pixels", "lifetime": 2}
_COLORINGS = ("id", "none", "speed", "values")


class Pusher:
    """The style and the camera are those of as many trails that cross a cube, or a square.

    Colours are fixed as they are pushed. So unless `color_range` is given, it keeps what is still
    in view, and pushes that again whenever the range has to grow.
    """

    def __init__(
        self, keys: Keys, shape: tuple[int, ...], capacity: int | None, has_values: bool
    ) -> None:
        self.count = shape[0]
        self._last: Floats | None = None
        self._pushes = 0
        style = {**_STYLE, **keys}
        usual = "values" if has_values else "none" if {"color", "gradient"} & {*keys} else "id"
        self._color_by = usual if style.get("color_by") is None else style["color_by"]
        if not isinstance(self._color_by, str) or self._color_by not in _COLORINGS:
            raise InputError('pushed trails take color_by "id", "none", "speed" or "values"')
        if self._color_by == "values":
            style["color_by"] = np.zeros(self.count)
        elif self._color_by != "none":
            style["color_by"] = self._color_by
        self._has_range = self._color_by in ("speed", "values")
        self._finds_range = self._has_range and keys.get("color_range") is None
        self._range = (np.inf, -np.inf)

        crossing = np.zeros((self.count, 2, shape[1]))
        crossing[:, 1] = 1 / (keys.get("magnification") or 1)
        self.document = Document(crossing, None, style)
        lifetime = c_double()
        call(library.bridge_start_pushing, self.document.handle, capacity or 0, byref(lifetime))
        remembered = max(capacity or min((1 << 22) // self.count, 1024), 32)
        self._history = History(2 * remembered, lifetime.value)

    @property
    def last_time(self) -> float | None:
        return None if self._last is None else float(self._last[0, TIME])

    def push(
        self, positions: Floats, time: float | None, values: Floats | None, data: Floats | None
    ) -> None:
        self._check(positions, values, data)
        if time is None:
            time = 0 if self.last_time is None else self.last_time + 1 / 60
        push = np.zeros((self.count, DATA.start if data is None else DATA.stop))
        push[:, TIME] = time
        push[:, PLACE][:, :positions.shape[1]] = positions
        if values is not None:
            push[:, VALUE] = values
        if data is not None:
            push[:, DATA][:, :data.shape[1]] = data
        if self._color_by == "speed":
            self._measure_speeds(push)
        self._send(push)
        if self._finds_range:
            self._history.add(push)
            self._fit_range(push)
        elif self._color_by == "speed" and self._last is not None and self._pushes == 1:
            self._repeat([self._last, push], self.document.describe()[10:])
        self._pushes += 1
        self._last = push

    def _check(self, positions: Floats, values: Floats | None, data: Floats | None) -> None:
        if len(positions) != self.count:
            raise InputError(
                f"the scene has {self.count} trails, not {len(positions)}; "
                "give NaN for those that are absent"
            )
        if (values is not None) != (self._color_by == "values"):
            raise InputError('give values with every push if color_by is "values", and else never')
        if values is not None and values.shape != (self.count,):
            raise InputError(f"values must have the shape ({self.count},), not {values.shape}")
        if self._last is not None and (data is not None) != (self._last.shape[1] > DATA.start):
            raise InputError("give data with every push, or with none")
        if data is not None and (data.shape[:-1] != (self.count,) or data.shape[1] > 4):
            raise InputError(
                f"data must have up to 4 numbers for each of {self.count} trails, "
                f"not the shape {data.shape}"
            )

    def _measure_speeds(self, push: Floats) -> None:
        last = self._last
        if last is None or not push[0, TIME] > last[0, TIME]:
            push[:, VALUE] = np.nan
            return
        steps = np.linalg.norm(push[:, PLACE] - last[:, PLACE], axis=1)
        push[:, VALUE] = steps / (push[0, TIME] - last[0, TIME])
        # for a trail's first sample, should it be pushed again
        np.copyto(last[:, VALUE], push[:, VALUE], where=np.isnan(last[:, VALUE]))

    def _send(self, push: Floats) -> None:
        has_data = push.shape[1] > DATA.start
        call(library.bridge_push, self.document.handle, push.ctypes.data, self._has_range, has_data)

    def _fit_range(self, push: Floats) -> None:
        """It grows by a quarter more than it must, so that it seldom has to."""
        values = push[:, VALUE]
        finite = values[np.isfinite(values)]
        if not finite.size:
            return
        least, greatest = np.percentile(finite, [2, 98])
        low, high = self._range
        if low <= least and greatest <= high:
            return
        margin = (max(high, greatest) - min(low, least)) / 4 if low <= high else 0
        if least < low:
            low = least - margin if least < 0 else max(least - margin, 0)
        self._range = low, greatest + margin if greatest > high else high
        self._repeat(self._history.pushes, self._range)

    def _repeat(self, pushes: Iterable[Floats], color_range: Iterable[float]) -> None:
        call(library.bridge_recolor, self.document.handle, *color_range)
        for push in pushes:
            self._send(push)
