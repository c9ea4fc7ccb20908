"""pip install of a wheel and of a git URL. Each is built from a copy of the checkout, which is gone when it runs."""

import os
import shutil
import sys
import zipfile

import pytest

SCRIPT = """
import sys, mcx_cl
assert mcx_cl.__file__.startswith(sys.prefix)
flux = mcx_cl.run(mcx_cl.bench["cube60b"], nphoton=1e4)["flux"]
assert flux.any() and (flux == mcx_cl.load("job.mc2", (60, 60, 60))["flux"]).all()
"""


@pytest.fixture
def source(pytestconfig, tmp_path):
    copy = tmp_path / "source"
    copy.mkdir()
    for name in ("cl", "cmake", "data", "docs", "examples", "host"):
        shutil.copytree(pytestconfig.rootpath / name, copy / name)
    for name in (".gitignore", "CMakeLists.txt", "LICENSE", "README.md", "pyproject.toml"):
        shutil.copy(pytestconfig.rootpath / name, copy)
    return copy


@pytest.fixture
def pip(shell, tmp_path):
    """Builds with the checkout's compiler and folder names, for which ccache has most objects already."""

    def call(*words):
        cache = {"CMAKE_CXX_COMPILER_LAUNCHER": "ccache"} if shutil.which("ccache") else {}
        variables = {"TMPDIR": tmp_path, "CCACHE_BASEDIR": tmp_path, "SKBUILD_BUILD_DIR": "build", **cache}
        variables["CXX"] = os.environ.get("CXX", "c++")
        shell(sys.executable, "-m", "pip", "--disable-pip-version-check", *words, cwd=tmp_path, **variables)

    return call


@pytest.fixture
def install_and_run(source, pip, shell, check_installed_command, tmp_path):
    def check(requirement):
        prefix = tmp_path / "environment"
        shell(sys.executable, "-m", "venv", "--without-pip", prefix, cwd=tmp_path)
        pip("--python", prefix / "bin/python", "install", "--no-compile", requirement)
        shutil.rmtree(source)
        check_installed_command(prefix)
        shell(prefix / "bin/python", "-c", SCRIPT, cwd=tmp_path)

    return check


def test_a_wheel_gives_the_module_and_the_command(source, pip, install_and_run, tmp_path):
    pip("wheel", "--no-deps", source)
    (wheel,) = tmp_path.glob("mcx_cl-*.whl")
    assert {"mcx_cl/py.typed", "mcx_cl/_core.pyi"} <= set(zipfile.ZipFile(wheel).namelist())
    install_and_run(wheel)


def test_a_git_url_gives_the_module_and_the_command(source, shell, install_and_run):
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for words in (["init"], ["add", "."], ["commit", "--no-verify", "-m", "Copy the checkout"]):
        shell(*git, *words, cwd=source)
    install_and_run(f"git+{source.as_uri()}")
