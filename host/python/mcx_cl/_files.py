"""The output files of mcx-cl, MCX and MCX-CL."""

import math
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._photons import name_detections, name_trajectories, unpack_detectors

Content = dict[str, Any]
_Block = tuple[Content, NDArray[np.float32], NDArray[np.uint8]]

_TEXT_JDATA = (".jnii", ".jdat", ".jdt")
_BINARY_JDATA = (".bnii", ".jdb")
_NIFTI = (".nii", ".nii.gz", ".hdr", ".img")
_BARE = (".mc2", ".ubj", ".tx3")
_PHOTON_TABLES = (".mch", ".mct")

_PHOTON_HEADER = np.dtype(
    [("Magic", "S4")]
    + [(name, "<u4") for name in ("Version", "MediaNum", "DetNum", "ColumnNum", "TotalPhoton", "DetectedPhoton")]
    + [("SavedPhoton", "<u4"), ("LengthUnit", "<f4"), ("SeedByte", "<u4"), ("Normalizer", "<f4"), ("Repeat", "<i4")]
    + [(name, "<u4") for name in ("SrcNum", "SaveDetFlag", "TotalSource", "Unused")]
)


def load(path: str | os.PathLike[str], shape: Sequence[int] | None = None) -> Content:
    """Reads an output file into "header" and the keys of `mcxlab`: "flux", "jmua", "vol", "detp", "traj" and so on.

    `shape` is (Nx, Ny, Nz), or with shared patterns (P * Nx, Ny, Nz). Only .mc2 and .ubj files need it.
    """
    file = Path(path)
    name = file.name.lower()
    try:
        if name.endswith(_TEXT_JDATA + _BINARY_JDATA):
            return _load_jdata(file, name.endswith(_BINARY_JDATA))
        if name.endswith(_NIFTI):
            return _load_nifti(file)
        if name.endswith(_BARE):
            return _load_bare(file, shape)
        if name.endswith(_PHOTON_TABLES):
            return _load_photon_table(file)
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from None
    except (KeyError, TypeError, AttributeError, IndexError) as error:
        raise ValueError(f"{file}: it is not laid out as an output file is ({error!r})") from error
    endings = ", ".join(_TEXT_JDATA + _BINARY_JDATA + _NIFTI + _BARE + _PHOTON_TABLES)
    raise ValueError(f"{file}: the name must end in one of {endings}")


def _load_bare(file: Path, shape: Sequence[int] | None) -> Content:
    values = np.fromfile(file, "<f4")
    if file.stat().st_size % 4 != 0:
        raise ValueError("its length is no whole number of 32-bit floats")
    if file.suffix.lower() == ".tx3":
        start, values = values[:4].view("<i4").tolist(), values[4:]
        if len(start) < 4 or start[0] != 0x8814:
            raise ValueError("it does not begin as a .tx3 file does")
        shape = start[1:] if shape is None else shape
    if shape is None:
        raise ValueError("the file does not hold its shape; give shape=(Nx, Ny, Nz)")
    if min(shape, default=0) < 1 or values.size == 0 or values.size % math.prod(shape) != 0:
        raise ValueError(f"its {values.size} values do not fill volumes of shape {tuple(shape)}")
    axes = shape if len(shape) > 3 and math.prod(shape) == values.size else (*shape, -1)
    return {"flux": values.reshape(axes, order="F"), "header": {}}


def _load_nifti(file: Path) -> Content:
    import nibabel  # It takes longer to import than a short run takes.

    file.stat()
    try:
        image: Any = nibabel.load(file, mmap=False)
        values = np.asanyarray(image.dataobj)
    except (nibabel.filebasedimages.ImageFileError, nibabel.spatialimages.HeaderDataError, EOFError) as error:
        raise ValueError(str(error)) from error
    except OSError as error:
        if error.errno is not None:
            raise
        raise ValueError(str(error)) from error
    header = {key: value.tolist() for key, value in image.header.items()}
    if values.dtype.kind == "u" and values.ndim == 4 and len(values) == 2:
        return {"vol": values[0] | values[1].astype(np.uint32) << 31, "header": header}
    if values.dtype.kind != "f":
        return {"vol": values, "header": header}
    return {**_name_volumes(values, header["descrip"].decode("latin-1")), "header": header}


def _name_volumes(values: NDArray[Any], description: str) -> Content:
    """Where our description of a file says so, joins real and imaginary parts, and tells the Jacobians apart."""
    if re.match(r"(std error of )?(raw )?complex (fluence|j)", description):
        real, imaginary = np.split(values, 2, axis=-1)
        values = np.empty(real.shape, np.complex64, order="F")
        values.real, values.imag = real, imaginary
    if found := re.match(r"(?:complex )?(j[a-z]+(?:, j[a-z]+)*) \[", description):
        names = found[1].split(", ")
        kinds = values.reshape((*values.shape[:3], -1, len(names)), order="F")
        return {name: kinds[..., kind] for kind, name in enumerate(names)}
    return {"flux": values}


