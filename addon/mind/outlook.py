"""What can be told about a node before it runs."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

from . import demands
from .tags import Ref
from .tree import Branch, Decorator, Node, Parallel, Selector, Step, Wait


@dataclass(frozen=True)
class Outlook:
    opening: Step | None = None  # the step sure to come first; of several at once, the one that has the legs
    legs: Step | None = None  # a step in it that needs the legs
    first_pin: float = math.inf  # the first and the last start pin that it comes to, whatever its selectors choose
    last_pin: float = -math.inf
    depth: int = 1
    size: int = 1  # a shared node counts once for each use
    needs: demands.Demands = field(default_factory=dict)
    conflict: str = ""  # between the children of a Parallel
    rounds: int = 1  # how often its innermost node may run in one tick


# Remembered so that a shared node is looked at once. Branches only: a step's outlook would keep its own key alive.
_known: WeakKeyDictionary[Branch, Outlook] = WeakKeyDictionary()


def travels(step: Step | None) -> bool:
    return step is not None and step.entry is not None and step.entry.travels


def riders(parallel: Parallel) -> list[Step]:
    """Its children that go along with a walk or run, having been given no time of their own."""
    if not travels(outlook(parallel).legs):
        return []
    steps = [child for child in parallel.children if isinstance(child, Step) and not outlook(child).legs]
    steps = [step for step in steps if step.inflictor is None]
    return [step for step in steps if not step.seconds and step.start is None and step.end is None]


def outlook(node: Node) -> Outlook:
    if isinstance(node, Branch):
        if node not in _known:
            inner = max((outlook(child).rounds for child in node.children), default=1)
            _known[node] = replace(_of_branch(node), rounds=inner * (node.rounds if isinstance(node, Decorator) else 1))
        return _known[node]
    step = node if isinstance(node, Step) else None
    legs = step if step and step.entry and step.entry.parts.get("legs") == "essential" else None
    needs = demands.of_step(step) if step else {}
    if isinstance(node, Step | Wait) and node.start is not None:
        return Outlook(step, legs, node.start, node.start, needs=needs)
    return Outlook(step, legs, needs=needs)


def _of_branch(branch: Branch) -> Outlook:
    children = [_for_parent(child) for child in branch.children]
    if not children:
        return Outlook()
    legs = _first(child.legs for child in children)
    depth = 1 + max(child.depth for child in children)
    size = 1 + sum(child.size for child in children)
    needs = demands.in_turn(child.needs for child in children)
    if isinstance(branch, Selector | Decorator):
        return Outlook(legs=legs, depth=depth, size=size, needs=needs)
    pins = [child.first_pin for child in children if child.first_pin < math.inf] or [math.inf]
    last_pin = max(child.last_pin for child in children)
    if not isinstance(branch, Parallel):
        return Outlook(children[0].opening, legs, pins[0], last_pin, depth, size, needs)
    is_sure = all(isinstance(child, Wait) or opening(child) for child in branch.children)
    first = _first(child.opening for child in children if child.legs or not legs) if is_sure else None
    joint = {
        who: demands.at_once(outlook(child).needs for child in branch.children if child.inflictor == who)
        for who in dict.fromkeys([None, *(child.inflictor for child in branch.children)])}
    conflict = next((conflict for _, conflict in joint.values() if conflict), "")
    return Outlook(first, legs, min(pins), last_pin, depth, size, joint[None][0], conflict)


def opening(node: Node, inflictor: Ref | None = None) -> Step | None:
    """Its first step, if that is sure to start at once, and on the body of `inflictor`."""
    step = node if isinstance(node, Step) else outlook(node).opening if isinstance(node, Branch) else None
    return None if node.inflictor != inflictor or node.triggers or (step and step.tags) else step


def _for_parent(child: Node) -> Outlook:
    """What another character does asks nothing of this one's body."""
    own = replace(outlook(child), opening=opening(child))
    return own if child.inflictor is None else replace(own, legs=None, needs={})


def _first(steps: Iterable[Step | None]) -> Step | None:
    return next(filter(None, steps), None)
