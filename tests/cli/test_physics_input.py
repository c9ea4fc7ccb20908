"""Photon files as input, and dumps of the runs that use the optional physics."""

import json
import struct

import jdata
import jsonschema
import numpy as np
import pytest
from small_scenes import LABELS, MEDIA, number_after, scene_with

DETECTORS = [{"Pos": [x, 2.5, 0], "R": 1.5, "Dir": [0, 0, 1]} for x in (2, 5)]
BALL = {"Sphere": {"O": [3.4, 2.5, 3], "R": 1.7, "Tag": 2}}
GRID = {"Grid": {"Tag": 1, "Size": [7, 5, 6]}}
MIE = [[0.01, 0.5, 1e-3, 1.59, 1.33]] * 2


def with_detectors(text=None, detectors=DETECTORS):
    scene = json.loads(text or scene_with([GRID, BALL]))
    scene["Optode"]["Detector"] = detectors
    return json.dumps(scene)


SCENE = with_detectors()


def replayed(run, name, *more, scene=SCENE):
    """The number of photons, all of which must be detected again."""
    text = run(scene, "-E", name, "-O", "j", "-F", "mc2", "-s", "again", *more).stdout
    count = int(number_after("simulated", text))
    assert f"detected {count} photons" in text
    return count


@pytest.mark.parametrize(
    ("scene", "flags"),
    [
        (SCENE, ["--jacobian", "-Y", -1, "-r", 2]),
        (SCENE, ["-O", "r", "--frequency", 2e8]),
        (with_detectors(scene_with(OriginType=0, source={"Pos": [3, 3, 1]})), ["-O", "adjoint_mua_d"]),
        (SCENE, ["--brownian", "1e-6,3e-6", "--lags", "1e-5,1e-4", "--wavelength", 785, "--summary", "g1.json"]),
        (with_detectors(scene_with(MieScatter=MIE, source={"WaveLength": 633, "IQUV": [1, 0, 0, 1]})), []),
        (SCENE, ["--split-voxels"]),
        (with_detectors(scene_with(VolumeFile="labels.npy")), ["--split-voxels", "-P", json.dumps([BALL])]),
        (with_detectors(scene_with(VolumeFile="split.bin", Dim=[7, 5, 6])), ["-K", "svmc"]),
    ],
    ids=["jacobian", "frequency", "adjoint", "g1", "polarised", "split shapes", "split on labels", "svmc"],
)
def test_a_dump_repeats_the_run_and_fits_the_schema(run, tmp_path, scene, flags):
    np.save(tmp_path / "labels.npy", LABELS)
    records = np.random.default_rng(2).integers(0, 256, (LABELS.size, 8), np.uint8)
    records[:, 0], records[:, 1] = 1, records[:, 1] % 3
    records.tofile(tmp_path / "split.bin")
    dump = run(scene, *flags, "-F", "mc2", "--dumpjson").stdout
    jsonschema.validate(json.loads(dump), json.loads(run("--schema").stdout))
    assert run("-f", "-", "--dumpjson", input=dump).stdout == dump
    summary = flags[-2:] if "--summary" in flags else []
    (tmp_path / "again").mkdir()
    run(scene, *flags, "-F", "mc2")
    run("-f", "-", *summary, input=dump, cwd=tmp_path / "again")
    written = {path.name: path.read_bytes() for path in (tmp_path / "again").iterdir()}
    assert written
    for name, content in written.items():
        if name.endswith(".json"):
            assert json.loads(content)["detectors"] == json.loads((tmp_path / name).read_text())["detectors"]
        else:
            assert content == (tmp_path / name).read_bytes(), name


def test_every_form_of_a_photon_file_gives_the_same_replay(run, tmp_path):
    for form in ("mc2", "jnii", "bnii"):
        run(SCENE, "-q", 1, "-w", "DSPX", "-F", form)
    (tmp_path / "OUT.JDT").write_bytes((tmp_path / "out_detp.jdat").read_bytes())
    jdata.save(jdata.load(str(tmp_path / "out_detp.jdat")), str(tmp_path / "python.jdat"))
    fields = set()
    for name in ("out.mch", "out_detp.jdat", "out_detp.jdb", "OUT.JDT", "python.jdat"):
        assert replayed(run, name) > 20
        fields.add((tmp_path / "again.mc2").read_bytes())
    (tmp_path / "again.mc2").unlink()
    run("-f", "-", input=run(SCENE, "-E", "out.mch", "-O", "j", "-F", "mc2", "-s", "again", "--dumpjson").stdout)
    assert fields == {(tmp_path / "again.mc2").read_bytes()}


