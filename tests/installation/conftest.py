"""Installs into scratch folders, and runs what is there with nothing in the environment that leads to the checkout."""

import os
import subprocess
from pathlib import Path

import pytest
from cli.conftest import program  # noqa: F401


@pytest.fixture(scope="session")
def shell():
    """Runs a command, which must succeed, and returns its standard output."""
    clean = {key: value for key, value in os.environ.items() if not key.startswith(("MCX_CL_", "PYTHONPATH"))}

    def call(*words, cwd, **variables):
        environment = {**clean, **{key: str(value) for key, value in variables.items()}}
        done = subprocess.run([*map(str, words)], cwd=cwd, env=environment, capture_output=True, text=True, check=False)
        assert done.returncode == 0, f"{words}\n{done.stdout}{done.stderr}"
        return done.stdout

    return call


@pytest.fixture(scope="session")
def main_job():
    return ["--bench", "cube60b", "-n", "1e4", "-F", "mc2", "-s", "job"]


@pytest.fixture(scope="session")
def main_job_bytes(program, shell, main_job, tmp_path_factory):  # noqa: F811
    folder = tmp_path_factory.mktemp("reference")
    shell(program, *main_job, cwd=folder)
    return (folder / "job.mc2").read_bytes()


@pytest.fixture
def check_installed_command(shell, main_job, main_job_bytes, tmp_path):
    def check(prefix):
        command = prefix / "bin" / "mcx-cl"
        first_kernel = shell(command, "--showkernel", cwd=tmp_path).splitlines()[0].removeprefix("// ")
        assert Path(first_kernel).is_relative_to(prefix.resolve())
        shell(command, *main_job, cwd=tmp_path)
        assert (tmp_path / "job.mc2").read_bytes() == main_job_bytes
        for file in ("man/man1/mcx-cl.1", "bash-completion/completions/mcx-cl", "zsh/site-functions/_mcx-cl"):
            assert "outputformat" in (prefix / "share" / file).read_text()

    return check
