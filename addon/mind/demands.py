"""What a node may ask of the body at one moment, and whether nodes that run side by side can all have it."""

from collections.abc import Iterable, Mapping

from ..motion import parts
from ..motion.catalog import BUILT_IN
from .tree import Step

# A demand is the ways in which it can be met, each a set of parts. There are few, however large the tree.
Demand = frozenset[frozenset[str]]
Demands = Mapping[Demand, tuple[Step, ...]]  # with steps that make it

_COURSE = "course"  # standing idle can't go with going somewhere, though it can with a crouch or a bow
_WORDS = {**parts.PARTS, _COURSE: "legs"}


def of_step(step: Step) -> Demands:
    if step.entry is None:
        return {}
    ways = parts.ways(step.entry.parts, step.side)
    if step.motion in BUILT_IN and step.motion != "face":
        ways = frozenset(way | {_COURSE} for way in ways)
    return {ways: (step,)} if any(ways) else {}


def in_turn(children: Iterable[Demands]) -> Demands:
    return {demand: steps for child in reversed(list(children)) for demand, steps in child.items()}


def at_once(children: Iterable[Demands]) -> tuple[Demands, str]:
    """Their joint demands, and the first conflict in words. Any step of one child may meet any step of another."""
    joint: Demands = {}
    for child in filter(None, children):
        both = {}
        for first, earlier in joint.items():
            for second, later in child.items():
                ways = frozenset(one | other for one in first for other in second if not one & other)
                if not ways:
                    return joint, _conflict(first, second, earlier, later)
                both[ways] = earlier + later
        joint = both or child
    return joint, ""


def _conflict(first: Demand, second: Demand, earlier: tuple[Step, ...], later: tuple[Step, ...]) -> str:
    shared = min((one & other for one in first for other in second), key=lambda way: (len(way), "arm.L" in way))
    part = next(part for part in _WORDS if part in shared)
    rivals = {"arm.L", "arm.R"} if part.startswith("arm") else {part}
    steps = [step for step in earlier + later if any(way & rivals for ways in of_step(step) for way in ways)]
    names = [f'"{step.name}"' for step in steps]
    who = f'{", ".join(names[:-1])} and {names[-1]} {"both" if len(names) == 2 else "all"}'
    sides_would_do = part.startswith("arm") and len(steps) == 2 and parts.combine(
        *(step.entry.parts for step in steps if step.entry))
    remedy = "Set the Side of one to Auto" if sides_would_do else "Run one after the other"
    return f"{who} need the {_WORDS[part]}. {remedy}"
