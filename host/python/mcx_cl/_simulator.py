"""Runs, on a device that stays open."""

import atexit
import copy
import ctypes
import os
import sys
import threading
import warnings
import weakref
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._devices import claim_driver
from ._photons import join_detections

Settings = Mapping[str, Any]
Result = dict[str, Any]
Progress = Callable[[int, int], object]

_DEVICE_FLAGS = {
    "gpuid": "gpu",
    "nthread": "threads",
    "maxalloc": "max-alloc",
    "maxmemory": "max-memory",
    "kerneldir": "kernel-dir",
}
_CAMPAIGN_FLAGS = {
    "checkpoint": "checkpoint",
    "checkpointinterval": "checkpoint-interval",
    "resume": "resume",
    "stderror": "std-error",
    "targeterror": "target-error",
    "targetregion": "target-region",
}
_PATH_KEYS = ("kerneldir", "checkpoint", "resume")


def merged(cfg: Settings | None, more: Settings) -> dict[str, Any]:
    if cfg is not None and not isinstance(cfg, Mapping):
        raise ValueError(f"cfg is of type {type(cfg).__name__}, but must be a dict of settings")
    return {**(cfg or {}), **more}


def effective(settings: Settings) -> dict[str, Any]:
    """A value of None takes a key away, and keys that begin with _ are the user's own."""
    return {key: value for key, value in settings.items() if value is not None and not str(key).startswith("_")}


def _flags(settings: Settings, names: Mapping[str, str]) -> dict[str, tuple[str, str]]:
    def text(key: str) -> str:
        word = str(settings[key])
        if key in _PATH_KEYS and not isinstance(settings[key], str | os.PathLike):
            raise ValueError(f"{key} is {word}, but must be a path, or None")
        would_be_mask = key == "gpuid" and not isinstance(settings[key], str) and set(word) <= {"0", "1"}
        return f"{word}.0" if would_be_mask else word

    return {flag: (key, text(key)) for key, flag in names.items() if key in settings}


def _as_array(key: str, value: Any) -> NDArray[Any]:
    try:
        return np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{key} is no array, whose rows must all be of one length: {error}") from None


def _contiguous(key: str, value: Any) -> NDArray[Any]:
    """The array itself where the library can read it as it lies."""
    array = _as_array(key, value)
    if array.dtype.kind not in "biuf" or array.dtype.itemsize > 8 or array.size == 0:
        raise ValueError(f"{key} is {array.dtype} of shape {array.shape}, but must hold integers, booleans or floats")
    keeps_order = key == "vol" and array.ndim == 3 and array.flags.c_contiguous
    return np.asarray(array, array.dtype.newbyteorder("="), order="C" if keeps_order else "F")


def _snapshot(value: Any) -> NDArray[Any]:
    """A kept volume is read again whenever the scale, the shapes or the device change, so it must stay as given."""
    array = _contiguous("vol", value)
    return array.copy(order="K") if array.flags.writeable and np.may_share_memory(array, value) else array


def _take_arrays(settings: dict[str, Any]) -> dict[str, NDArray[Any]]:
    """Takes out the settings that the library reads in place. An empty pattern counts as not given."""
    if isinstance(records := settings.get("detphotons"), Mapping):
        settings["detphotons"], letters = join_detections(records)
        if letters:
            settings.setdefault("savedetflag", letters)
    keys = ["srcpattern", "detphotons"]
    if _as_array("seed", settings.get("seed", 0)).ndim > 0:
        keys.append("seed")
    arrays = {key: _as_array(key, settings.pop(key)) for key in keys if key in settings}
    if "detphotons" in arrays and arrays["detphotons"].dtype.kind == "f":
        arrays["detphotons"] = arrays["detphotons"].astype(np.float32, copy=False)
    return {key: _contiguous(key, array) for key, array in arrays.items() if array.size or key != "srcpattern"}


def _print_progress(done: int, total: int) -> None:
    print(f"\rProgress: {100 * done // total:3d}%", end="\n" if done == total else "", file=sys.stderr, flush=True)


