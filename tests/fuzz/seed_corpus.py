"""Writes valid inputs for fuzz_input into the folder given. The first byte of each chooses its reader."""

import gzip
import json
import struct
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import jdata
import nibabel
import numpy as np

RAW, NPY, NII, NII_GZ, JNII, BNII, WORDS, LEGACY, OVERLAY, DRAWING, SCENE = range(11)
MCH, JDAT, JDB = range(13, 16)
LEGACY_TEXT = """100
7
1 1 0 1
0 0 1
0 1e-9 1e-9
volume.bin
1 2 1 2
1 4 1 4
1 4 1 4
1
1 0 0.1 1.4
1 1
1 1 0
pattern
1 0 0 2
0 1 0 4
volume.bin
"""
SHAPES = [
    {"Origin": [1, 0, 0]},
    {"Box": {"O": [0, 0, 0], "Size": [1, 1, 1], "Tag": 1}},
    {"Subgrid": {"O": [1, 1, 1], "Size": [1, 1, 1], "Tag": 2}},
    {"UpperSpace": {"Coef": [1, 0, 0, 1], "Tag": 1}},
    {"XSlabs": {"Bound": [[1, 2]], "Tag": 1}},
    {"ZLayers": [1, 2, 2]},
    {"Cylinder": {"C0": [0, 0, 0], "C1": [1, 1, 1], "R": 1, "Tag": 1}},
]
OVERLAYS = [
    {"Optode.Source.Type": "pattern3d", "Optode": {"Source": {"Param1": [2, 1, 1], "Pattern": {"Data": [1, 2]}}}},
    {"Optode": {"Source": {"Pos": [[1, 1, 1, 2], [2, 1, 1]], "Dir": [0, 0, 1, "_NaN_"], "AngleInverseCDF": [0, 1]}}},
    {"Session": {"BCFlags": "mmcccc01", "DebugFlag": "M", "Repeat": 2, "ZipType": "lz4"}, "Forward": {"Dt": 1e-9}},
    {"Domain": {"InverseCDF": [0, 0.5], "Step": [2, 2, 2], "Affine": [[1, 0, 0, 0]] * 3, "MediaFormat": "labelplus"}},
    {"Session": {"OutputType": "w"}, "Optode.Detector": [{"Pos": [1, 1, 1], "R": 1, "Dir": [0, 0, 1]}]},
    {"Session": {"DoJacobian": 1, "BCFlags": "______1", "OutputType": "r"}, "Optode.Source.Frequency": 1e8},
    {"Domain.Brownian": [1e-6, 0], "Session": {"Lags": [1e-5], "BCFlags": "______1"}, "Optode.Source.WaveLength": 785},
    {"Domain.MieScatter": [[0, 1, 0.1, 1.5, 1.3]] * 2, "Optode": {"Source": {"WaveLength": 600, "IQUV": [1, 1, 0, 0]}}},
    {"Domain.SplitVoxels": 1, "Drawing": [{"Sphere": {"O": [1, 1, 1], "R": 0.8, "Tag": 2}}]},
]


def volume_seeds(folder: Path) -> Iterator[tuple[int, bytes]]:
    labels = np.ones((2, 3, 2), np.uint16)
    for media_format in range(12):
        for size in (8, 16, 32, 64, 128):
            yield RAW + 16 * media_format, b"\1" * size
    for array, media_format in ((labels, 0), (np.full((2, 3, 2, 4), 0.5, np.float32, order="F"), 3)):
        np.save(folder / "v.npy", array)
        yield NPY + 16 * media_format, (folder / "v.npy").read_bytes()
        for image in (nibabel.Nifti1Image, nibabel.Nifti2Image):
            data = image(array, np.eye(4)).to_bytes()
            yield NII + 16 * media_format, data
            yield NII_GZ + 16 * media_format, gzip.compress(data)
    tree = {"NIFTIHeader": {"VoxelSize": [1, 1, 1], "Affine": np.eye(4)[:3]}, "NIFTIData": labels}
    for options in ({}, *({"compression": name, "compressarraysize": 0} for name in ("zlib", "lzma", "base64"))):
        for reader, name in ((JNII, "v.jnii"), (BNII, "v.bnii")):
            jdata.save(tree, str(folder / name), options)
            yield reader, (folder / name).read_bytes()


def photon_seeds(folder: Path) -> Iterator[tuple[int, bytes]]:
    rows = np.array([[-1, 2, 0], [-1, 3, 1], [65535, 1, 1]], np.float32)
    seeds = b"".join(struct.pack("<QI4s", number, 7, b"MCL1") for number in range(3))
    header = struct.pack("<4s7IfIf5I", b"MCXH", 1, 2, 0, 3, 9, 3, 3, 1, 16, 1, 1, 1, 5, 1, 0)
    yield MCH, (header + rows.tobytes() + seeds) * 2
    info = {"MediaNum": 2, "SavedPhoton": 3, "LengthUnit": 1, "Media": [{}, {"mus": 1, "g": 0, "n": 1.4}]}
    arrays = {"detid": rows[:, :1], "ppath": rows[:, 1:], "seed": np.frombuffer(seeds, np.uint8).reshape(3, 16)}
    for options in ({}, {"compression": "zlib", "compressarraysize": 0}):
        for reader, name in ((JDAT, "p.jdat"), (JDB, "p.jdb")):
            jdata.save({"MCXData": {"Info": info, "PhotonData": arrays}}, str(folder / name), options)
            yield reader, (folder / name).read_bytes()


def text_seeds() -> Iterator[tuple[int, bytes]]:
    yield WORDS, b"-b 1 -f - --photon=5 scene --help"
    yield LEGACY, LEGACY_TEXT.encode()
    yield DRAWING, json.dumps({"Shapes": SHAPES}).encode()
    for overlay in OVERLAYS:
        yield OVERLAY, json.dumps(overlay).encode()
    for name in ("cubesph60b", "twocube"):
        scene = json.loads((Path(__file__).parents[2] / "data" / f"{name}.json").read_text())
        yield SCENE, json.dumps(scene).replace("60", "6").encode()


def main(corpus: Path) -> None:
    corpus.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        seeds = [*volume_seeds(Path(scratch)), *photon_seeds(Path(scratch)), *text_seeds()]
        for number, (reader, data) in enumerate(seeds):
            (corpus / f"seed{number}").write_bytes(bytes([reader]) + data)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