def _load_jdata(file: Path, binary: bool) -> Content:
    content = file.read_bytes()
    # MCX-CL announces little-endian numbers but writes big-endian ones. The header's size, 348, gives that away.
    big_endian = binary and content.find(b"NIIHeaderSizeI\x01\x5c", 0, 4096) >= 0
    tree = _core.parse_jdata(content, binary, big_endian)
    del content
    origin = tree.get("_DataInfo_", {})
    if "MCXData" in tree:
        return _jdata_photons(tree["MCXData"], origin)
    values = tree["NIFTIData"]
    header = {**origin, **tree["NIFTIHeader"]}
    if values.dtype.kind != "f":
        return {"vol": values, "header": header}
    if values.ndim >= 5 and "Created by MCX" in str(origin.get("Comment")):
        # The peers store the pattern fastest, against the shape that they declare.
        stored = values.reshape((values.shape[4], *values.shape[:4], *values.shape[5:]), order="F")
        values = np.moveaxis(stored, 0, 4)
    volumes = _name_volumes(values, str(header.get("Description")))
    if "flux" in volumes:
        volumes["flux"] = _without_spare_axes(volumes["flux"], header.get("ReplayedDetectors"))
    return {**volumes, "header": header}


def _without_spare_axes(values: NDArray[Any], replayed_detectors: int | None) -> NDArray[Any]:
    """A replay has no patterns, and its detectors take that axis, as in the result of `run`."""
    if replayed_detectors is not None:
        values = values.reshape((*values.shape[:4], replayed_detectors, -1), order="F")
    if values.shape[5:] == (1,):
        values = values[..., 0]
    return values[..., 0] if values.shape[4:] == (1,) and replayed_detectors is None else values


def _jdata_photons(data: Content, origin: Content) -> Content:
    header = {**origin, **data["Info"]}
    if "Trajectory" in data:
        groups = data["Trajectory"]
        columns = [groups["photonid"].view(np.float32), groups["p"], groups["w0"]]
        source = groups.get("srcid", np.zeros_like(groups["w0"]))
        # The peers put a float's bits under an integer type.
        columns.append(source.view(np.float32) if np.any(source > 0xFFFFFF) else source.astype(np.float32))
        return {"traj": name_trajectories(np.column_stack(columns).T), "header": header}
    groups = dict(data.get("PhotonData", {}))
    seeds = {"seeds": groups.pop("seed").T} if "seed" in groups else {}
    records = unpack_detectors(groups, header.get("TotalSource", 1))
    prop = np.array([[medium[key] for key in ("mua", "mus", "g", "n")] for medium in header["Media"]], float)
    return {"detp": {**records, "prop": prop, "unitinmm": header["LengthUnit"]}, **seeds, "header": header}


def _load_photon_table(file: Path) -> Content:
    """Files that were joined end to end count as one."""
    is_trajectories = file.suffix.lower() == ".mct"
    rest = np.fromfile(file, np.uint8)
    blocks: list[_Block] = []
    while len(rest) > 0 or not blocks:
        block, rest = _take_block(rest, is_trajectories)
        blocks.append(block)
    headers, tables, seeds = zip(*blocks, strict=True)
    header = headers[0]
    for key in ("MediaNum", "DetNum", "ColumnNum", "LengthUnit", "SeedByte", "SaveDetFlag"):
        if any(other[key] != header[key] for other in headers):
            raise ValueError(f"its blocks differ in {key}")
    if len(blocks) > 1:
        counts = {key: sum(other[key] for other in headers) for key in ("DetectedPhoton", "SavedPhoton")}
        launched = sum(other["TotalPhoton"] * max(other["Repeat"], 1) for other in headers)
        header = {**header, **counts, "TotalPhoton": launched, "Repeat": 1}
    data = (tables[0] if len(tables) == 1 else np.concatenate(tables)).T
    if is_trajectories:
        return {"traj": name_trajectories(data), "header": header}
    records = name_detections(data, *(header[key] for key in ("SaveDetFlag", "MediaNum", "SrcNum", "TotalSource")))
    content = {"detp": {**records, "unitinmm": header["LengthUnit"]}, "header": header}
    return {**content, "seeds": np.concatenate(seeds).T} if header["SeedByte"] > 0 else content


def _take_block(content: NDArray[np.uint8], is_trajectories: bool) -> tuple[_Block, NDArray[np.uint8]]:
    """The first header with its rows and seeds, and what follows them."""
    start = _PHOTON_HEADER.itemsize
    if len(content) < start or content[:8].tobytes() != b"MCXH\x01\0\0\0":
        raise ValueError("it does not hold the header of version 1 where one must be")
    header = dict(zip(_PHOTON_HEADER.names or (), content[:start].view(_PHOTON_HEADER)[0].tolist(), strict=True))
    del header["Magic"], header["Unused"]
    rows, columns = header["SavedPhoton"], header["ColumnNum"]
    seed_bytes = 0 if is_trajectories else header["SeedByte"]  # The peers announce seeds there too.
    middle = start + 4 * rows * columns
    end = middle + rows * seed_bytes
    if end > len(content):
        raise ValueError(f"it ends too early for the {rows} rows that its header announces")
    table = content[start:middle].view("<f4").reshape(rows, columns)
    return (header, table, content[middle:end].reshape(rows, seed_bytes)), content[end:]
