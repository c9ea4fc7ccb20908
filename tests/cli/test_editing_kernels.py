"""What docs/editing-kernels.md promises, with the example taken from the page itself."""

import math
import os
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

CHECKOUT = Path(__file__).resolve().parents[2]
BLOCKS = dict(re.findall(r"```(\w+)\n(.*?)```", (CHECKOUT / "docs/editing-kernels.md").read_text(), re.DOTALL))
COMMAND = BLOCKS["sh"].split()[1:]


@pytest.fixture
def kernels(tmp_path):
    folder = shutil.copytree(CHECKOUT / "cl", tmp_path / "my-kernels")
    (folder / "sources/triangle.cl").write_text(BLOCKS["c"])
    (tmp_path / "triangle.json").write_text(BLOCKS["json"])
    return folder


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_the_new_source_lights_an_even_triangle(run, kernels, tmp_path):
    run(*COMMAND)
    columns = np.fromfile(tmp_path / "triangle.mc2", np.float32).reshape(20, 20, 20).sum(axis=0, dtype=float)
    assert columns.sum() == pytest.approx(1 - math.exp(-1), rel=1e-4)
    y, x = np.indices((20, 20)) - 4
    share = np.where((x >= 0) & (y >= 0), np.clip(11.5 - x - y, 0, 1), 0) / 72
    assert np.all(np.abs(columns / columns.sum() - share) <= 5 * np.sqrt(share / 200_000))


def test_a_mistake_is_shown_with_its_file_and_line(run, kernels):
    edit(kernels / "sources/triangle.cl", "b = 1.0f - b;", "b = 1.0f - b")
    assert f"{kernels}/sources/triangle.cl:7:" in run(*COMMAND, fails=True).stderr


def test_an_edit_counts_on_the_next_run_and_the_flag_beats_the_variable(run, kernels):
    from_copy = os.environ | {"MCX_CL_KERNEL_DIR": str(kernels)}
    assert "(20 + 25)" in run("squares", env=from_copy).stdout
    edit(kernels / "workloads/squares.cl", "if (high <= x", "if (x != 45 && high <= x")
    assert "(20 + 25)" not in run("squares", env=from_copy).stdout
    assert "(20 + 25)" in run("squares", "--kernel-dir", CHECKOUT / "cl", env=from_copy).stdout


def test_selftest_names_the_kernels_that_are_wrong(run, kernels):
    edit(kernels / "workloads/fill.cl", "1086 - zeros", "1087 - zeros")
    edit(kernels / "workloads/heap.cl", "position + 1", "position + 2")
    report = run("selftest", "-G", 1, "--kernel-dir", kernels, fails=True).stdout
    assert re.findall(r"(\w+) +FAILED", report) == ["fill", "heap"]


def test_warnings_reach_the_dump_but_not_the_console(run, kernels, tmp_path):
    edit(
        kernels / "workloads/squares.cl",
        "__kernel",
        f"#warning untidy\n__constant int fresh = {os.getpid()};\n__kernel",
    )
    assert run("squares", "--kernel-dir", kernels).stderr == ""
    run("squares", "--kernel-dir", kernels, env=os.environ | {"MCX_CL_DUMP_PROGRAM": "dump"})
    dump = {path.suffix: path.read_bytes() for path in (tmp_path / "dump").iterdir()}
    assert b"arena_allocate" in dump[".cl"]
    assert b"untidy" in dump[".log"]
    assert dump[".bin"]
