"""Which sensor is worn on which segment."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ...body.rig.names import split
from ...errors import Refusal
from ...files import JsonFormat, staged
from .wearable import WEARABLE

FORMAT, VERSION = "personae-layout", 1
FILE = JsonFormat("sensor layout", "Save Sensor Layout", 64 * 1024)
FOLDER = Path(__file__).resolve().parents[3] / "presets" / "layouts"
_OTHER_NAMES = {word: joint for joint, words in {
    "hips": "hip pelvis waist", "spine": "lowerback", "upper_chest": "upperchest upperback torso",
    "upper_arm": "upperarm arm", "forearm": "lowerarm wrist", "thigh": "upperleg upleg",
    "shin": "lowerleg calf shank ankle"}.items() for word in words.split()}


@dataclass(frozen=True)
class Layout:
    name: str
    description: str
    joints: dict[str, str]  # by sensor


@cache
def layouts() -> dict[str, Layout]:
    """The smallest first."""
    presets = {path.stem: read_layout(path) for path in sorted(FOLDER.glob("*.json"))}
    return dict(sorted(presets.items(), key=lambda item: len(item[1].joints)))


def read_layout(path: Path) -> Layout:
    data = FILE.table(FILE.read(path), path.name, FORMAT, VERSION)
    name, description = (" ".join(str(data.get(key) or "").split()) for key in ("name", "description"))
    joints = data.get("sensors")
    if not isinstance(joints, dict) or not "".join([name, description, *joints]).isprintable():
        raise Refusal(f'"{path.name}" needs a table of "sensors", and names in plain letters. Correct it')
    for sensor, joint in joints.items():
        if joint not in WEARABLE or list(joints.values()).count(joint) > 1:
            raise Refusal(f'"{path.name}" has sensor "{sensor[:40]}" on no joint of its own. Give it one of: '
                          f'{", ".join(WEARABLE)}')
    return Layout(name or path.stem, description, joints)


def write_layout(path: Path, layout: Layout) -> None:
    data = {"format": FORMAT, "version": VERSION, "name": layout.name, "description": layout.description,
            "sensors": layout.joints}
    with staged(path) as draft:
        draft.write_text(json.dumps(data, indent=2) + "\n", encoding="utf-8")


def fitting_layout(sensors: Iterable[str]) -> dict[str, str]:
    """The smallest layout with a place for them all. A sensor that is named for a segment is worn there."""
    names, presets = sorted(sensors, key=lambda name: (len(name), name)), list(layouts().values())
    joints = next((each for each in presets if len(each.joints) >= len(names)), presets[-1]).joints
    for first in (1, 0):
        numbered = {str(number): joint for number, joint in enumerate(joints.values(), start=first)}
        if numbered.keys() >= set(names):
            return {name: numbered[name] for name in names}
    named = {joint: name for name in reversed(names) if (joint := _named_for(name))}
    others = (name for name in names if name not in named.values())
    free = (joint for joint in joints.values() if joint not in named)
    return {name: joint for joint, name in named.items()} | dict(zip(others, free, strict=False))


def _named_for(sensor: str) -> str:
    side, words = split(sensor)
    joint = _OTHER_NAMES.get(word := "".join(words), word) + (f".{side}" if side else "")
    return joint if joint in WEARABLE else ""