class Simulator:
    """Keeps a device, the compiled kernel and the volume between runs.

    It takes the settings of `run`, and checks them at once. Threads that share a simulator take turns.
    """

    def __init__(self, cfg: Settings | None = None, /, **settings: Any) -> None:
        self._lock = threading.RLock()
        self._busy = False
        self._session: _core.Session | None = None
        self._flags: dict[str, tuple[str, str]] = {}
        self._settings: dict[str, Any] = {}
        self._volume: NDArray[Any] | None = None
        self._prepared_volume: NDArray[Any] | None = None
        _simulators.add(self)
        if changes := merged(cfg, settings):
            self._update(changes)

    def update(self, cfg: Settings | None = None, /, **changes: Any) -> None:
        """Changes settings for all later runs. If any is bad, none is changed."""
        self._update(merged(cfg, changes))

    def run(self, cfg: Settings | None = None, /, *, progress: Progress | None = None, **changes: Any) -> Result:
        """Simulates, with changes that hold for this run alone. `progress(launched, total)` may raise to stop it."""
        return self._run(merged(cfg, changes), progress)

    def close(self) -> None:
        """Frees the device and its memory. A later run opens it again."""
        with self._turn():
            self._session = self._prepared_volume = None

    def __enter__(self) -> "Simulator":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        with self._lock:
            if self._busy:
                raise RuntimeError("a simulator cannot be used from its own progress callback")
            self._busy = True
            try:
                yield
            finally:
                self._busy = False

    def _update(self, changes: Settings) -> None:
        with self._turn():
            settings = effective({**self._settings, **changes})
            if "vol" in settings:
                settings["vol"] = _snapshot(settings["vol"])
            self._prepare(settings, "vol" in changes)
            # Copies, so that later edits of the caller's lists do not reach in.
            self._settings = {key: copy.deepcopy(value) for key, value in settings.items() if key != "vol"}
            self._volume = self._prepared_volume

    def _run(self, changes: Settings, progress: Progress | None) -> Result:
        if progress is not None and not callable(progress):
            raise ValueError(
                f"progress is {progress!r}, but must be a function of the photons launched and their total"
            )
        with self._turn():
            settings = effective({**self._settings, **changes})
            session = self._prepare(settings, "vol" in changes)
            result = session.run(progress or (_print_progress if session.shows_progress() else None))
            if settings.get("dumpmask"):
                result["vol"] = session.marked_labels()
            return result

    def _prepare(self, settings: Settings, gives_volume: bool) -> _core.Session:
        claim_driver()
        flags = _flags(settings, _DEVICE_FLAGS)
        if self._session is None or flags != self._flags:
            self._session = self._prepared_volume = None
            self._session, self._flags = _core.Session(flags), flags
        volume = self._volume
        if gives_volume:
            volume = _contiguous("vol", settings["vol"]) if "vol" in settings else None
        apart = ("vol", *_DEVICE_FLAGS, *_CAMPAIGN_FLAGS)
        rest = {key: value for key, value in settings.items() if key not in apart}
        arrays = _take_arrays(rest)
        may_differ = gives_volume or volume is None or volume is not self._prepared_volume
        self._prepared_volume = None
        notes = self._session.prepare(rest, volume, may_differ, arrays, _flags(settings, _CAMPAIGN_FLAGS))
        self._prepared_volume = volume
        for note in notes:
            warnings.warn(note, stacklevel=4)
        return self._session

    def _abandon_after_fork(self) -> None:
        """Freeing the session would call the parent's driver, so it is never freed."""
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(self._session))
        self._lock, self._busy = threading.RLock(), False


_simulators: "weakref.WeakSet[Simulator]" = weakref.WeakSet()
_idle: list[Simulator] = []


def run(cfg: Settings | None = None, /, *, progress: Progress | None = None, **settings: Any) -> Result:
    """Simulates the settings, given as a dict or as keywords, and returns a dict of NumPy arrays.

    It writes no file but a checkpoint that is asked for.
    The device and the kernel stay ready for the next call, until `release`. Threads may call it at once.
    """
    if cfg is None and not settings:
        return {}
    try:
        simulator = _idle.pop()
    except IndexError:
        simulator = Simulator()
    try:
        return simulator._run(merged(cfg, settings), progress)
    finally:
        simulator._prepared_volume = None  # The caller's array is not ours to keep alive.
        _idle.append(simulator)


@atexit.register
def release() -> None:
    """Frees the devices and the memory that `run` and `mcxlab` keep between calls."""
    _idle.clear()


def _abandon_all() -> None:
    for simulator in _simulators:
        simulator._abandon_after_fork()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_abandon_all)
