import numpy as np
import pandas as pd
import pytest
from pictures import FLAT, SIZE, bar, lit, walks

import kiseki


def frame_of(positions):
    trail, time = np.indices(positions.shape[:2]).reshape(2, -1)
    x, y, z = positions.reshape(-1, 3).T
    return pd.DataFrame({"id": trail, "time": time, "x": x, "y": y, "z": z})


def draw(data, **keys):
    return kiseki.render(data, size=SIZE, **{**FLAT, **keys})


@pytest.mark.parametrize(
    "form",
    [
        lambda f: f,
        lambda f: f.sample(frac=1, random_state=1),
        lambda f: f.set_index(["id", "time"]),
        lambda f: f.set_index("time", drop=False),
        lambda f: f.to_records(index=False),
        lambda f: f.to_dict("list"),
        lambda f: f.convert_dtypes(),
        lambda f: f.assign(id=[f'#a, "b";\n{i}' for i in f.id]),
        lambda f: f.assign(id=f.id.astype("category"), time=pd.to_timedelta(f.time, "s")),
    ],
)
def test_a_table_draws_the_same_bytes_as_its_array(form):
    expected = kiseki.render(walks(), size=SIZE)
    assert np.array_equal(kiseki.render(form(frame_of(walks())), size=SIZE), expected)


@pytest.mark.parametrize("zone, start", [(None, 1706702400), ("Asia/Tokyo", 1706670000)])
def test_dates_keep_their_zone(zone, start):
    dates = pd.date_range("2024-01-31 12:00", periods=7, freq="500ms", tz=zone)
    table = pd.DataFrame(bar(), columns=list("xyz"), index=dates)
    assert kiseki.Scene(table).time_range == (start, start + 3)
    assert kiseki.Scene(bar(), times=dates).time_range == (start, start + 3)
    assert len(lit(draw(table, time=dates[4]))) == 40


def test_missing_values_break_a_trail_with_a_warning():
    table = frame_of(bar()[None])
    table.loc[3, "x"] = np.nan
    for form in table, table.convert_dtypes():
        with pytest.warns(kiseki.KisekiWarning, match="1 row with a missing position"):
            assert lit(draw(form)) == [*range(20), *range(40, 60)]


def test_columns_are_chosen_and_coloured_as_in_a_file():
    table = frame_of(np.stack([bar(24), bar(8)])).rename(columns={"x": "along", "y": "across"})
    table["kind"] = np.where(table.id, "ant", "bee")
    keys = {"columns": "x=along,y=across", "palette": ["#ff0000", "#0000ff"]}
    for color_by in "kind", 1 - table.id:
        image = draw(table, color_by=color_by, **keys)
        assert image[[8, 24], 30, :3].tolist() == [[0, 0, 255], [255, 0, 0]]
    assert len(lit(draw(pd.DataFrame(bar()), columns="x,y,z", time=2))) == 20


@pytest.mark.parametrize(
    "table, message",
    [
        ({"a": [1, 2], "b": [3, 4]}, r"trails\[0\]: table 0: .*no x and y"),
        ({"x": [1, 2], "y": [3]}, "differ in length"),
        ({"x": [[1]], "y": [3]}, "one dimension"),
        ({"x": [], "y": []}, "no rows"),
        ([pd.DataFrame({"t": [0, 1], "x": [0, 1], "y": [0, 1]})], "join tables"),
    ],
)
def test_a_bad_table_names_its_cause(table, message):
    with pytest.raises(kiseki.InputError, match=message):
        kiseki.Scene(table)
