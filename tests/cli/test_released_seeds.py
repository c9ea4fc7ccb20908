"""Photon files that version 0.1.0 wrote on a CPU device, from released/scene.json with -q 1 -w dp."""

import struct
from pathlib import Path

import pytest

RELEASED = Path(__file__).parent / "released"
SCENE = [RELEASED / "scene.json", "-w", "dp"]


@pytest.mark.parametrize("name", ["seeds.mch", "seeds_detp.jdat"])
def test_released_seeds_replay_with_the_same_records(run, tmp_path, name):
    run(*SCENE, "-E", RELEASED / name, "-O", "j", "-q", 1, "-s", "again")
    stored = (RELEASED / "seeds.mch").read_bytes()
    assert struct.unpack_from("<I", stored, 28)[0] == 17
    assert (tmp_path / "again.mch").read_bytes()[64:] == stored[64:]
    run(*SCENE, "--jacobian", "-s", "direct")
    assert (tmp_path / "again.mc2").read_bytes() == (tmp_path / "direct.mc2").read_bytes()
