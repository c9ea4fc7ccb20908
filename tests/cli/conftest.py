"""Runs the built program as a user would, in a folder of its own for each test."""

import os
import subprocess
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def program():
    path = Path(os.environ.get("MCX_CL_PROGRAM", REPOSITORY / "build" / "mcx-cl")).resolve()
    assert path.is_file(), f"{path} is not built; build it or set MCX_CL_PROGRAM"
    return path


@pytest.fixture
def with_driver(program):
    # LD_PRELOAD cannot hold a path with a space.
    folders = filter(None, [str(program.parent), os.environ.get("LD_LIBRARY_PATH")])
    return os.environ | {"LD_PRELOAD": "librefusing_driver.so", "LD_LIBRARY_PATH": ":".join(folders)}


@pytest.fixture
def run(program, tmp_path):
    """run("-Q", "cube60", "-n", 1000) works in tmp_path and returns the finished process, with its output as text.

    It must succeed, or with fails=True end in an error that is no crash. Other keywords go to subprocess.run.
    """

    def run_program(*arguments, fails=False, **options):
        options = {"cwd": tmp_path, "timeout": 300, "capture_output": True, "text": True, **options}
        done = subprocess.run([program, *map(str, arguments)], check=False, **options)
        assert done.returncode > 0 if fails else done.returncode == 0, f"{done.returncode}\n{done.stdout}{done.stderr}"
        return done

    return run_program
