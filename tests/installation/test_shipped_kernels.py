"""The build's record of the shipped kernels must never take in a user's edit, with or without Git."""

import pytest


@pytest.fixture
def kernel(tmp_path):
    (tmp_path / "source/cl").mkdir(parents=True)
    path = tmp_path / "source/cl/arena.cl"
    path.write_text("A")
    return path


@pytest.fixture
def record(shell, pytestconfig, tmp_path):
    def build():
        script = pytestconfig.rootpath / "cmake/shipped_kernels.cmake"
        shell("cmake", f"-DSOURCE={tmp_path}/source", f"-DOUTPUT={tmp_path}/record.cpp", "-P", script, cwd=tmp_path)
        return (tmp_path / "record.cpp").read_text()

    return build


def test_an_archive_keeps_the_kernels_of_its_first_build(kernel, record):
    assert r'{"arena.cl", "\x41"}' in record()
    kernel.write_text("B")
    assert r'{"arena.cl", "\x41"}' in record()


def test_a_checkout_follows_its_commits(kernel, record, shell):
    def commit():
        git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
        for words in (["init"], ["add", "."], ["commit", "--no-verify", "-m", "Ship the kernel"]):
            shell(*git, *words, cwd=kernel.parents[1])

    commit()
    assert r'{"arena.cl", "\x41"}' in record()
    kernel.write_text("B")
    assert '{"arena.cl", ""}' in record()
    commit()
    assert r'{"arena.cl", "\x42"}' in record()
