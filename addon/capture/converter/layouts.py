"""Which sensor is worn on which segment."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ...body.skeleton import SIDES

FOLDER = Path(__file__).resolve().parents[3] / "presets" / "layouts"
# The joints whose segments can wear a sensor.
WEARABLE = ("hips", "spine", "chest", "upper_chest", "head", *(
    f"{joint}.{side}" for joint in ("shoulder", "upper_arm", "forearm", "hand", "thigh", "shin", "foot")
    for side in SIDES))
_PLACES = {"hips": "pelvis", "spine": "lower back", "chest": "middle back", "upper_chest": "upper back"}


@dataclass(frozen=True)
class Layout:
    name: str
    description: str
    joints: dict[str, str]  # by sensor


@cache
def layouts() -> dict[str, Layout]:
    """The smallest first."""
    presets = {path.stem: json.loads(path.read_text(encoding="utf-8")) for path in FOLDER.glob("*.json")}
    return {stem: Layout(preset["name"], preset["description"], preset["sensors"])
            for stem, preset in sorted(presets.items(), key=lambda item: (len(item[1]["sensors"]), item[0]))}


def fitting_layout(sensors: Iterable[str]) -> dict[str, str]:
    """The smallest layout with a place for them all. Sensors that are numbered otherwise take its places in order."""
    names, presets = sorted(sensors, key=lambda name: (len(name), name)), list(layouts().values())
    joints = next((each for each in presets if len(each.joints) >= len(names)), presets[-1]).joints
    if joints.keys() >= set(names):
        return {name: joints[name] for name in names}
    return dict(zip(names, joints.values(), strict=False))


def worn_on(joint: str) -> str:
    """In the performer's words: `Left Upper Arm`."""
    name, _, side = joint.partition(".")
    return ({"L": "left ", "R": "right ", "": ""}[side] + _PLACES.get(name, name).replace("_", " ")).title()
