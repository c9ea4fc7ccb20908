"""The simulation on devices that are stricter, or poorer, than the one at hand."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

KERNELS = Path(__file__).resolve().parents[2] / "cl"
SMALL = ["--dim", "7", "-n", "60", "-F", "mc2", "-B", "c__c__001000", "-j", '{"Forward": {"T1": 2e-10, "Dt": 1e-10}}']


def absorbed(done):
    return float(re.search(r"absorbed: ([0-9.]+)%", done.stdout)[1])


def test_the_default_cube_absorbs_28_2_percent(run, tmp_path):
    assert absorbed(run("--dim", 128, "--threads", 1024)) == pytest.approx(28.2, abs=0.2)
    assert (tmp_path / "dim128.jnii").stat().st_size > 100_000


@pytest.mark.skipif(not shutil.which("oclgrind"), reason="Oclgrind is not installed")
@pytest.mark.parametrize("budget", ["16MiB", "12KiB"])
def test_oclgrind_finds_no_race_and_no_stray_access(program, tmp_path, budget):
    command = ["oclgrind", "--check-api", "--data-races", program, *SMALL, "--threads", "96", "--max-memory", budget]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True, timeout=280)
    assert "Oclgrind" in done.stdout
    assert [line for line in done.stderr.splitlines() if not line.startswith("hint:")] == []


def test_neither_doubles_nor_64_bit_atomics_are_needed(run, tmp_path):
    kernels = shutil.copytree(KERNELS, tmp_path / "kernels")
    missing = ["double", "atom_add", "atom_inc", "atom_sub", "atom_xchg", "atom_cmpxchg", "atom_max", "atom_or"]
    first = kernels / "lanes" / "types.cl"
    lines = [f"#undef {name}\n#define {name} this device has no {name}\n" for name in missing]
    lines.append("#undef WIDE_ATOMICS\n#define WIDE_ATOMICS 0\n")
    first.write_text("#pragma OPENCL EXTENSION cl_khr_fp64 : disable\n" + "".join(lines) + first.read_text())
    run(*SMALL, "-s", "usual")
    run(*SMALL, "-s", "poor", "--kernel-dir", kernels)
    assert (tmp_path / "poor.mc2").read_bytes() == (tmp_path / "usual.mc2").read_bytes()


def test_no_kernel_has_a_double_constant():
    for path in KERNELS.rglob("*.cl"):
        if path.parent.name != "workloads":
            code = re.sub(r'//.*|".*"', "", path.read_text())
            assert not re.findall(r"(?<![\w.])\d+\.\d*(?:e-?\d+)?(?![\w.])", code), path


def test_new_numbers_compile_nothing_new(run, tmp_path):
    dumps = tmp_path / "programs"
    other = '{"Domain": {"Media": [[0, 0, 1, 1], [3, 0, 0.5, 2]]}, "Forward": {"Dt": 1e-9}}'
    for words in (["--dim", 7, "-n", 50], ["--dim", 30, "-n", 999, "-E", 5, "-b", 0, "-j", other]):
        run(*words, env={**os.environ, "MCX_CL_DUMP_PROGRAM": str(dumps)})
    assert len(list(dumps.glob("*.cl"))) == 1


def test_a_kernel_that_loses_energy_is_caught(run, tmp_path):
    kernels = shutil.copytree(KERNELS, tmp_path / "kernels")
    boundary = kernels / "transport" / "boundary.cl"
    boundary.write_text(boundary.read_text().replace("ledger.escaped += ", "ledger.escaped = "))
    assert "energy ledger is off" in run("--dim", 7, "-n", 10000, "--kernel-dir", kernels, fails=True).stderr
    assert not list(tmp_path.glob("dim7*"))
