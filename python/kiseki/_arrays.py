"""From arrays of positions and times to the rows that the library takes."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime, timezone
from operator import length_hint
from typing import Any, Union

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError

Floats = NDArray[np.float64]
Time = Union[float, datetime, np.datetime64, np.timedelta64]


def _seconds_of(moment: datetime) -> float:
    return (moment if moment.tzinfo else moment.replace(tzinfo=timezone.utc)).timestamp()


def as_floats(values: Any, name: str) -> Floats:
    """What is masked becomes NaN. Dates become seconds since 1970, in UTC if they have no zone."""
    try:
        array = np.asanyarray(values)
        if array.dtype.kind == "M":
            array = array - np.datetime64(0, "s")
        if array.dtype.kind == "m":
            array = array / np.timedelta64(1, "s")
        if array.dtype.kind == "O" and array.size and isinstance(array.flat[0], datetime):
            array = np.vectorize(_seconds_of, otypes=[float])(array)
        if array.dtype.kind not in "biufO":
            raise TypeError(f"it holds {array.dtype}")
        floats = np.asarray(array, np.float64)
        return np.where(array.mask, np.nan, floats) if hasattr(array, "mask") else floats
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be numbers: {error}") from None


def as_seconds(time: Time, name: str) -> float:
    seconds = as_floats(time, name)
    if seconds.ndim:
        raise InputError(f"{name} must be one number or date, not an array of {seconds.shape}")
    return float(seconds)


@dataclass
class Rows:
    """As ks_array has them."""

    rows: Floats
    ends: NDArray[np.uintp]
    values: Floats | None = None


def _is_ragged(items: Any) -> bool:
    """Whether it is a list that NumPy could not stack, or not without losing masks."""
    if not isinstance(items, (list, tuple)):
        return False
    has_masks = any(isinstance(item, np.ma.MaskedArray) for item in items)
    return has_masks or len({length_hint(item) for item in items}) > 1


def _flatten_positions(positions: Any) -> tuple[Floats, NDArray[np.intp]]:
    """All the samples, and how many each trail has."""
    if isinstance(positions, (list, tuple)) and any(hasattr(p, "columns") for p in positions):
        raise InputError('join tables into one with an id, or give each as trails=[{"file": ...}]')
    if _is_ragged(positions):
        trails = [as_floats(trail, "positions") for trail in positions]
        for number, trail in enumerate(trails):
            if trail.shape[1:] not in ((2,), (3,)) or trail.shape[1:] != trails[0].shape[1:]:
                raise InputError(
                    f"trails must all be samples × 3, or all samples × 2; trail {number} is "
                    f"{trail.shape}"
                )
        return np.concatenate(trails), np.array([len(trail) for trail in trails])
    array = as_floats(positions, "positions")
    if array.ndim not in (2, 3) or array.shape[-1] not in (2, 3):
        raise InputError(
            "positions must be trails × samples × 3, or samples × 3 for one trail, or either "
            f"with 2 for a flat scene; these are {array.shape}"
        )
    count = len(array) if array.ndim == 3 else 1
    return array.reshape(-1, array.shape[-1]), np.full(count, array.shape[-2])


def _spread(given: Any, name: str, lengths: NDArray[np.intp], per_trail: bool) -> Floats:
    """One number for each sample. A single row is for all the trails, or has one for each."""
    if _is_ragged(given):
        parts = [as_floats(part, name) for part in given]
        if [part.shape for part in parts] != [(length,) for length in lengths]:
            raise InputError(f"{name} must have as many numbers for each trail as it has samples")
        return np.concatenate(parts)
    array, count, longest = as_floats(given, name), len(lengths), int(lengths.max(initial=0))
    if per_trail and array.shape == (count,):
        return np.repeat(array, lengths)
    if per_trail and array.shape == (count, 1):
        return np.repeat(array[:, 0], lengths)
    if array.shape not in ((longest,), (1, longest), (count, longest)):
        shapes = f"({count},), " * per_trail + f"({longest},) or ({count}, {longest})"
        raise InputError(f"{name} must have the shape {shapes}, not {array.shape}")
    table = np.broadcast_to(array, (count, longest))
    spread: Floats = table[np.arange(longest) < lengths[:, None]]
    return spread


def make_rows(positions: Any, times: Any = None, values: Any = None) -> Rows:
    """With no times, samples are a second apart."""
    samples, lengths = _flatten_positions(positions)
    ends = np.cumsum(lengths)
    rows = np.zeros((len(samples), 4))
    if times is None:
        rows[:, 0] = np.arange(len(samples)) - np.repeat(ends - lengths, lengths)
    else:
        rows[:, 0] = _spread(times, "times", lengths, per_trail=False)
    rows[:, 1:1 + samples.shape[1]] = samples
    if values is not None:
        values = np.ascontiguousarray(_spread(values, "color_by", lengths, per_trail=True))
    return Rows(rows, ends.astype(np.uintp), values)
