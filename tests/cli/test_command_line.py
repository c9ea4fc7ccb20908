"""The flags, the console and the exit statuses."""

import json
import os
import re
import subprocess
import sys

import jsonschema
import pytest
from conftest import REPOSITORY
from small_scenes import dump_of, number_after, scene_with

SMALL = ("-f", scene_with())
posix_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits, terminals and OpenCL loader")


def test_no_arguments_print_the_help_and_the_manual_has_every_flag(run):
    flags = set(re.findall(r"--[a-z][a-z0-9-]+", run().stdout))
    assert len(flags) >= 50
    assert flags <= set(re.findall(r"--[a-z0-9-]+", (REPOSITORY / "docs" / "command-line.md").read_text()))


def test_information(run):
    assert re.fullmatch(r"MCX Revision:\t.+\nVersion:\t.+\nMajor:\t+\d+\nMinor:\t+\d+\n", run("-v").stdout)
    assert "Global memory" in run("-L").stdout
    assert run("--bench").stdout.startswith("\tcube60\n\tcube60b\n")
    assert "kernel void" in run("--showkernel").stdout


@pytest.mark.parametrize(
    ("words", "key", "value"),
    [
        ("-b", "DoMismatch", True),
        ("-b -n 5", "DoMismatch", True),
        ("-b 1 -b false", "DoMismatch", False),
        ("-U 2", "DoNormalize", 2),
        ("--photon=2.5e6", "Photons", 2500000),
        ("-n 5e9", "Photons", 5000000000),
        ("-r -2", "Repeat", -2),
        ("-H 1e7", "MaxDetPhoton", 10000000),
        ("-w dspxvw", "SaveDataMask", 119),
        ("-Z 4", "ZipType", "lzma"),
        ("-F NII -O f", "OutputFormat", "nii"),
        ("-k 0", "VoidTime", False),
        ("--move 1", "DoDCS", True),
        ("-s -odd,name", "ID", "-odd,name"),
        ("-A 0 -T 64 -g 1 -o 3 -J -DX -W 1,2 --atomic 0 -R -2 -p 1 -y zh_cn --faststep -Y 0", "ID", "cube60"),
    ],
)
def test_mcx_forms_of_flags(run, words, key, value):
    assert dump_of(run, "-Q", "cube60", *words.split())["Session"][key] == value


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("-Q cube60 --photons 5", 254, "did you mean --photon?"),
        ("-Q cube60 -n", 254, "-n needs a value"),
        ("-Q cube60 -n 5 6", 254, '"6" is neither'),
        ("-n 5", 254, "there is no scene"),
        ("missing.json", 254, "cannot read missing.json"),
        ("-N colin27", 254, "no network"),
        ("-i", 254, "no prompts"),
        ("-Q cube60 --dim 8", 254, "--dim"),
        ("-Q cube61", 255, "the benchmarks are cube60"),
        ("-Q cube60 -n 0", 255, "-n/--photon: Session.Photons is 0"),
        ("-Q cube60 -E cube60_detp.jdat", 254, "no such file"),
        ("-Q cube60 --lanes 3", 255, "1, 4, 8 or 16"),
        ('-Q cube60 -B mmmmmm --json {"Forward":{"T1":1,"Dt":1}}', 255, "cannot leave"),
        ("--dim 2.5", 255, "whole number"),
        ("--dim 1000000", 253, "available"),
    ],
)
def test_refusals(run, tmp_path, words, status, message):
    done = run(*words.split(), fails=True)
    assert done.returncode == status
    assert done.stderr.startswith(f"MCXCL ERROR({status - 256}):")
    assert message in done.stderr
    assert not list(tmp_path.iterdir())


def test_every_way_to_give_a_scene(run, tmp_path):
    (tmp_path / "scene.json").write_text(scene_with())
    (tmp_path / "scene.txt").write_text(scene_with())
    expected = dump_of(run, *SMALL)
    assert dump_of(run, "scene.json") == dump_of(run, "-f", "scene.txt") == expected
    assert dump_of(run, "-f", "-", input=scene_with()) == expected
    assert dump_of(run, "-f", "-n", 500, input=scene_with()) == expected


