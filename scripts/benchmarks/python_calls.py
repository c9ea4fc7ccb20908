"""Calls mcx_cl or pmcxcl, each in one process of its own, which is started again after a crash or a hang."""

import ctypes
import functools
import importlib
import multiprocessing
import os
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, closing
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from .case import PYTHON, Case, Scene
from .keywords import keywords_of
from .runner import OURS, PEER, Run, RunFailed, Runner, last_words, read_console

PACKAGES = {OURS: "mcx_cl", PEER: "pmcxcl"}
Answer = TypeVar("Answer")

kept_photons: dict[str, dict[str, Any]] = {}  # in the package's process


@functools.cache
def open_package(program: str, device_name: str) -> tuple[ModuleType, int]:
    """The package, and its number for the device."""
    if program == PEER and sys.platform == "linux":
        # Unless this is loaded first, PoCL cannot compile kernels in a process that has imported pmcxcl's wheel.
        ctypes.CDLL("libstdc++.so.6", os.RTLD_GLOBAL)
    package = importlib.import_module(PACKAGES[program])
    return package, 1 + [device["name"].strip() for device in package.gpuinfo()].index(device_name)


def time_call(
    program: str, device_name: str, scene: Scene, photons: int, keep_as: str, replay_of: str
) -> tuple[float, dict[str, Any] | None]:
    """The call's seconds, and its result's `stat`, which pmcxcl gives only with a volume."""
    package, number = open_package(program, device_name)
    settings = keywords_of(scene) | {"gpuid": number, "nphoton": photons} | kept_photons.get(replay_of, {})
    start = time.perf_counter()
    result = package.run(settings)
    seconds = time.perf_counter() - start
    if keep_as:
        kept_photons[keep_as] = {"seed": result["seeds"], "detphotons": result["detp"]}
    return seconds, result.get("stat")


def serve(connection: Connection, folder: Path, console: Path) -> None:
    os.chdir(folder)
    with console.open("ab") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    while True:
        function, arguments = connection.recv()
        try:
            answer = function(*arguments)
        except Exception as error:
            answer = RunFailed(f"{type(error).__name__}: {error}")
        sys.stdout.flush()
        ctypes.CDLL(None).fflush(None)
        connection.send(answer)


class PythonCalls(Runner):
    way = PYTHON

    def __init__(self, program: str, device_name: str, folder: Path, timeout: float) -> None:
        super().__init__(program)
        self.device_name, self.folder, self.timeout = device_name, folder, timeout
        self.console = Path(tempfile.mkdtemp(dir=folder), "console.txt")
        self.process: BaseProcess | None = None

    def twin(self) -> AbstractContextManager["PythonCalls"]:
        return closing(PythonCalls(self.program, self.device_name, self.folder, self.timeout))

    def needs_own_warming(self) -> bool:
        """Of the two packages, only mcx_cl keeps a kernel and a volume from one call to the next."""
        return self.program == OURS or self.process is None

    def simulate(self, case: Case, photons: int, keep_as: str = "", replay_of: str = "") -> Run:
        seconds, stat = self.call(time_call, self.program, self.device_name, case.scene, photons, keep_as, replay_of)
        if self.program == PEER or stat is None:
            return read_console(self.console.read_text(errors="replace"), seconds)
        return Run(int(stat["nphoton"]), stat["runtime"] / 1000, seconds, 100 * stat["energyabs"] / stat["energytot"])

    def call(self, function: Callable[..., Answer], *arguments: object) -> Answer:
        self.console.write_bytes(b"")
        if self.process is None:
            context = multiprocessing.get_context("spawn")
            self.connection, far_end = context.Pipe()
            self.process = context.Process(target=serve, args=(far_end, self.folder, self.console), daemon=True)
            self.process.start()
            far_end.close()
        try:
            self.connection.send((function, arguments))
            if not self.connection.poll(self.timeout):
                self.close()
                raise RunFailed(f"stopped after {self.timeout:g} s")
            answer: Answer = self.connection.recv()
        except (EOFError, ConnectionError):
            self.close()
            raise RunFailed(f"crashed: {last_words(self.console.read_text(errors='replace'))}") from None
        if isinstance(answer, RunFailed):
            raise answer
        return answer

    def close(self) -> None:
        if self.process is not None:
            self.process.kill()
            self.process.join()
        self.process = None
        self.forward_runs.clear()
