import numpy as np
import pytest
from pictures import FLAT, SIZE, bar, lit

import kiseki


def test_pushed_samples_are_drawn_and_nan_breaks_them():
    scene = kiseki.Scene(width_units="world", **FLAT)
    second = bar(8)
    second[[0, 3]] = np.nan
    for time, positions in enumerate(zip(bar(24), second)):
        scene.push(positions, time)
        assert lit(scene.render(size=SIZE)) == list(range(10 * time))
    assert lit(scene.render(size=SIZE), 8) == [*range(10, 20), *range(40, 60)]
    assert scene.time_range == (0, 6)


def test_a_long_run_keeps_its_whole_lifetime():
    scene = kiseki.Scene(capacity=32, **{**FLAT, "lifetime": 2})
    for x in np.linspace(0, 60, 361):
        scene.push([x, 24])
    assert lit(scene.render(size=SIZE)) == list(range(40, 60))


@pytest.mark.parametrize("radius, middle", [(1e-3, 0), (1e4, 7e8)])
def test_the_camera_frames_what_has_been_pushed(radius, middle):
    scene = kiseki.Scene(fade=0, bloom=0)
    for angle in np.linspace(0, 2 * np.pi, 50):
        scene.push(middle + radius * np.array([[np.cos(angle), np.sin(angle)]]))
    rows, columns = np.nonzero(scene.render(size=(96, 64))[..., :3].max(axis=2) > 70)
    assert abs(rows.min() - 2) <= 2 and abs(rows.max() - 61) <= 2
    assert abs(columns.min() - 18) <= 2


def test_a_camera_tracks_a_pushed_trail():
    camera = {"eye": [0, 0, 50], "up": [0, 1, 0], "track": {"trails": 0, "index": 1}}
    scene = kiseki.Scene(camera=camera, palette=["#0000ff", "#ff0000"], width=4)
    for step in range(5):
        scene.push([[0, -step, 0], [20 + step, 9, 0]])
    red, _, blue, _ = scene.render(size=SIZE)[16, 31].tolist()
    assert red > 200 and red > blue + 50


def test_a_bad_push_changes_nothing():
    scene = kiseki.Scene()
    scene.push(np.zeros((2, 3)), 5)
    for positions, time, message in [
        (np.ones((3, 3)), 6, "has 2 trails, not 3"),
        (np.ones((2, 4)), 6, "trails × 3"),
        (np.ones((2, 3)), 4, "time runs backward"),
        (np.full((2, 3), np.inf), 6, "trail 0: the position"),
    ]:
        with pytest.raises(kiseki.InputError, match=message):
            scene.push(positions, time)
    assert scene.time_range == (5, 5)
    with pytest.raises(kiseki.InputError, match="made with no data"):
        kiseki.Scene(bar()).push([0, 0, 0])
    with pytest.raises(kiseki.InputError, match='"speed" or "values"'):
        kiseki.Scene(color_by="mass").push([0, 0, 0])
    with pytest.raises(kiseki.InputError, match="values with every push"):
        scene.push(np.ones((2, 3)), 6, values=[1, 2])


@pytest.mark.parametrize("color_by", ["speed", "values"])
@pytest.mark.parametrize("color_range", [None, (2, 10)])
def test_colours_match_the_range_however_it_grew(color_by, color_range):
    keys = {"color_by": color_by, "color_range": color_range, "palette": [[1, 0, 0], [0, 0, 1]]}
    scene = kiseki.Scene(width_units="world", **FLAT, **keys)
    speeds = np.repeat([4, 2, 10], [5, 10, 2])
    for time, (x, speed) in enumerate(zip(speeds.cumsum(), speeds)):
        scene.push([x, 24], time, values=speed if color_by == "values" else None)
    low, high = scene.color_range
    assert 0 <= low <= 2 and 10 <= high <= 13 and color_range in (None, (low, high))
    blues = (scene.render(size=SIZE)[8, [5, 30, 55], 2] / 255) ** 2.2
    assert np.allclose(blues, (np.array([4, 2, 10]) - low) / (high - low), atol=0.02)


@pytest.mark.parametrize("capacity", [None, 32])
def test_corners_and_gaps_outlast_a_change_of_range(capacity):
    """Two zigzags, with corners at different times, are pushed far more often than is kept."""
    times = np.linspace(0, 60, 5001)
    paths = np.stack([
        np.stack([times, base + 2 * np.abs((times + phase) % 12 - 6)], axis=1)
        for base, phase in [(2, 1.2), (18, 4.8)]
    ], axis=1)
    paths[2000:2200, 1] = np.nan
    keys = {**FLAT, "width_units": "world", "lifetime": 70, "palette": [[1, 1, 1], [1, 1, 1]]}
    pictures = []
    for color_range in (0, 9), None:
        scene = kiseki.Scene(capacity=capacity, color_range=color_range, **keys)
        for time, positions in zip(times, paths):
            scene.push(positions, time, values=[1, 1] if time < 60 else [9, 9])
        pictures.append(scene.render(size=SIZE)[..., 0] / 255)
    assert pictures[0].sum() > 300
    assert np.abs(pictures[0] ** 2.2 - pictures[1] ** 2.2).max() < 0.05


def test_data_reaches_the_material_and_outlasts_a_change_of_range(tmp_path):
    material = tmp_path / "data.glsl"
    material.write_text(
        "#version 450\n#include <kiseki/material.glsl>\n"
        "vec4 material(ks_fragment f) { return vec4(f.data.xyz, 1.0 - f.data.w); }\n"
    )
    scene = kiseki.Scene(width_units="world", material=str(material), **FLAT)
    for time, x in enumerate([0, 30, 60]):
        scene.push([x, 24], time, values=time, data=[x / 60, 0.5])
    colors = (scene.render(size=SIZE)[8, [15, 45], :3] / 255) ** 2.2
    assert np.allclose(colors, [[0.26, 0.5, 0], [0.76, 0.5, 0]], atol=0.02)
    for data, message in [(None, "every push"), (np.ones(5), "up to 4"), (np.nan, "its data")]:
        with pytest.raises(kiseki.InputError, match=message):
            scene.push([0, 0], 3, values=0, data=data)
