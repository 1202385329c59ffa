"""Motions as data. A primitive moves one joint toward a goal, a phase runs several at once, an assembly is phases.

An assembly of one phase is a composite, such as a hand shape. All are written for the right side.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from ...body.skeleton import other_side
from ...errors import Refusal
from ..anatomy import SHIFTS
from ..parts import Chart, mirrored

Vector = tuple[float, float, float]  # forward, left, up
NEAR_THE_BODY, WITHIN_REACH = 0.15, 0.52  # reference metres from a landmark to a hand
MOST_NESTING = 8
MOST_PRIMITIVES = 20_000


@dataclass(frozen=True)
class Primitive:
    """`goal` holds any of: flex, abduct and twist in degrees; for hips and feet also forward, left and up in reference
    metres; for feet heel, in degrees. Trunk, head, shoulders and hips add to what the body is doing; limbs replace it.

    With `at`, a hand goes to a landmark instead: `goal` is then forward, left and up from there, and elbow.
    """

    joint: str
    goal: Mapping[str, float] = field(default_factory=dict)
    at: str = ""
    palm: Vector = (0, 1, 0)  # the way it faces
    fingers: Vector = (1, 0, 0)  # the way they point
    release: bool = False  # hands the joint back to the walk or stand

    def mirrored(self) -> "Primitive":
        turned = {"left"} if "." in self.joint else {"left", "abduct", "twist"}  # a limb's angles are its own side's
        palm, fingers = ((x, -y if self.at else y, z) for x, y, z in (self.palm, self.fingers))
        return replace(self, joint=other_side(self.joint), palm=palm, fingers=fingers,
                       goal={axis: -value if axis in turned else value for axis, value in self.goal.items()})

    def sized(self, size: float) -> "Primitive":
        return self if self.at else replace(self, goal={axis: value * size for axis, value in self.goal.items()})


@dataclass(frozen=True)
class Use:
    """Another assembly inside this one. A composite joins the phase; the phases of a longer one follow it."""

    name: str
    side: Literal["same", "other", "both"] = "same"
    speed: float = 1.0
    size: float = 1.0

    def mirrored(self) -> "Use":
        return self if self.side == "both" else replace(self, side="other" if self.side == "same" else "same")


@dataclass(frozen=True)
class Phase:
    name: str
    seconds: float
    moves: tuple[Primitive | Use, ...] = ()


@dataclass(frozen=True)
class Assembly:
    name: str
    label: str
    description: str
    phases: tuple[Phase, ...]
    parts: Chart
    mode: Literal["once", "iterated", "held"] = "once"
    loop: tuple[int, int] = (0, 0)  # the first and last phase that repeat; "held" repeats them for a time
    times: int = 1  # how often an iterated one repeats
    seconds: float = 3.0  # how long a held one lasts
    recovery: float = 0.55  # seconds to flow back into the walk or stand
    category: str = "Gesture"  # the menu it is listed in; "Shape" is for composites that only others use
    kind: str = "human"  # the standard body that it moves
    target: Literal["none", "optional", "required"] = "optional"
    script: str = "gesture"  # the module of stage/scripts that acts it
    partner: bool = False  # takes a second character besides its target
    settings: tuple[str, ...] = ()  # more fields of a step that its script reads: "distance", "destination"

    @property
    def key(self) -> str:
        return key_of(self.name, self.kind)

    @property
    def is_free_form(self) -> bool:
        """Its script plays whatever phases it has, in their order. Other scripts ask for theirs by name."""
        return self.script == "gesture"

    @cached_property
    def sided(self) -> bool:
        return mirrored(self.parts) != self.parts or any(
            move.mirrored() not in phase.moves for phase in self.phases for move in phase.moves)


Library = Mapping[str, Assembly]  # by key; or, of one kind of body, by name


def key_of(name: str, kind: str) -> str:
    """Kinds of body have motions of the same name: "sit" and "dog/sit"."""
    return name if kind == "human" else f"{kind}/{name}"


def of_kind(library: Library, kind: str) -> dict[str, Assembly]:
    return {assembly.name: assembly for assembly in library.values() if assembly.kind == kind}


def unfold(phases: tuple[Phase, ...], library: Library, mirror: bool = False, speed: float = 1.0,
           size: float = 1.0) -> list[Phase]:
    """The phases with nothing but primitives in them."""
    return list(_unfold(phases, library, mirror, speed, size, (), [0]))


def widened(phase: Phase, size: float) -> Phase:
    """With the hands that gesture in the air further from the body, or nearer. Those that touch it stay."""
    def widen(move: Primitive | Use) -> Primitive | Use:
        if not isinstance(move, Primitive) or move.at not in ("belly", "shoulder"):
            return move
        way = {axis: move.goal.get(axis, 0.0) for axis in SHIFTS}
        far = math.hypot(*way.values())
        if far <= NEAR_THE_BODY:
            return move
        sized = min(NEAR_THE_BODY + (far - NEAR_THE_BODY) * size**1.5, max(far, WITHIN_REACH))
        return replace(move, goal={**move.goal, **{axis: value * sized / far for axis, value in way.items()}})

    return phase if size == 1 else replace(phase, moves=tuple(map(widen, phase.moves)))


def _unfold(phases: tuple[Phase, ...], library: Library, mirror: bool, speed: float, size: float,
            inside: tuple[str, ...], count: list[int]) -> Iterator[Phase]:
    for phase in phases:
        moves: list[Primitive | Use] = []
        after: list[Phase] = []
        count[0] += 1 + len(phase.moves)
        if count[0] > MOST_PRIMITIVES:
            raise Refusal(f"A motion unfolds into more than {MOST_PRIMITIVES:,} moves. Nest fewer motions in it")
        for move in phase.moves:
            if isinstance(move, Primitive):
                moves.append((move.mirrored() if mirror else move).sized(size))
                continue
            sides = {"same": (mirror,), "other": (not mirror,), "both": (False, True)}[move.side]
            used = _used(move.name, library, inside)
            each = [
                _unfold(_played(used), library, side, speed * move.speed, size * move.size, (*inside, move.name), count)
                for side in sides
            ]
            joined = [replace(same[0], moves=sum((one.moves for one in same), ())) for same in zip(*each, strict=True)]
            if len(joined) == 1:
                moves += joined[0].moves
            else:
                after += joined
        if moves or not after:
            yield Phase(phase.name, phase.seconds / speed, tuple(moves))
        yield from after


def _used(name: str, library: Library, inside: tuple[str, ...]) -> Assembly:
    if name not in library:
        raise Refusal(f'A motion uses "{name}", which does not exist. Choose another in the Motions panel')
    if name in inside:
        raise Refusal(f'The motion "{name}" uses itself. Remove that use in the Motions panel')
    if len(inside) >= MOST_NESTING:
        raise Refusal(f'The motion "{name}" is nested more than {MOST_NESTING} deep. Nest fewer motions')
    return library[name]


def _played(assembly: Assembly) -> tuple[Phase, ...]:
    first, last = assembly.loop
    phases, times = assembly.phases, assembly.times if assembly.mode == "iterated" else 1
    return phases[:first] + phases[first:last + 1] * times + phases[last + 1:]
