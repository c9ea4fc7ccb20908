#!/usr/bin/env python3
"""Times a loop of short runs, each with a new seed and new optics, in mcx_cl and in pmcxcl on the same device.

Each package runs in a process of its own. The first run, which opens the device, is part of the loop.
"""

import argparse
import ctypes
import importlib
import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

# pmcxcl's default optimisation level compiles the seed into the kernel, so it is also timed at one that does not.
CASES = ("mcx_cl.Simulator", "mcx_cl.run", "pmcxcl.run", "pmcxcl.run, optlevel 1")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--photons", type=float, default=1e4)
    parser.add_argument("--dim", type=int, default=60, help="voxels along each edge of the cube")
    parser.add_argument("--gpuid", type=int, default=1)
    parser.add_argument("--memory-runs", type=int, default=1000, help="runs over which mcx_cl's memory is watched")
    parser.add_argument("--peer-seconds", type=float, default=120, help="pmcxcl stops after this; the rest is scaled")
    parser.add_argument("--no-peer", action="store_true")
    parser.add_argument("--device-name", help=argparse.SUPPRESS)
    parser.add_argument("--case", help=argparse.SUPPRESS)
    parser.add_argument("--result", type=Path, help=argparse.SUPPRESS)
    return parser.parse_args()


def runner(case: str, options: argparse.Namespace) -> Callable[[dict[str, Any]], dict[str, Any]]:
    middle = options.dim // 2
    scene = {
        "vol": np.ones((options.dim,) * 3, np.uint8),
        "prop": [[0, 0, 1, 1], [0.005, 1, 0.01, 1.37]],
        "srcpos": [middle, middle, 0],
        "srcdir": [0, 0, 1],
        "detpos": [[middle, middle - 10, 0, 1]],
        "issrcfrom0": 1,
        "tend": 5e-9,
        "tstep": 5e-9,
        "nphoton": int(options.photons),
        **({"optlevel": 1} if case.endswith("optlevel 1") else {}),
    }
    if case.startswith("pmcxcl") and sys.platform == "linux":
        # Unless this is loaded first, PoCL cannot compile kernels in a process that has imported pmcxcl's wheel.
        ctypes.CDLL("libstdc++.so.6", os.RTLD_GLOBAL)
    package = importlib.import_module(case.partition(".")[0])
    # By name, since the two packages number the devices differently.
    scene["gpuid"] = 1 + [device["name"] for device in package.gpuinfo()].index(options.device_name)
    if case == "mcx_cl.Simulator":
        run: Callable[[dict[str, Any]], dict[str, Any]] = package.Simulator(scene).run
        return run
    return lambda changes: package.run({**scene, **changes})


def changes_for(index: int) -> dict[str, Any]:
    """No seed comes twice, even between benchmarks, so no cache on disk can hold a kernel that was made for it."""
    step = index % 100 / 100
    medium = [0.005 + 0.01 * step, 1 + 0.2 * step, 0.01, 1.37]
    return {"seed": 1 + secrets.randbelow(2**31 - 1), "prop": [[0, 0, 1, 1], medium]}


def memory_in_use() -> dict[str, float]:
    """In MiB. A CPU device's memory is part of the host's."""
    used = {}
    if (statm := Path("/proc/self/statm")).exists():
        used["host"] = int(statm.read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20
    if tool := shutil.which("nvidia-smi"):
        query = [tool, "--query-gpu=memory.used", "--format=csv,noheader,nounits"]
        answer = subprocess.run(query, capture_output=True, text=True, check=False).stdout
        used["device"] = sum(float(word) for word in answer.split() if word.isdigit())
    return used


def measure(case: str, options: argparse.Namespace) -> dict[str, Any]:
    start = time.perf_counter()
    run = runner(case, options)
    ends, transport, absorbed = [], [], []
    for index in range(options.runs):
        stat = run(changes_for(index))["stat"]
        ends.append(time.perf_counter() - start)
        transport.append(stat["runtime"])
        absorbed.append(stat["energyabs"] / stat["energytot"])
        if case.startswith("pmcxcl") and index > 1 and ends[-1] > options.peer_seconds:
            break
    memory = [memory_in_use()]
    if case.startswith("mcx_cl") and options.memory_runs > 0:
        for index in range(options.memory_runs):
            run(changes_for(index))
        memory.append(memory_in_use())
    later = np.diff(ends)
    return {
        "runs": len(ends),
        "seconds": ends[-1] + later.mean() * (options.runs - len(ends)),
        "first": 1e3 * ends[0],
        "median": 1e3 * np.median(later),
        "transport": float(np.median(transport)),
        "absorbed": 100 * np.mean(absorbed[:3]),
        "memory": memory,
    }


def measure_apart(case: str, *arguments: str) -> dict[str, Any] | None:
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder) / "result.json"
        command = [sys.executable, __file__, *sys.argv[1:], *arguments, "--case", case, "--result", str(result)]
        # An OpenCL loader may cut its list of drivers short in this process's own environment; os.environ is a copy.
        done = subprocess.run(command, env=os.environ, capture_output=True, text=True, errors="replace", check=False)
        if not result.exists():
            print(f"{case} failed:\n{done.stdout[-500:]}{done.stderr[-1500:]}")
            return None
        figures: dict[str, Any] = json.loads(result.read_text())
        return figures


def main() -> None:
    options = parse_arguments()
    if options.case:
        options.result.write_text(json.dumps(measure(options.case, options)))
        return
    device_name = importlib.import_module("mcx_cl").gpuinfo()[options.gpuid - 1]["name"]
    sys.argv += ["--device-name", device_name]
    print(f"{options.runs} runs of {options.photons:g} photons in {options.dim}^3 voxels on {device_name}")
    print(f"{'':24}{'loop s':>9}{'first ms':>10}{'median ms':>11}{'transport ms':>14}{'absorbed %':>12}")
    seconds = {}
    for case in CASES[:2] if options.no_peer else CASES:
        measure_apart(case, "--runs", "2", "--memory-runs", "0")  # Fills the driver's cache, as any earlier use would.
        if (figures := measure_apart(case)) is None:
            continue
        seconds[case] = figures["seconds"]
        row = "{seconds:9.3f}{first:10.1f}{median:11.2f}{transport:14.2f}{absorbed:12.2f}".format(**figures)
        print(f"{case:24}{row}" + (f"  scaled from {figures['runs']} runs" if figures["runs"] < options.runs else ""))
        before, after = figures["memory"][0], figures["memory"][-1]
        for kind in before if after is not before else ():
            print(f"    {kind}: {before[kind]:.1f} MiB, and {after[kind]:.1f} after {options.memory_runs} more runs")
    for ours in (case for case in CASES[:2] if case in seconds):
        for peer in (case for case in CASES[2:] if case in seconds):
            print(f"{ours} is {seconds[peer] / seconds[ours]:.1f} times as fast as {peer}")


if __name__ == "__main__":
    main()
