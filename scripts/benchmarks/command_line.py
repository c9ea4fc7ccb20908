"""Runs a program that has MCX's command line."""

import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from .case import COMMAND_LINE, Case
from .runner import Run, RunFailed, Runner, last_words, read_console, without_colours

CL_DEVICE_TYPE_CPU = 2
RESIDENT_UNIT = 1 if sys.platform == "darwin" else 1024  # bytes in a unit of ru_maxrss


@dataclass(frozen=True)
class Device:
    number: int  # in mcx-cl
    name: str
    is_cpu: bool
    compute_units: int
    driver: str


def output_of(*command: str | Path, environment: dict[str, str] | None = None) -> str:
    variables = {**os.environ, **(environment or {})}
    done = subprocess.run(command, env=variables, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RunFailed(f"{command[0]} failed: {done.stderr or done.stdout}")
    return without_colours(done.stdout)


def find_device(program: Path, choice: str, environment: dict[str, str] | None = None) -> Device:
    """`choice` is a device's number, "cpu" or "gpu"."""
    for listed in json.loads(output_of(program, "devices", "--json", environment=environment)):
        is_cpu = bool(listed["CL_DEVICE_TYPE"] & CL_DEVICE_TYPE_CPU)
        if choice.lower() in (str(listed["number"]), "cpu" if is_cpu else "gpu"):
            name, units = listed["CL_DEVICE_NAME"].strip(), listed["CL_DEVICE_MAX_COMPUTE_UNITS"]
            return Device(listed["number"], name, is_cpu, units, listed["CL_DRIVER_VERSION"])
    raise RunFailed(f"there is no device {choice}")


def number_in_peer(peer: Path, device: Device) -> int:
    names = [found.strip() for found in re.findall(r"Device \d+ of \d+:(.*)", output_of(peer, "-L"))]
    if device.name not in names:
        raise RunFailed(f"{peer} does not list {device.name}")
    return names.index(device.name) + 1


class CommandLine(Runner):
    way = COMMAND_LINE

    def __init__(self, program: str, path: Path, device_number: int, folder: Path, timeout: float) -> None:
        super().__init__(program)
        self.path, self.device_number, self.folder, self.timeout = path.resolve(), device_number, folder, timeout
        self.environment: dict[str, str] = {}
        self.own_folder = Path(tempfile.mkdtemp(dir=folder))

    def twin(self) -> AbstractContextManager["CommandLine"]:
        return nullcontext(CommandLine(self.program, self.path, self.device_number, self.folder, self.timeout))

    def simulate(self, case: Case, photons: int, keep_as: str = "", replay_of: str = "") -> Run:
        seeds = ("-E", f"{self.own_folder.name}/{replay_of}.mch") if replay_of else ()
        with self.outputs_of(replace(case, flags=(*case.flags, *seeds)), photons) as (run, stem):
            if keep_as:
                stem.with_suffix(".mch").rename(self.own_folder / f"{keep_as}.mch")
            return run

    @contextmanager
    def outputs_of(self, case: Case, photons: int) -> Iterator[tuple[Run, Path]]:
        """Runs, and lends the stem of the output files, which are then deleted."""
        with tempfile.TemporaryDirectory(dir=self.folder) as outputs:
            name = Path(outputs).name
            Path(outputs, "scene.json").write_text(json.dumps(case.scene))
            words = ["-f", f"{name}/scene.json", "-s", f"{name}/out", "-n", str(photons), *case.flags]
            yield self.execute([*words, "-G", str(self.device_number)]), Path(outputs, "out")

    def execute(self, words: list[str]) -> Run:
        with tempfile.TemporaryFile("w+", errors="replace") as console:
            start = time.perf_counter()
            process = subprocess.Popen(
                [self.path, *words],
                cwd=self.folder,
                env={**os.environ, **self.environment},
                stdin=subprocess.DEVNULL,
                stdout=console,
                stderr=console,
            )
            watchdog = threading.Timer(self.timeout, process.kill)
            watchdog.daemon = True
            watchdog.start()
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
            watchdog.cancel()
            console.seek(0)
            text = console.read()
        if seconds >= self.timeout:
            raise RunFailed(f"stopped after {self.timeout:g} s")
        if process.returncode != 0:
            raise RunFailed(f"status {process.returncode}: {last_words(text)}")
        # A child's peak starts at its parent's, so this process must never hold a large array.
        return replace(read_console(text, seconds), peak_bytes=usage.ru_maxrss * RESIDENT_UNIT)
