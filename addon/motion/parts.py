"""The body parts that motions share out, and whether two motions can run at once."""

from collections.abc import Mapping
from functools import cache
from typing import Literal

from ..body.skeleton import FINGERS, other_side

Need = Literal["essential", "optional"]  # a part that a chart leaves out is unused
Chart = Mapping[str, Need]

PARTS = {"legs": "legs", "trunk": "trunk", "head": "head", "mouth": "mouth", "arm.L": "left arm", "arm.R": "right arm",
         "tail": "tail"}

_ARM = ("shoulder", "upper_arm", "forearm", "hand", *FINGERS)
_CENTRE = {"spine": "trunk", "chest": "trunk", "upper_chest": "trunk", "tail": "tail", "neck": "head", "head": "head",
           "look": "head", "ear": "head", "jaw": "mouth"}


@cache
def part_of(joint: str) -> str:
    stem, _, side = joint.partition(".")
    stem = stem.rstrip("0123456789")
    return f"arm.{side}" if stem in _ARM else _CENTRE.get(stem, "legs")


def mirrored(chart: Chart) -> Chart:
    return {other_side(part): need for part, need in chart.items()}


def essential(chart: Chart) -> set[str]:
    return {part for part, need in chart.items() if need == "essential"}


def ways(chart: Chart, side: str = "auto") -> frozenset[frozenset[str]]:
    """The sets of parts that a motion can make do with: one for each side that it may take."""
    charts = {"auto": (chart, mirrored(chart)), "right": (chart,), "left": (mirrored(chart),)}[side]
    return frozenset(frozenset(essential(each)) for each in charts)


def combine(one: Chart, other: Chart) -> bool:
    return any(not first & second for first in ways(one) for second in ways(other))
