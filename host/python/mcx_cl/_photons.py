"""Photon records by name, as pmcx's analysis functions take them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Records = dict[str, Any]


def _group_widths(flags: int, media: int) -> dict[str, int]:
    widths = {"detid": 1, "nscat": media, "ppath": media, "mom": media, "p": 3, "v": 3, "w0": 1, "s": 4}
    return {name: width for bit, (name, width) in enumerate(widths.items()) if flags >> bit & 1}


def name_detections(data: NDArray[np.float32], flags: int, media: int, patterns: int, sources: int) -> Records:
    """Views of the groups of `data`, which is (cells, photons)."""
    widths = _group_widths(flags, media)
    if sum(widths.values()) != len(data):
        raise ValueError(f"the rows have {len(data)} cells, but the flags {flags} and {media} media make {widths}")
    records: Records = dict(zip(widths, np.split(data.T, np.cumsum([*widths.values()])[:-1], axis=1), strict=True))
    for name in ("nscat", "w0") if patterns > 1 else ("nscat",):
        if name in records:
            records[name] = records[name].view(np.uint32)
    return {**unpack_detectors(records, sources), "data": data}


def join_detections(records: Mapping[str, Any]) -> tuple[NDArray[np.float32], str | None]:
    """The (cells, photons) array, which is "data" or else made of the named groups, and any `savedetflag` they tell."""
    letters = dict(zip(_group_widths(0xFF, 1), "dspmxvwi", strict=True))
    names = [name for name in letters if name in records]
    flags = "".join(letters[name] for name in names) if "ppath" in names else None
    if "data" in records:
        return records["data"], flags
    if flags is None:
        raise ValueError("detphotons has no ppath; the first run needs p in savedetflag")
    try:
        return np.column_stack([np.asarray(records[name], np.float32) for name in names]).T, flags
    except (TypeError, ValueError) as error:
        raise ValueError(f"detphotons must have a row of numbers for each photon in {names}: {error}") from None


def unpack_detectors(records: Records, sources: int) -> Records:
    """Makes "detid" and "srcid" plain lists of integers. With several sources, one number may hold both."""
    if "detid" not in records:
        return records
    numbers = records["detid"].ravel().astype(np.int32)
    if sources > 1 and numbers.size > 0 and numbers.max() >= 0xFFFF:
        packed_sources = (numbers + 1) >> 16  # A detecting face is -1.
        return {**records, "detid": numbers - (packed_sources << 16), "srcid": packed_sources}
    if "srcid" in records:
        records = {**records, "srcid": records["srcid"].ravel().astype(np.int32)}
    return {**records, "detid": numbers}


def name_trajectories(data: NDArray[np.float32]) -> Records:
    """Sorted by photon, and each photon's points in time order. `data` is (cells, points)."""
    photons = data[0].view(np.uint32)
    if np.any(photons[1:] < photons[:-1]):
        data = data[:, np.argsort(photons, kind="stable")]
    return {"id": data[0].view(np.uint32), "pos": data[1:4].T, "data": data}
