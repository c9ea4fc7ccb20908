"""A scene file's content as the settings that mcx_cl and pmcxcl take. Files are read from the working folder."""

import base64
import json
import math
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .case import Scene

KEYS = {
    "Session": {
        "RNGSeed": "seed",
        "DoMismatch": "isreflect",
        "DoSaveVolume": "issave2pt",
        "DoPartialPath": "issavedet",
        "DoSaveSeed": "issaveseed",
        "DoDCS": "ismomentum",
        "DoJacobian": "jacobian",
        "SaveDataMask": "savedetflag",
        "MaxDetPhoton": "maxdetphoton",
    },
    "Forward": {"T0": "tstart", "T1": "tend", "Dt": "tstep"},
    "Domain": {"OriginType": "issrcfrom0", "LengthUnit": "unitinmm", "Brownian": "brownian"},
    "Source": {
        "Type": "srctype",
        "Pos": "srcpos",
        "Param1": "srcparam1",
        "Param2": "srcparam2",
        "SrcNum": "srcnum",
        "WaveLength": "lambda",
        "IQUV": "srciquv",
    },
}
OUTPUT_TYPES = {"x": "flux", "j": "jacobian", "p": "nscat", "r": "rf", "a": "adjoint"}
VOXEL_TYPES = {"mua_float": "<f4", "muamus_float": "<f4", "svmc": "i1"}


def volume_of(scene: Scene) -> dict[str, Any]:
    domain, shapes = scene["Domain"], scene.get("Shapes")
    if shapes is None:
        voxels = np.fromfile(domain["VolumeFile"], VOXEL_TYPES[domain["MediaFormat"]])
        return {"vol": voxels.reshape((-1, *domain["Dim"]), order="F")}
    if isinstance(shapes, dict):
        labels = np.frombuffer(zlib.decompress(base64.b64decode(shapes["_ArrayZipData_"])), shapes["_ArrayType_"])
        return {"vol": labels.reshape(shapes["_ArraySize_"]).copy(order="F")}
    drawn = [shape for shape in shapes if not shape.keys() & {"Name", "Origin", "Grid"}]
    ones = np.ones(domain["Dim"], np.uint8, order="F")
    return {"vol": ones, "shapes": json.dumps({"Shapes": drawn})} if drawn else {"vol": ones}


def table_of(rows: list[Any], *columns: str) -> NDArray[np.float32]:
    return np.array([[row[name] for name in columns] if isinstance(row, dict) else row for row in rows], np.float32)


def optodes_of(source: Scene, detectors: list[Scene]) -> dict[str, Any]:
    settings: dict[str, Any] = {"srcdir": np.divide(source["Dir"][:3], math.hypot(*source["Dir"][:3])).tolist()}
    if "Frequency" in source:
        settings["omega"] = 2 * math.pi * source["Frequency"]
    if pattern := source.get("Pattern"):
        patterns = np.fromfile(pattern["Data"], "<f4").reshape((-1, pattern["Nx"], pattern["Ny"]), order="F")
        settings["srcpattern"] = patterns if len(patterns) > 1 else patterns[0]
    if detectors:
        settings["detpos"] = [[*detector["Pos"], detector["R"]] for detector in detectors]
        if "Dir" in detectors[0]:
            settings["detdir"] = [detector["Dir"] for detector in detectors]
    return settings


def keywords_of(scene: Scene) -> dict[str, Any]:
    sections = scene | scene["Optode"]
    settings = {
        keyword: sections[section][key]
        for section, keys in KEYS.items()
        for key, keyword in keys.items()
        if key in sections[section]
    }
    settings["outputtype"] = OUTPUT_TYPES[scene["Session"].get("OutputType", "x")]
    settings["prop"] = table_of(scene["Domain"]["Media"], "mua", "mus", "g", "n")
    if spheres := scene["Domain"].get("MieScatter"):
        settings["polprop"] = table_of(spheres, "mua", "radius", "rho", "nsph", "nmed")
    return settings | optodes_of(sections["Source"], sections.get("Detector", [])) | volume_of(scene)
