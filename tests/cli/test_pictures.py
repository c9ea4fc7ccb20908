"""--plot and --report."""

import base64
import io
import json
import os
import shlex
import sys
from html.parser import HTMLParser

import numpy as np
import pytest
from PIL import Image
from small_scenes import LABELS, dump_of, scene_with

BRIGHTEST = (0xFC, 0xFF, 0xA4)
DETECTOR = (0x2E, 0xE6, 0x7A)
DETECTORS = ["--json", '{"Optode": {"Detector": [{"Pos": [2, 2.5, 0], "R": 1}]}}']


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.elements = []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.elements.append({"tag": tag, "text": "", **dict(attrs)})

    def handle_data(self, data):
        if self.elements:
            self.elements[-1]["text"] += data

    def find(self, **wanted):
        return [element for element in self.elements if wanted.items() <= element.items()]

    def texts(self, **wanted):
        return [element["text"].strip() for element in self.find(**wanted)]


def content_of(address):
    return base64.b64decode(address.partition(";base64,")[2])


def pixels_of(file):
    return np.asarray(Image.open(file).convert("RGB"))


def where(pixels, colour):
    return np.argwhere((pixels == colour).all(axis=-1))


@pytest.mark.parametrize(("start", "direction"), [(0, 1), (40, -1)])
def test_a_beam_is_drawn_in_its_place_and_from_above(run, tmp_path, start, direction):
    source = {"Pos": [0.5, 10.5, start], "Dir": [0, 0, direction]}
    media = [[0, 0, 1, 1], [0.1, 0, 1, 1]]
    run(scene_with([{"Grid": {"Tag": 1, "Size": [1, 40, 40]}}], source, Media=media), "--plot", "a.png")
    pixels = pixels_of(tmp_path / "a.png")
    dark = where(pixels[:, : -2 * 104], (0, 0, 4))
    (top, left), (bottom, right) = dark.min(axis=0), dark.max(axis=0)
    assert right - left == pytest.approx(bottom - top, abs=2)
    centres = (np.arange(40) + 0.5) / 40
    voxels = pixels[np.ix_((top + centres * (bottom - top)).astype(int), (left + centres * (right - left)).astype(int))]
    lightness = voxels @ [0.3, 0.59, 0.11]
    assert tuple(voxels[0, 10]) == BRIGHTEST
    assert (np.diff(lightness[:, 10]) < 0).all()
    assert (np.delete(voxels, 10, axis=1) == (0, 0, 4)).all()


def test_gates_and_separate_sources_are_drawn_as_one(run, tmp_path):
    scene = scene_with(source={"Pos": [[3.5, 2.5, 0], [1.5, 2.5, 0]], "Dir": [[0, 0, 1]] * 2})
    run(scene, "--plot", "one.png")
    run(scene, "--plot", "many.png", "--srcid", -1, "--json", '{"Forward": {"Dt": 1e-11}}')
    below_title = [pixels_of(tmp_path / name)[70:].astype(int) for name in ("one.png", "many.png")]
    assert np.mean(np.abs(below_title[0] - below_title[1]) > 2) < 1e-3


def test_without_a_volume_the_media_and_optodes_are_drawn(run, tmp_path):
    run(scene_with(), *DETECTORS, "-S", 0, "--root", "new", "--plot", "new/a.png")
    pixels = pixels_of(tmp_path / "new" / "a.png")
    assert len(where(pixels, BRIGHTEST)) == 0 and len(where(pixels, DETECTOR)) > 500


def test_the_report_is_whole_and_repeats_the_run(run, tmp_path):
    # Enough photons for a whole curve, whichever seed the clock gives.
    words = [*DETECTORS, "-n", 50000, "-E", 0, "--power", 2]
    console = run(scene_with(), *words, "--plot", "a.png", "--report", "a.html").stdout
    page = Page(tmp_path / "a.html")
    sections = {"Slices", "Detectors", "Time of flight", "Energy ledger", "Device", "Chunk plan", "To repeat the run"}
    assert sections <= set(page.texts(tag="h2"))
    addresses = [element[key] for element in page.elements for key in ("src", "href") if key in element]
    assert all(address.startswith("data:") for address in addresses)
    slices, curves = (content_of(image["src"]) for image in page.find(tag="img"))
    assert slices == (tmp_path / "a.png").read_bytes()
    assert len(where(pixels_of(io.BytesIO(curves)), (0x3B, 0x6F, 0xB6))) > 500
    assert page.texts(tag="td")[:8] in [line.split() for line in console.splitlines()]

    first = (tmp_path / "out.jnii").read_bytes()
    (tmp_path / "scene.json").write_bytes(content_of(page.find(download="scene.json")[0]["href"]))
    for words in (["-f", "scene.json"], shlex.split(page.texts(id="command")[0])[1:]):
        (tmp_path / "out.jnii").unlink()
        run(*words)
        assert (tmp_path / "out.jnii").read_bytes() == first


@pytest.mark.parametrize("name", ["<script>alert(1)<\\script>", "\"'><img src=x onerror=a()>&amp;{0}", "a\udcffb"])
def test_names_stay_text_in_the_report(run, tmp_path, name):
    run(scene_with(), "-S", 0, "-s", name, "--report", "a.html", errors="replace")
    page = Page(tmp_path / "a.html")
    shown = name.replace("\udcff", "\ufffd")
    assert page.texts(tag="h1") == page.texts(tag="title") == [shown]
    assert shown in shlex.split(page.texts(id="command")[0])
    assert json.loads(page.texts(id="settings")[0])["Session"]["ID"] == shown
    assert not page.find(tag="script") and len(page.find(tag="img")) == 1


def test_a_report_carries_no_voxel_data(run, tmp_path):
    np.save(tmp_path / "scan.npy", LABELS)
    scene = scene_with(VolumeFile="scan.npy")
    embedded = dump_of(run, scene)
    for given in (scene, json.dumps(embedded)):
        (tmp_path / "scene.json").write_text(given)
        run("scene.json", "--report", "a.html")
        settings = json.loads(content_of(Page(tmp_path / "a.html").find(download="scene.json")[0]["href"]))
        assert "left out" in settings["Shapes"] and settings["Optode"] == embedded["Optode"]


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the program is linked to cairo")
def test_only_pictures_need_the_drawing_library(run, tmp_path):
    (tmp_path / "libcairo.so.2").touch()
    broken = os.environ | {"LD_LIBRARY_PATH": f"{tmp_path}:{os.environ.get('LD_LIBRARY_PATH', '')}"}
    run(scene_with(), env=broken)
    refused = run(scene_with(), "--plot", "a.png", env=broken, fails=True)
    assert "apt install libcairo2" in refused.stderr
    assert "wrote" not in refused.stdout
