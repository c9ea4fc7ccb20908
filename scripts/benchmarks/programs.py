"""Runs a program with MCX's command line, and reads what it took and found."""

import json
import os
import re
import subprocess
import threading
import time
from dataclasses import dataclass
from pathlib import Path

CL_DEVICE_TYPE_CPU = 2
LONGEST_RUN = 60  # seconds; MCX-CL hangs on some scenes


@dataclass(frozen=True)
class Run:
    speed: float  # photons per millisecond, as the program reports it
    kernel_seconds: float
    seconds: float
    peak_bytes: int
    absorbed: float  # per cent


@dataclass(frozen=True)
class Program:
    path: Path
    device: int
    device_name: str
    is_cpu: bool
    folder: Path

    def run(self, words: list[str], photons: int) -> Run:
        command = [str(self.path), *words, "-n", str(photons), "-G", str(self.device), "-s", "out"]
        environment = {**os.environ, "MCX_CL_DATA_PATH": str(self.folder)}
        log = self.folder / "console.txt"
        start = time.perf_counter()
        with log.open("w") as console:
            process = subprocess.Popen(
                command, cwd=self.folder, env=environment, stdin=subprocess.DEVNULL, stdout=console, stderr=console
            )
            watchdog = threading.Timer(LONGEST_RUN, process.kill)
            watchdog.start()
            _, process.returncode, usage = os.wait4(process.pid, 0)
            watchdog.cancel()
        seconds = time.perf_counter() - start
        text = without_colours(log.read_text(errors="replace"))
        speed = re.search(r"simulation speed: ([0-9.]+)", text)
        absorbed = re.search(r"absorbed: ([0-9.]+)%", text)
        if process.returncode != 0 or not speed or not absorbed:
            raise RuntimeError(f"{' '.join(command)} failed: {text[-300:]}")
        kernel_seconds = photons / float(speed[1]) / 1000
        return Run(float(speed[1]), kernel_seconds, seconds, usage.ru_maxrss * 1024, float(absorbed[1]))

    def dump(self, benchmark: str) -> str:
        return output_of(self.path, "-Q", benchmark, "--dumpjson", "-")


def without_colours(text: str) -> str:
    return re.sub(r"\x1b\[[0-9;]*m", "", text)


def output_of(*command: str | Path) -> str:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RuntimeError(f"{command[0]} failed: {done.stderr or done.stdout}")
    return without_colours(done.stdout)


def find_programs(ours: Path, peer: Path, device: int, folder: Path) -> tuple[Program, Program]:
    """Both programs on the same device, which they may number differently."""
    devices = json.loads(output_of(ours, "devices", "--json"))
    if not 1 <= device <= len(devices):
        raise RuntimeError(f"there is no device {device}")
    name = devices[device - 1]["CL_DEVICE_NAME"]
    is_cpu = bool(devices[device - 1]["CL_DEVICE_TYPE"] & CL_DEVICE_TYPE_CPU)
    peer_names = [found.strip() for found in re.findall(r"Device \d+ of \d+:(.*)", output_of(peer, "-L"))]
    if name.strip() not in peer_names:
        raise RuntimeError(f"{peer} does not list {name}")
    peer_device = peer_names.index(name.strip()) + 1
    return (
        Program(ours.resolve(), device, name, is_cpu, folder),
        Program(peer.resolve(), peer_device, name, is_cpu, folder),
    )
