"""The commands devices, fill, squares, heap and selftest, and the flags that they share."""

import itertools
import json
import math
import os
import re
import resource
import subprocess

import numpy as np
import pytest

NUMPY_TYPES = {"u8": np.uint8, "i32": np.int32, "i64": np.int64, "f32": np.float32, "f64": np.float64}


def number_after(label, text):
    return int(re.search(rf"{label}:\s+(\d+)", text)[1])


def test_devices_gives_the_same_limits_as_text_and_json(run):
    device = json.loads(run("devices", "--json").stdout)[0]
    text = run("devices").stdout
    assert device["CL_DEVICE_NAME"] in text
    assert re.search(rf"Largest buffer:.*\({device['CL_DEVICE_MAX_MEM_ALLOC_SIZE']} bytes\)", text)
    assert 0 < device["largest_unchunked_array_bytes"] <= device["usable_bytes"] <= device["CL_DEVICE_GLOBAL_MEM_SIZE"]


def test_the_largest_unchunked_dim_takes_one_chunk_and_the_next_takes_more(run):
    small = {"env": {**os.environ, "POCL_MEMORY_LIMIT": "1"}}
    device = json.loads(run("devices", "--json", **small).stdout)[-1]
    chunks = [
        number_after("chunks", run("--dim", dim, "-G", device["number"], "--plan", **small).stdout)
        for dim in (device["largest_unchunked_dim"], device["largest_unchunked_dim"] + 1)
    ]
    assert chunks[0] == 1 < chunks[1]


def test_no_device_says_what_to_install(run, tmp_path):
    nothing = {**os.environ, "OCL_ICD_VENDORS": str(tmp_path), "OCL_ICD_FILENAMES": ""}
    assert "pocl-opencl-icd" in run("devices", fails=True, env=nothing).stderr


@pytest.mark.parametrize(("choice", "number"), [("2", 2), ("01", 2), ("10", 1), ("1", 1)])
def test_a_device_is_chosen_by_number_or_mask(run, choice, number):
    two = {**os.environ, "POCL_DEVICES": "pthread pthread"}
    assert number_after("device", run("fill", "--plan", "-G", choice, env=two).stdout) == number


def test_default_fill_runs_on_a_small_stack(run):
    def small_stack():
        resource.setrlimit(resource.RLIMIT_STACK, (1 << 20, 1 << 20))

    text = run("fill", preexec_fn=small_stack).stdout
    assert "118374400 elements of f64" in text
    assert "GB/s" in text


def test_fill_passes_two_to_the_32_elements(run):
    assert "4294967333 elements" in run("fill", "--count", 2**32 + 37, "--type", "u8", "--iota").stdout


@pytest.mark.parametrize("name", NUMPY_TYPES)
def test_numpy_reads_a_chunked_iota(run, tmp_path, name):
    done = run("fill", "--shape", "7x11x131", "--type", name, "--iota", "--max-memory", "4KiB", "--output", "a.npy")
    array = np.load(tmp_path / "a.npy")
    assert number_after("chunks", done.stdout) == math.ceil(array.nbytes / 2048)
    assert array.dtype == NUMPY_TYPES[name]
    assert np.array_equal(array, np.arange(7 * 11 * 131).astype(array.dtype).reshape(7, 11, 131))


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("u8", "255", 255),
        ("i32", "-2e3", -2000),
        ("i64", "-9223372036854775808", -(2**63)),
        ("i64", "9007199254740993", 2**53 + 1),
        ("F32", "0.1", 0.1),
        ("f64", "5e-324", 5e-324),
        ("f64", "nan", math.nan),
    ],
)
def test_raw_output_holds_the_exact_value(run, tmp_path, name, text, value):
    run("fill", "--count", "1.001e3", "--type", name, "--value", text, "--output", "a.bin")
    assert (tmp_path / "a.bin").read_bytes() == np.full(1001, value, NUMPY_TYPES[name.lower()]).tobytes()


@pytest.mark.parametrize(("size", "count"), [("4096", 4096), ("64KiB", 65536), ("64kb", 64000), ("1.5 M", 3 << 19)])
def test_a_plan_keeps_to_the_size_given_and_does_no_work(run, tmp_path, size, count):
    text = run("fill", "--count", "1e15", "--max-alloc", size, "--plan", "--output", "a.bin").stdout
    assert number_after("largest buffer", text) == count
    assert number_after("chunks", text) == math.ceil(8e15 / count)
    assert number_after("host bytes", text) == number_after("device bytes", text) == 2 * count
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["-", "/dev/stdout"])
def test_piped_output_holds_nothing_but_the_array(run, name):
    done = run("fill", "--count", 300, "--type", "i32", "--iota", "--output", name, text=False)
    assert done.stdout == np.arange(300, dtype=np.int32).tobytes()
    assert b"GB/s" in done.stderr


