"""Runs the built program as a user would, in a folder of its own for each test."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[2]
TWO_DEVICES = {"POCL_DEVICES": "pthread pthread"}
OFTEN = ["--checkpoint-interval", 0.002]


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


def take_files(folder):
    files = {path.name: path.read_bytes() for path in folder.glob("out*")}
    for name in files:
        (folder / name).unlink()
    assert files
    return files


@pytest.fixture
def files_of(run, tmp_path):
    def files(*words, **options):
        run(*words, **options)
        return take_files(tmp_path)

    return files


@pytest.fixture
def mpirun(program, tmp_path, with_driver):
    """Each argument is the words of one rank. The device of rank `failing` dies part-way."""
    if not (shutil.which("mpirun") and (program.parent / "mcx-cl-mpi.so").exists()):
        pytest.skip("built without MPI")
    local = {"pml": "ob1", "btl": "self,vader", "oob_tcp_if_include": "lo", "plm": "isolated"}
    environment = os.environ | TWO_DEVICES | {f"OMPI_MCA_{name}": value for name, value in local.items()}

    def run_ranks(*ranks, failing=None):
        command = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]
        driver = [f"{name}={with_driver[name]}" for name in ("LD_PRELOAD", "LD_LIBRARY_PATH")]
        for rank, words in enumerate(ranks):
            settings = [*driver, "FAIL_AFTER=8"] if rank == failing else []
            command += ["-n", "1", "env", *settings, program, *map(str, words), ":"]
        return subprocess.run(
            command[:-1], cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=300, check=False
        )

    return run_ranks
