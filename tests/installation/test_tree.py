"""cmake --install, the .deb, and what they hold."""

import re
import shutil
import subprocess
import sys

import pytest


@pytest.fixture(scope="module")
def prefix(program, shell, tmp_path_factory):
    """Moved after it was installed."""
    folder = tmp_path_factory.mktemp("tree")
    shell("cmake", "--install", program.parent, "--prefix", folder / "first", cwd=folder)
    return (folder / "first").rename(folder / "second place")


def test_a_moved_tree_runs_the_main_job(prefix, check_installed_command):
    check_installed_command(prefix)


def test_no_installed_text_names_the_checkout_or_the_first_prefix(prefix, pytestconfig):
    for files in (prefix / "share").rglob("*"), prefix.rglob("*.cmake"):
        for path in filter(lambda entry: entry.is_file(), files):
            assert not path.is_symlink()
            assert f"{pytestconfig.rootpath}/host".encode() not in path.read_bytes()
            assert str(prefix.parent).encode() not in path.read_bytes()


def test_the_library_example_builds_against_the_tree(prefix, shell, tmp_path):
    example = prefix / "share/doc/mcx-cl/examples/library"
    shell("cmake", "-S", example, "-B", ".", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=tmp_path)
    shell("cmake", "--build", ".", cwd=tmp_path)
    absorbed = [float(line.split()[1]) for line in shell(tmp_path / "sweep", cwd=tmp_path).splitlines()]
    assert absorbed[0] == pytest.approx(0.177, abs=0.004)  # cube60's known share; 4 standard errors
    assert absorbed[0] < absorbed[1] < absorbed[2]


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="only Debian's tools can make a .deb")
def test_the_deb_declares_its_libraries_and_runs(program, shell, check_installed_command, tmp_path):
    shell("cpack", "--config", program.parent / "CPackConfig.cmake", "-B", tmp_path, cwd=tmp_path)
    (package,) = tmp_path.glob("mcx-cl_*.deb")
    needs = shell("dpkg-deb", "--field", package, "Depends", cwd=tmp_path)
    assert "libnifti2" in needs and "opencl" in needs
    shell("dpkg-deb", "--extract", package, "root", cwd=tmp_path)
    check_installed_command(tmp_path / "root/usr")


def test_copied_kernels_can_be_edited_and_are_never_overwritten(prefix, shell, main_job, main_job_bytes, tmp_path):
    command = prefix / "bin/mcx-cl"
    (prefix / "share/mcx-cl/cl/sources/pencil.cl").chmod(0o444)
    shell(command, "kernels", "my kernels", cwd=tmp_path)
    shell(command, *main_job, "--kernel-dir", "my kernels", cwd=tmp_path)
    assert (tmp_path / "job.mc2").read_bytes() == main_job_bytes

    pencil = tmp_path / "my kernels/sources/pencil.cl"
    assert pencil.stat().st_mode & 0o200
    pencil.write_text("#error my edit\n")
    for words, message in (
        ([*main_job, "--kernel-dir", "my kernels"], "my edit"),
        (["kernels", "my kernels"], "is there already"),
        (["kernels"], "name the folder"),
    ):
        done = subprocess.run([command, *words], cwd=tmp_path, capture_output=True, text=True, check=False)
        assert done.returncode > 0 and message in done.stderr
    assert pencil.read_text() == "#error my edit\n"


def flags_of(shell, prefix, *command):
    return set(
        re.findall(r"^ +(?:-\w, )?(--[\w-]+)", shell(prefix / "bin/mcx-cl", *command, "--help", cwd=prefix), re.M)
    )


def test_the_man_page_has_every_flag(prefix, shell):
    page = (prefix / "share/man/man1/mcx-cl.1").read_text().replace("\\-", "-")
    flags = flags_of(shell, prefix) | flags_of(shell, prefix, "fill")
    assert len(flags) > 60
    assert flags <= set(re.findall(r"--[\w-]+", page))


def complete_in_bash(shell, prefix, words):
    script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _mcx_cl; echo "${COMPREPLY[@]}"'
    file = prefix / "share/bash-completion/completions/mcx-cl"
    return set(shell("bash", "-c", script, file, "mcx-cl", *words, cwd=prefix / "bin").split())


def complete_in_zsh(shell, prefix, words):
    script = """_describe() { print -l -- ${(M)${${(P)2}%%:*}:#$PREFIX*} }; _files() { }
        words=("$@"); CURRENT=$#; PREFIX=$words[-1]; source "$0" """
    file = prefix / "share/zsh/site-functions/_mcx-cl"
    return set(shell("zsh", "-fc", script, file, "mcx-cl", *words, cwd=prefix).split())


@pytest.mark.skipif(sys.platform == "win32", reason="needs the shells")
@pytest.mark.parametrize("complete", [complete_in_bash, complete_in_zsh])
def test_completion_offers_flags_commands_and_choices(prefix, shell, complete):
    assert complete(shell, prefix, ["--"]) >= flags_of(shell, prefix)
    assert complete(shell, prefix, ["dev"]) == {"devices"}
    assert complete(shell, prefix, ["devices", "--"]) == {"--help", "--json"}
    assert complete(shell, prefix, ["scene.json", "-F", "j"]) == {"jnii"}
    assert complete(shell, prefix, ["--bench", "skin"]) == {"skinvessel"}
    assert complete(shell, prefix, ["-f", ""]) == set()  # which leaves it to the shell's own file names
