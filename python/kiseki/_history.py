"""The pushes that are still in view, kept so that they can be coloured again."""

from __future__ import annotations

from collections import deque

import numpy as np
from numpy.typing import NDArray

from ._arrays import Floats

# A push has a row for each trail, with these columns, as bridge_push reads it.
TIME, PLACE, VALUE, DATA = 0, slice(1, 4), 4, slice(5, 9)

_BLOCK = 1 << 15  # samples that are thinned at once
_STYLE_WORTH = 0.25  # of a jump across a value's whole range, against a miss of one step
_TIME_WORTH = 1e-3  # likewise of the whole time, so that samples which add nothing stay spread out


class History:
    """Holds at most `most` samples of each trail, and gives up those that add least to its shape.

    So the rows of an old push may come to have different times.
    """

    def __init__(self, most: int, lifetime: float) -> None:
        self.pushes: deque[Floats] = deque()
        self._most, self._lifetime = most, lifetime
        self._rounds = 0

    def add(self, push: Floats) -> None:
        pushes, oldest = self.pushes, push[0, TIME] - self._lifetime
        if len(pushes) == self._most:
            self._thin(oldest)
        pushes.append(push)
        while len(pushes) > 1 and pushes[1][:, TIME].max() <= oldest:
            pushes.popleft()

    def _thin(self, oldest: float) -> None:
        """Drops half of every other sample. The next round looks at the others."""
        pushes, first = self.pushes, 1 + self._rounds % 2
        step = max(_BLOCK // len(pushes), 64)
        for start in range(0, len(pushes[0]), step):
            block = slice(start, start + step)
            samples = np.stack([push[block] for push in pushes])
            kept = samples[_choose(samples, first, oldest), np.arange(samples.shape[1])]
            for push, rows in zip(pushes, kept):
                push[block] = rows
        while len(pushes) > len(kept):
            pushes.pop()
        self._rounds += 1


def _choose(samples: Floats, first: int, oldest: float) -> NDArray[np.intp]:
    """Gives the numbers of the pushes that each trail keeps, in a column for each."""
    before, own, after = (slice(first + i, len(samples) - 1 + i, 2) for i in (-1, 0, 1))
    columns = np.ascontiguousarray(samples.transpose(2, 0, 1))
    with np.errstate(all="ignore"):
        worth = _worth(columns, before, own, after)
    absent = np.isnan(columns[PLACE]).any(axis=0)
    worth[absent[before] | absent[own] | absent[after]] = np.inf
    worth[absent[own] & (absent[before] | absent[after]) | (columns[TIME, after] <= oldest)] = -1
    half = len(worth) // 2
    keeps = np.ones(absent.shape, bool)
    np.put_along_axis(keeps[own], np.argpartition(worth, half, axis=0)[:half], False, axis=0)
    samples[before][absent[own] & ~absent[after] & ~keeps[own], PLACE] = np.nan  # a gap stays one
    return np.nonzero(keeps.T)[1].reshape(samples.shape[1], -1).T


def _worth(columns: Floats, before: slice, own: slice, after: slice) -> Floats:
    """How far each of those samples is from where its neighbours would put it."""
    steps, spans = columns[:, own] - columns[:, before], columns[:, after] - columns[:, before]
    misses = np.abs(steps[TIME] / np.maximum(spans[TIME], 1e-300) * spans - steps)
    usual_step = np.nansum(np.abs(spans[PLACE]), axis=(0, 1)) / columns.shape[1]
    styles = columns[VALUE:]
    ranges = np.fmax.reduce(styles, axis=1) - np.fmin.reduce(styles, axis=1)
    style = _STYLE_WORTH * np.fmax.reduce(misses[VALUE:] / ranges[:, None])
    worth: Floats = np.fmax(np.fmax(misses[PLACE].sum(axis=0) / usual_step, style), 0)
    worth += _TIME_WORTH * spans[TIME] / np.maximum(columns[TIME, -1] - columns[TIME, 1], 1e-300)
    return worth
