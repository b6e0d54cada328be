import base64
import os
import re
from pathlib import Path

import numpy as np
import pytest
from pictures import FLAT, SIZE, bar, decode, lit, program
from PIL import Image, ImageSequence

import kiseki

ROOT = Path(__file__).parents[2]


@pytest.fixture
def scene():
    return kiseki.Scene(bar(), color="#e08020", **FLAT)


def assert_lengths(path, lengths):
    found = [np.count_nonzero(frame[8, :, 0] > 112) for frame in decode(path)]
    assert len(found) == len(lengths) and np.abs(np.subtract(found, lengths)).max() <= 1


@pytest.mark.parametrize("name", ["-a:b $(c) <i>'%d'.MP4", "a.webm", "a.gif"])
def test_a_film_fits_its_scene_into_a_duration(scene, name):
    film = scene.film(name, duration=1, fps=4, size=SIZE)
    assert os.listdir() == [name]
    assert_lengths(name, [0, 20, 40, 60])
    assert np.abs(decode(name)[3, 7, 30, :3] - np.array([0xE0, 0x80, 0x20])).max() < 16
    page = film._repr_html_()
    assert base64.b64encode(Path(name).read_bytes()).decode() in page and "<i>" not in page


def test_a_gif_has_no_frame_that_players_stretch(scene):
    scene.film("a.gif", duration=1, size=SIZE)
    with kiseki.Film("b.gif", fps=100) as film:
        for time in np.linspace(0, 6, 100):
            film.add(scene.render(time, size=SIZE))
    np.savetxt("t.csv", bar(), header="x y z")
    program("render", "t.csv", "--size=64x32", "--duration=1", "-o", "c.gif")
    for name in "a.gif", "b.gif", "c.gif":
        with Image.open(name) as gif:
            assert [frame.info["duration"] for frame in ImageSequence.Iterator(gif)] == [20] * 50


def test_start_and_speed_choose_the_frames(scene):
    scene.film("a.mp4", start=3, speed=3, fps=2, size=SIZE)
    assert_lengths("a.mp4", [30, 45, 60])
    scene.film("a.mp4", speed=1, fps=1, frames=2, size=SIZE)
    assert_lengths("a.mp4", [0, 10])


def test_a_failure_leaves_the_earlier_file(scene, monkeypatch):
    Path("a.mp4").write_text("earlier")
    with pytest.raises(KeyboardInterrupt), kiseki.Film("a.mp4") as film:
        film.add(scene.render(size=SIZE)[..., :3])
        raise KeyboardInterrupt
    with pytest.raises(kiseki.InputError, match="frames are"), kiseki.Film("a.mp4") as film:
        film.add(scene.render(size=SIZE))
        film.add(scene.render(size=(8, 8)))
    monkeypatch.setenv("PATH", os.getcwd())
    with pytest.raises(kiseki.FileError, match="apt install ffmpeg"):
        scene.film("a.mp4", size=SIZE)
    Path("ffmpeg").write_text("#!/bin/sh\necho no codec >&2\nexit 1\n")
    Path("ffmpeg").chmod(0o777)
    for frames in 1, 30:
        with pytest.raises(kiseki.FileError, match="a.mp4: ffmpeg failed. no codec"):
            scene.film("a.mp4", size=SIZE, frames=frames)
    assert sorted(os.listdir()) == ["a.mp4", "ffmpeg"] and Path("a.mp4").read_text() == "earlier"


@pytest.mark.parametrize(
    "name, options, message",
    [
        ("a.avi", {}, ".mp4, .webm, .gif"),
        ("a.mp4", {"size": (33, 17)}, r"size=\(34, 18\)"),
        ("a.mp4", {"fps": 0}, "fps must be above 0"),
        ("a.mp4", {"duration": np.nan}, "duration must be above 0"),
        ("a.mp4", {"speed": 1e-4}, "frames=3600001"),
        ("absent/a.mp4", {}, "absent/a.mp4: No such file"),
    ],
)
def test_a_film_that_cannot_be_made_is_refused(scene, name, options, message):
    with pytest.raises(kiseki.Error, match=message):
        scene.film(name, **{"size": SIZE, **options})
    assert os.listdir() == []


@pytest.mark.parametrize("manual", ["docs", "tests/release/542e051/manual"])
def test_the_manual_runs(monkeypatch, manual):
    """As it is written, but in small frames, and drawing one in twenty of them."""
    page = (ROOT / manual / "python.md").read_text()
    examples = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert len(examples[0].splitlines()) <= 10
    render, drawn = kiseki.Scene.render, []

    def render_small(self, time=None, *, size=None, camera=0):
        is_due = len(drawn) % 20 == 0
        drawn.append(render(self, time, size=SIZE, camera=camera) if is_due else drawn[-1])
        return drawn[-1]

    monkeypatch.setattr(kiseki.Scene, "render", render_small)
    names = {}
    for example in examples:
        exec(example, names)
    for name, count in ("rings.mp4", 240), ("lorenz.mp4", 300):
        frames = decode(name)
        assert len(frames) == count
        assert lit(frames[-1], 16) and not np.array_equal(frames[-1], frames[count // 2])
