"""Sets of muscles, which fit any rig, and their files."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..body.kinds import SKELETONS
from ..body.skeleton import other_side
from ..errors import Refusal
from ..files import JsonFormat, staged
from .limbs import LIMBS
from .muscle import MOST_BELLIES, MOST_MUSCLES, MOST_POINTS, MOST_TENDON, Shape, Vector, mirrored_shape

FORMAT, VERSION = "personae-muscles", 1
FILE = JsonFormat("set of muscles", "Save Muscles", 4 * 1024 * 1024)
MOST_RADII = 32
BONE = "bone"  # in place of a limb: the point is in the axes and length of the bone that it names
FOLDER = Path(__file__).parents[2] / "presets" / "muscles"
PRESETS = {"human": {"body": ("trunk", "arms", "legs"), "arms": ("arms",), "legs": ("legs",)},
           "dog": {"body": ("dog_forelegs", "dog_hind_legs"), "arms": ("dog_forelegs",), "legs": ("dog_hind_legs",)}}
_JOINTS = {joint for skeleton in SKELETONS.values() for joint in skeleton.index}


@dataclass(frozen=True)
class Spot:
    limb: str  # what it is measured in
    joint: str  # what carries it
    at: Vector


@dataclass(frozen=True)
class BellyTemplate:
    """As a `Belly`, on a limb of ordinary girth."""

    line: tuple[Spot, ...]
    bed: Spot
    tendons: tuple[float, float]
    width: float
    thickness: float
    shape: Shape = ()


@dataclass(frozen=True)
class MuscleTemplate:
    name: str
    bellies: tuple[BellyTemplate, ...]
    bulk: float = 1.0
    tone: float = 1.0


def preset(kind: str, name: str) -> list[MuscleTemplate]:
    return [template for part in PRESETS[kind][name] for template in read_set(FOLDER / f"{part}.json")]


def read_set(path: Path) -> list[MuscleTemplate]:
    data = FILE.table(FILE.read(path), path.name, FORMAT, VERSION)
    templates, where = [], "its list"
    try:
        for number, entry in enumerate(_list(data.get("muscles"), 1, MOST_MUSCLES, "muscles"), start=1):
            where = f"muscle {number}"
            templates.append(_muscle(entry))
            if data.get("mirror") is True and other_side(templates[-1].name) != templates[-1].name:
                templates.append(_mirrored(templates[-1]))
    except ValueError as error:
        raise Refusal(f'"{path.name}" has a fault in {where}: {error}. Correct or remove that entry') from error
    return templates


def write_set(path: Path, templates: list[MuscleTemplate]) -> None:
    def spot(each: Spot) -> list[object]:
        return [each.limb, each.joint, *(round(value, 5) for value in each.at)]

    entries = [json.dumps({"name": template.name, "bulk": round(template.bulk, 4), "tone": round(template.tone, 4),
                           "bellies": [
        {"line": list(map(spot, belly.line)), "bed": spot(belly.bed),
         "tendons": [round(share, 5) for share in belly.tendons], "width": round(belly.width, 5),
         "thickness": round(belly.thickness, 5), "shape": belly.shape} for belly in template.bellies]},
        ensure_ascii=False) for template in templates]
    with staged(path) as draft:
        draft.write_text(f'{{"format": "{FORMAT}", "version": {VERSION}, "muscles": [\n' + ",\n".join(entries)
                         + "\n]}\n", encoding="utf-8")


def _muscle(entry: Any) -> MuscleTemplate:
    if not isinstance(entry, dict):
        raise ValueError("it must have a name and bellies")
    bellies = tuple(map(_belly, _list(entry.get("bellies"), 1, MOST_BELLIES, "bellies")))
    return MuscleTemplate(_name(entry.get("name")).strip(), bellies, _number(entry.get("bulk", 1), 0, 3, "bulk"),
                      _number(entry.get("tone", 1), 0.2, 5, "tone"))


def _belly(entry: Any) -> BellyTemplate:
    if not isinstance(entry, dict):
        raise ValueError("a belly must have a line and a bed")
    first, last = (_number(share, 0, MOST_TENDON, "a tendon") for share in _list(entry.get("tendons"), 2, 2, "tendons"))
    rings = _list(entry.get("shape", []), 0, MOST_RADII, "slices")
    points = len(_list(rings[0], 3, MOST_RADII, "radii")) if rings else 0
    return BellyTemplate(
        tuple(map(_spot, _list(entry.get("line"), 2, MOST_POINTS, "points"))), _spot(entry.get("bed")), (first, last),
        _number(entry.get("width"), 1e-4, 10, "width"), _number(entry.get("thickness"), 1e-4, 10, "thickness"),
        tuple(tuple(_number(radius, 0, 100, "a radius") for radius in _list(ring, points, points, "radii"))
              for ring in rings))


def _spot(entry: Any) -> Spot:
    limb, joint, *at = _list(entry, 5, 5, "entries in a point")
    if _name(limb) != BONE and (limb not in LIMBS or _name(joint) not in _JOINTS):
        raise ValueError(f'"{limb}" must be a limb, and "{_name(joint)}" a joint')
    x, y, z = (_number(value, -1e4, 1e4, "a place") for value in at)
    return Spot(limb, _name(joint), (x, y, z))


def _list(value: Any, least: int, most: int, what: str) -> list[Any]:
    if not isinstance(value, list) or not least <= len(value) <= most:
        raise ValueError(f"there must be {least if least == most else f'{least} to {most}'} {what}")
    return value


def _number(value: Any, least: float, most: float, what: str) -> float:
    if type(value) not in (int, float) or not least <= value <= most:
        raise ValueError(f"{what} must be a number from {least:g} to {most:g}")
    return float(value)


def _name(value: Any) -> str:
    if not isinstance(value, str) or not value.strip() or len(value) > 255 or any(
            letter < " " or "\ud800" <= letter <= "\udfff" for letter in value):
        raise ValueError("a name must be a line of text, of at most 255 letters")
    return value


def _mirrored(template: MuscleTemplate) -> MuscleTemplate:
    def spot(each: Spot) -> Spot:
        x, y, z = each.at
        return Spot(other_side(each.limb), other_side(each.joint), (-x, y, z) if each.limb == BONE else (x, -y, z))

    return replace(template, name=other_side(template.name), bellies=tuple(
        replace(belly, line=tuple(map(spot, belly.line)), bed=spot(belly.bed), shape=mirrored_shape(belly.shape))
        for belly in template.bellies))
