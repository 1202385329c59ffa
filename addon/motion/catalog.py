"""The motions that a tree's leaves can ask for. Menus, tooltips and node fields follow from these entries."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from .anatomy import KINDS
from .assemblies.assembly import Assembly, Library
from .assemblies.file import shipped
from .parts import PARTS, Chart, essential

TRAVEL = "Travel"  # the category of the built-in motions, which steer the legs and are no assemblies
SHAPE = "Shape"

_ON_LEGS: Chart = {**{part: "optional" for part in PARTS if part not in ("mouth", "tail")}, "legs": "essential"}


@dataclass(frozen=True)
class Motion:
    name: str  # stored in files and given to `add_step`
    label: str
    description: str
    settings: tuple[str, ...] = ()  # the fields of a Step that it reads, besides its target and pins
    target: Literal["none", "optional", "required", "curve"] = "none"
    parts: Chart = field(default_factory=lambda: _ON_LEGS)
    category: str = TRAVEL
    kinds: tuple[str, ...] = KINDS  # the bodies that have it
    partner: bool = False
    held: bool = False  # beside a walk, it lasts as long as that does

    @property
    def travels(self) -> bool:
        return self.name in BUILT_IN and "speed" in self.settings

    @property
    def leads_left(self) -> bool:
        """Written for the left hand, as a mirrored copy is."""
        return essential(self.parts) & {"arm.L", "arm.R"} == {"arm.L"}


_GOING = ("speed", "seconds", "distance", "ending")
BUILT_IN = {
    motion.name: motion
    for motion in (
        Motion("walk", "Walk", "Walk to an object, along a curve, or straight ahead without a target", _GOING,
               "optional"),
        Motion("run", "Run", "Run to an object, along a curve, or straight ahead without a target", _GOING,
               "optional"),
        Motion("trot", "Trot", "Trot to an object, along a curve, or straight ahead without a target", _GOING,
               "optional", kinds=("dog",)),
        Motion("follow", "Follow", "Keep up with a moving object or character, and run when it gets away",
               ("speed", "seconds", "distance"), "required"),
        Motion("follow_curve", "Follow Curve", "Go along a curve from its first point to its last",
               ("speed", "ending"), "curve"),
        Motion("face", "Face", "Turn to face an object. Beside a walk or run, only the head and chest turn",
               ("seconds",), "required", {"legs": "optional", "trunk": "optional", "head": "optional"}, held=True),
        Motion("turn", "Turn", "Turn on the spot by an angle", ("angle",)),
        Motion("stop", "Stop", "Slow down and come to a stand"),
        Motion("idle", "Idle", "Stand, breathe and shift weight", ("seconds",), parts={**_ON_LEGS, "legs": "optional"}),
    )
}


def entry_of(assembly: Assembly) -> Motion:
    applies = {"seconds": assembly.mode != "once", "times": assembly.mode == "iterated", "pace": True, "size": True,
               "side": assembly.sided}
    settings = dict.fromkeys([*assembly.settings, *filter(applies.get, applies)])
    return Motion(assembly.name, assembly.label, assembly.description, tuple(settings),
                  assembly.target, assembly.parts, assembly.category, (assembly.kind,), assembly.partner,
                  assembly.mode == "held")


def catalog(library: Library) -> dict[str, Motion]:
    """By name. A tree can be shared between kinds of body, so their motions of one name share an entry."""
    motions = dict(BUILT_IN)
    for assembly in sorted(library.values(), key=lambda each: (each.kind != "human", each.label)):
        if assembly.category != SHAPE:
            entry = entry_of(assembly)
            motions[entry.name] = _joined(motions[entry.name], entry) if entry.name in motions else entry
    return motions


def _joined(first: Motion, other: Motion) -> Motion:
    return replace(first, settings=tuple(dict.fromkeys(first.settings + other.settings)),
                   kinds=tuple(dict.fromkeys(first.kinds + other.kinds)),
                   target=first.target if first.target == other.target else "optional")


def by_category(motions: Iterable[Motion]) -> dict[str, list[Motion]]:
    menus: dict[str, list[Motion]] = {}
    for motion in sorted(
        motions, key=lambda each: (each.category != TRAVEL, each.category != "Gesture", each.category)
    ):
        menus.setdefault(motion.category, []).append(motion)
    return menus


MOTIONS = catalog(shipped())
