"""From data and keys to a loaded scene file."""

from __future__ import annotations

import json
import os
import tempfile
import weakref
from collections.abc import Mapping
from ctypes import byref, c_char_p, c_void_p
from pathlib import Path
from typing import Any

import numpy as np

from ._arrays import Rows, make_rows
from ._columns import find_columns, write_columns
from ._errors import InputError
from ._native import call, encode, library, warn

Keys = dict[str, Any]


def is_path(data: object) -> bool:
    return isinstance(data, (str, os.PathLike))


def split_keys(keys: Keys) -> tuple[Keys, Keys]:
    """Those of the scene, and those of its first entry of trails."""
    own = {key: value for key, value in keys.items() if library.bridge_is_scene_key(encode(key))}
    return own, {key: value for key, value in keys.items() if key not in own}


def _plain(value: object) -> object:
    if isinstance(value, (np.ndarray, np.generic)):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"a scene cannot hold a {type(value).__name__}")


def _spell(key: str, value: object) -> str:
    try:
        return json.dumps(value, default=_plain, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise InputError(f"{key}: {error}") from None


def _given(keys: Mapping[str, Any]) -> Keys:
    return {key: value for key, value in keys.items() if value is not None}


class Document:
    """Owns a bridge_scene. As a key's value, None means that the key is absent."""

    def __init__(self, data: Any, times: Any, keys: Keys) -> None:
        self.handle = c_void_p()
        call(library.bridge_create, byref(self.handle))
        weakref.finalize(self, library.bridge_destroy, self.handle)
        self._held: list[tuple[bytes, Rows]] = []  # until the library has copied them
        own, entry = split_keys(keys)
        with tempfile.TemporaryDirectory() as folder:
            self._folder = Path(folder).resolve()
            if is_path(data) and Path(data).suffix.lower() == ".json":
                self._load_scene_file(data, times, own, entry)
            else:
                self._load_keys(data, times, own, entry)
        self._held.clear()
        if library.bridge_is_annotated(self.handle):
            warn("annotate is drawn by the kiseki program, and not from Python")

    def _load(self, path: bytes | None, text: bytes | None, overrides: list[str]) -> None:
        listed = (c_char_p * len(overrides))(*map(encode, overrides))
        arguments = (self.handle, path, text, listed, len(overrides))
        call(library.bridge_load, *arguments, hide=f"{self._folder}/")

    def _load_scene_file(self, path: Any, times: Any, own: Keys, entry: Keys) -> None:
        if times is not None:
            raise InputError("times is for an array of positions, and not for a scene file")
        changes = {**own, **{f"trails.0.{key}": value for key, value in entry.items()}}
        first_the_preset = sorted(changes, key=lambda key: key != "preset")
        overrides = [f"{key}={_spell(key, changes[key])}" for key in first_the_preset]
        self._load(encode(path), None, overrides)

    def _load_keys(self, data: Any, times: Any, own: Keys, entry: Keys) -> None:
        others = own.get("trails") or []
        if not isinstance(others, (list, tuple)) or not all(isinstance(e, Mapping) for e in others):
            raise InputError("trails must be a list of dicts, one for each set of trails")
        first = [] if data is None and not entry else [{"file": data, "times": times, **entry}]
        entries = [self._place(n, _given(entry)) for n, entry in enumerate([*first, *others])]
        if any("file" in entry for entry in entries):
            own = {"preset": "screen", **own}
        parts = _given({**own, "trails": entries})
        text = ",".join(f"{json.dumps(key)}:{_spell(key, value)}" for key, value in parts.items())
        self._load(None, f"{{{text}}}".encode(), [])

    def _place(self, number: int, entry: Keys) -> Keys:
        """Gives the library the entry's data, and leaves the name of that in the entry."""
        data, times = entry.get("file"), entry.pop("times", None)
        columns = None if data is None or is_path(data) else find_columns(data)
        if data is not None and not is_path(data) and columns is None:
            return self._place_array(f"array {number}", entry, times)
        if times is not None:
            raise InputError('times is for an array of positions; a table has a column "time"')
        if columns is not None:
            if not isinstance(entry.get("color_by", ""), str):
                columns["color_by"] = np.asanyarray(entry["color_by"])
                columns, entry["color_by"] = find_columns(columns) or {}, "color_by"
            entry = {"decimal": "point", **entry, "file": self._folder / f"table {number}"}
            write_columns(columns, entry["file"])
        return entry

    def _place_array(self, name: str, entry: Keys, times: Any) -> Keys:
        values = entry.get("color_by")
        has_values = values is not None and not isinstance(values, str)
        rows, c_name = make_rows(entry["file"], times, values if has_values else None), encode(name)
        self._held.append((c_name, rows))
        call(
            library.bridge_add_array,
            self.handle,
            c_name,
            rows.rows.ctypes.data,
            rows.ends.ctypes.data,
            len(rows.ends),
            None if rows.values is None else rows.values.ctypes.data,
        )
        return {**entry, "file": name, **({"color_by": "values"} if has_values else {})}