def test_colin27_is_found_on_the_data_path(run, tmp_path):
    if not (REPOSITORY / "data" / "colin27.json").exists():
        refusal = run("-Q", "colin27", fails=True, env={**os.environ, "MCX_CL_DATA_PATH": ""})
        assert "MCX_CL_DATA_PATH" in refusal.stderr
    (tmp_path / "mine.json").write_text(scene_with())
    environment = {**os.environ, "MCX_CL_DATA_PATH": f"nowhere{os.pathsep}{tmp_path}"}
    assert dump_of(run, "-Q", "Mine", env=environment)["Session"]["ID"] == "out"


def test_the_schema_is_current_and_fits_the_benchmarks_and_their_dumps(run):
    schema = json.loads((REPOSITORY / "data" / "scene.schema.json").read_text())
    assert schema == json.loads(run("--schema").stdout), "write it anew with: mcx-cl --schema > data/scene.schema.json"
    jsonschema.Draft7Validator.check_schema(schema)
    validator = jsonschema.Draft7Validator(schema)
    for name in set(run("-Q").stdout.split()) - {"colin27"}:
        validator.validate(json.loads((REPOSITORY / "data" / f"{name}.json").read_text()))
        validator.validate(dump_of(run, "-Q", name))
    assert not validator.is_valid(json.loads(scene_with(LenghtUnit=1)))
    assert not validator.is_valid(json.loads(scene_with(LengthUnit=0)))


def test_closing_lines(run):
    lines = run(*SMALL, "-r", 2).stdout.splitlines()
    assert lines[-3] == "simulated 1000 photons (1000) with 1 devices (repeat x2)"
    assert re.fullmatch(r"MCX simulation speed: \d+\.\d\d photon/ms", lines[-2])
    assert re.fullmatch(r"total simulated energy: 1000\.00\tabsorbed: \d+\.\d{5}%", lines[-1])
    spent = sum(number_after(account, lines[-4]) for account in ("absorbed", "escaped", "timed out"))
    assert spent == pytest.approx(1000, abs=1e-2)


def test_a_seed_from_the_clock_is_printed_and_repeats_the_run(run, tmp_path):
    seed = number_after("seed", run(*SMALL, "-E", -1, "-s", "first", "-F", "mc2").stdout)
    run(*SMALL, "-E", int(seed), "-s", "again", "-F", "mc2", "--launch-time", 1e-4)
    assert (tmp_path / "first.mc2").read_bytes() == (tmp_path / "again.mc2").read_bytes()


def test_log_takes_the_messages(run, tmp_path):
    assert run(*SMALL, "-s", "quiet", "-l", "-D", "P").stdout == ""
    log = (tmp_path / "quiet.log").read_text()
    assert "absorbed:" in log
    assert re.search(r"Progress: \[=+>\] 100%", log)


def test_plan_and_mask_simulate_nothing(run, tmp_path):
    assert number_after("chunks:", run("--dim", 64, "--max-memory", "256KiB", "--plan").stdout) > 1
    run("-Q", "cube60", "-M")
    assert [path.name for path in tmp_path.iterdir()] == ["cube60_vol.jnii"]


def test_a_detector_off_the_surface_draws_a_warning(run):
    done = run(*SMALL, "-j", '{"Optode": {"Detector": {"Pos": [3, 3, 3], "R": 1}}}', "--dumpjson")
    assert "is not located on an interface" in done.stderr


@posix_only
def test_a_small_stack_is_enough(program, tmp_path):
    long_overlay = json.dumps({"Domain": {"Media": [[0.005, 1, 0.01, 1.37]] * 4000}, "Help": "x" * 10000})
    command = ["sh", "-c", 'ulimit -s 1024 && exec "$@"', "sh", program, "--dim", "128", "--threads", "1024"]
    done = subprocess.run(
        [*command, "-n", "2e4", f"--json={long_overlay}", "-F", "mc2"], cwd=tmp_path, capture_output=True, check=False
    )
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "dim128.mc2").stat().st_size == 4 * 128**3


@posix_only
def test_without_a_device_only_simulation_fails(run, tmp_path):
    environment = {**os.environ, "OCL_ICD_VENDORS": str(tmp_path), "OCL_ICD_FILENAMES": ""}
    assert "OpenCL" in run(*SMALL, fails=True, env=environment).stderr
    assert dump_of(run, *SMALL, env=environment)["Session"]["ID"] == "out"
