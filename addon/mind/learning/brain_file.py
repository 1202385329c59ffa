"""A brain as JSON, alike in a .blend and in a file. Arrays are little-endian floats in base64."""

import base64
import json
from dataclasses import asdict
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import Refusal
from ...files import JsonFormat, staged
from .brain import FORMS, Brain, Verdict
from .goal import moves_of
from .menu import GAITS, MENU, MOST_WISHES, TURNS
from .troupe import OWN_INPUTS
from .wishes import VIEWS

FORMAT, VERSION = "personae brain", 1
FILE = JsonFormat("brain", "Save Brain", 32 * 2**20)
LARGEST = 1e4  # no weight, mean or example comes near it
_TYPES = {"float32": "<f4", "float16": "<f2"}


def to_text(brain: Brain) -> str:
    kind = "float16" if brain.form == "neighbours" else "float32"
    return json.dumps({
        "format": FORMAT, "version": VERSION, "form": brain.form, "practised": brain.practised,
        "wishes": brain.senses, "moves": brain.options, "verdict": brain.verdict and asdict(brain.verdict),
        "curve": [round(share, 3) for share in brain.curve], "mean": _packed(brain.mean),
        "spread": _packed(brain.spread), "arrays": [_packed(each, kind) for each in brain.arrays]}, indent=1)


@lru_cache(maxsize=8)
def from_text(text: str | bytes, source: str) -> Brain:
    """`source` names it in a refusal."""
    data = FILE.table(text, source, FORMAT, VERSION)
    try:
        return _brain(data)
    except KeyError as error:
        fault = f"it lacks {error}"
    except _Damage as error:
        fault = str(error)
    except (TypeError, ValueError, OverflowError):
        fault = "one of its values is of the wrong kind or size"
    raise Refusal(f'"{source}" is damaged: {fault}. Load another brain')


def save(brain: Brain, path: Path) -> None:
    with staged(path) as draft:
        draft.write_text(to_text(brain) + "\n", encoding="utf-8")


def load(path: Path) -> Brain:
    return from_text(FILE.read(path), path.name)


class _Damage(Exception):
    pass


def _require(holds: object, fault: str) -> None:
    if not holds:
        raise _Damage(fault)


def _brain(data: dict[str, Any]) -> Brain:
    form, senses, options = data["form"], tuple(data["wishes"]), tuple(data["moves"])
    _require(data["version"] == VERSION, "its version is unknown")
    _require(form in FORMS, "its form is unknown")
    _require(0 < len(senses) <= MOST_WISHES and set(senses) <= MENU.keys(), "its wishes are unknown")
    _require(set(options) <= {*GAITS, *TURNS}, "its moves are unknown")
    inputs, moves = OWN_INPUTS + sum(VIEWS[kind].width for kind in senses), len(moves_of(options))
    mean, spread, *arrays = map(_unpacked, [data["mean"], data["spread"], *data["arrays"]])
    _require(mean.shape == spread.shape == (inputs,), f"its wishes need {inputs} inputs, and it has {mean.size}")
    _require(spread.min() > 1 / LARGEST, "an input has no spread")
    _require(len(arrays) == (2 if form == "neighbours" else 6), "it has the wrong number of arrays")
    if form == "neighbours":
        shapes: list[tuple[int, ...]] = [(len(arrays[0]), inputs), (len(arrays[0]), moves)]
    else:
        sizes = pairwise([inputs, arrays[1].size, arrays[3].size, moves])
        shapes = [shape for size in sizes for shape in (size, size[1:])]
    _require([each.shape for each in arrays] == shapes, "its arrays do not fit its inputs and moves")
    curve, judged = tuple(map(float, data["curve"])), data["verdict"]
    shares = [float(judged[key]) for key in ("brain", "planner", "random")] if judged else []
    _require(len(curve) <= 10_000 and all(0 <= share <= 1 for share in (*curve, *shares)), "its record is unsound")
    verdict = Verdict(int(judged["episodes"]), *shares) if judged else None
    return Brain(form, senses, options, mean, spread, arrays, bool(data["practised"]), curve, verdict)


def _packed(array: np.ndarray, kind: str = "float32") -> dict[str, Any]:
    return {"shape": array.shape, "type": kind, "data": base64.b64encode(array.astype(_TYPES[kind]).tobytes()).decode()}


def _unpacked(packed: dict[str, Any]) -> np.ndarray:
    _require(packed["type"] in _TYPES, "an array is not of floats")
    array = np.frombuffer(base64.b64decode(packed["data"]), _TYPES[packed["type"]]).astype(np.float32)
    _require(array.size and (np.abs(array) < LARGEST).all(), "an array is empty, or holds what is no usable number")
    return array.reshape([int(size) for size in packed["shape"]])