def test_joined_files_are_replayed_whole_and_split_by_detector(run, tmp_path):
    scene = with_detectors(scene_with([GRID, BALL], source={"Pos": [[2, 2.5, 0], [5, 2.5, 0]]}))
    for seed in (1, 2):
        run(scene, "-q", 1, "-F", "mc2", "-E", seed, "-s", seed)
    parts = [(tmp_path / f"{seed}.mch").read_bytes() for seed in (1, 2)]
    (tmp_path / "both.mch").write_bytes(b"".join(parts))
    total = sum(struct.unpack_from("<I", part, 28)[0] for part in parts)
    assert replayed(run, "both.mch", scene=scene) == total
    assert sum(replayed(run, "both.mch", "-Y", number, scene=scene) for number in (1, 2)) == total


@pytest.mark.parametrize(("form", "name"), [("mc2", "out.mch"), ("jnii", "out_detp.jdat")])
def test_a_replay_leaves_the_file_that_it_reads(run, tmp_path, form, name):
    run(SCENE, "-q", 1, "-F", form)
    before = (tmp_path / name).read_bytes()
    assert "stays as it is" in run(SCENE, "-E", tmp_path / name, "-Y", 1, "-O", "j", "-F", form).stderr
    assert (tmp_path / name).read_bytes() == before


def test_seeds_of_a_run_with_roulette_come_with_a_warning(run):
    assert "unfit for replay" not in run(SCENE, "-q", 1).stderr
    assert "unfit for replay" in run(SCENE, "-q", 1, "-e", 0.9, "-n", 20000).stderr
    assert "survived stray" in run(SCENE, "-e", 0.9, "-E", "out_detp.jdat", "-O", "j", fails=True).stderr


def test_one_detector_needs_no_numbers(run):
    scene = with_detectors(detectors=DETECTORS[:1])
    run(scene, "-q", 1, "-w", "P", "-F", "mc2")
    assert replayed(run, "out.mch", scene=scene) > 10


@pytest.mark.parametrize(("form", "name"), [("mc2", "out.mch"), ("bnii", "out_detp.jdb")])
@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        (["-q", 0], [], "needs -q 1"),
        (["-w", "DX"], [], "needs P in -w"),
        (["-w", "P"], [], "needs D in -w"),
        (["-j", json.dumps({"Optode": {"Detector": DETECTORS[:1]}})], ["-Y", 2], "no photon of detector 2"),
        ([], ["-u", 0.5], "voxels of 1 mm, but Domain.LengthUnit is 0.5"),
        ([], ["-j", json.dumps({"Domain": {"Media": [*MEDIA, MEDIA[1]]}})], "2 media, but Domain.Media has 3"),
        ([], ["-j", json.dumps({"Optode": {"Detector": DETECTORS[:1]}})], "a photon of detector 2"),
        ([], ["-Y", 3], "ReplayDet is 3"),
    ],
)
def test_photons_that_do_not_fit_are_refused(run, form, name, first, second, message):
    run(SCENE, "-q", 1, "-F", form, *first)
    assert message in run(SCENE, "-E", name, *second, fails=True).stderr


def test_only_absorption_may_differ(run):
    def media(row):
        return "-j", json.dumps({"Domain": {"Media": [MEDIA[0], row, MEDIA[2]]}})

    run(SCENE, "-q", 1)
    assert replayed(run, "out_detp.jdat", *media([0.5, 1, 0.5, 1.37])) > 20
    assert "mus = 1 in medium 1" in run(SCENE, "-E", "out_detp.jdat", *media([0.02, 2, 0.5, 1.37]), fails=True).stderr


def test_damaged_and_foreign_files_are_refused(run, tmp_path):
    run(SCENE, "-q", 1, "-F", "mc2")
    whole = (tmp_path / "out.mch").read_bytes()
    for content, message in [
        (b"", "cut short"),
        (whole[:-1], "cut short"),
        (whole + bytes(64), "does not begin the header"),
        (whole[:28] + b"\xff" * 4 + whole[32:], "cut short"),
        (whole[:16] + bytes(4) + whole[20:], "0 cells"),
        (whole.replace(b"MCL1", b"\x12\x34\x56\x78"), "seeds are not this program's"),
    ]:
        (tmp_path / "bad.mch").write_bytes(content)
        error = run(SCENE, "-E", "bad.mch", fails=True).stderr
        assert "bad.mch: " in error and message in error
    (tmp_path / "bad.jdat").write_text(SCENE)
    assert "holds no detected photons" in run(SCENE, "-E", "bad.jdat", fails=True).stderr
    assert "no such file" in run(SCENE, "-E", "absent.mch", fails=True).stderr