def test_compare_prints_both_rates(run):
    assert re.search(r"kernel [\d.]+ GB/s, clEnqueueFillBuffer [\d.]+", run("fill", "--count", 999, "--compare").stdout)


def test_default_squares(run):
    assert run("squares").stdout.splitlines() == [
        "(0 + 1)^2 = 1",
        "(20 + 25)^2 = 2025",
        "(30 + 25)^2 = 3025",
        "(98 + 1)^2 = 9801",
        "(100 + 0)^2 = 10000",
    ]


def test_squares_is_exact_up_to_two_to_the_32(run):
    # 10^10 - 1 divides x (x - 1), so x is 0 or 1 modulo each of its prime powers.
    powers = [9, 11, 41, 271, 9091]
    nines = math.prod(powers)
    units = [nines // power * pow(nines // power, -1, power) for power in powers]
    roots = {sum(itertools.compress(units, bits)) % nines for bits in itertools.product((0, 1), repeat=len(units))}
    expected = [f"({x * x // 10**10} + {x * x % 10**10})^2 = {x * x}" for x in sorted(roots) if 0 < x < 2**32]
    assert run("squares", "--limit", 2**32, "--digits", 10).stdout.splitlines() == expected


def test_heap_gives_one_answer_at_any_size(run):
    small, several, largest = (
        json.loads(run("heap", "--json", "--heap-size", *more).stdout)
        for more in (["16KiB", "--threads", 12], ["max", "--max-alloc", "1MiB", "--max-memory", "6MiB"], ["max"])
    )
    assert small["items"] == several["items"] == largest["items"] == pytest.approx(20000 * 200, rel=0.02)
    assert small["checksum"] == several["checksum"] == largest["checksum"]
    assert small["null_returns"] > 0 == largest["null_returns"]
    assert several["buffers"] == 6


def test_a_heap_too_large_for_the_device_is_lowered(run):
    done = run("heap", "--groups", 100, "--heap-size", "1PiB", "--max-memory", "1MiB", "--json")
    assert json.loads(done.stdout)["heap_bytes"] <= 2**20
    assert "more than is safe" in done.stderr


def test_plans_respect_a_limit_on_address_space(run):
    def limit_addresses():
        resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))

    few_threads = {**os.environ, "POCL_MAX_PTHREAD_COUNT": "2"}
    devices = json.loads(run("devices", "--json", preexec_fn=limit_addresses, env=few_threads).stdout)
    assert devices[-1]["usable_bytes"] < 3 << 29


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("fill --shape 4294967296x4294967296", "overflows"),
        ("fill --count 4e18", "overflows"),
        ("fill --shape 3xx4", "--shape 3xx4"),
        ("fill --count -1", "--count: '-1'"),
        ("fill --count 2.5", "--count: '2.5'"),
        ("fill --count 18446744073709551616", "--count"),
        ("fill --count 3 --shape 3", "together"),
        ("fill --type f16", "u8, i32"),
        ("fill --type u8 --value 256", "0 to 255"),
        ("fill --type f32 --value 1e39", "--value"),
        ("fill --value 1,5", "--value"),
        ("fill --max-memory 8", "16 bytes are needed and 8 bytes are available"),
        ("fill --max-alloc 3GiBs", "64KiB"),
        ("fill --output missing/a.bin", "cannot write"),
        ("fill --cuont 3", "cuont"),
        ("fill 3", "'3'"),
        ("squares --limit 4294967297", "1 to 4294967296"),
        ("squares --digits 0", "1 to 19"),
        ("squares --threads 0", "--threads"),
        ("squares -G 11", "selects 2 devices"),
        ("squares -G 99", "no device 99"),
        ("heap --heap-size 256", "larger than the whole heap"),
        ("heap --max-items 2e9", "larger than the whole heap"),
    ],
)
def test_bad_input_is_named(run, arguments, words):
    assert words in run(*arguments.split(), fails=True).stderr


def test_selftest_passes(run):
    assert ", 0 failed" in run("selftest").stdout


@pytest.mark.parametrize(
    "arguments",
    [
        "fill --count 3001 --iota --max-memory 8KiB",
        "squares --limit 3000",
        "heap --groups 40 --max-items 30 --heap-size 2KiB",
    ],
)
def test_oclgrind_finds_nothing(program, arguments):
    command = ["oclgrind", "--check-api", "--data-races", program, *arguments.split()]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout
    assert done.stderr == ""
