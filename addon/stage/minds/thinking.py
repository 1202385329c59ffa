"""Joins the cast's minds to the director."""

from collections import defaultdict
from typing import TYPE_CHECKING

from ...mind.decisions import Decisions
from ...mind.minds import Minds
from ...mind.running.decorators import Invert
from ...mind.tags import Tag
from ...mind.tree import Branch, Cast, Node, Selector, Sequence, nodes_of
from ...world.steering import TICK
from ..system import System
from .senses import Senses

if TYPE_CHECKING:
    from ..director import Director


class Thinking(System):
    """It senses after all other systems, whose changes the trees may be waiting for."""

    def __init__(self, director: "Director") -> None:
        self._orders, roles = director.orders, director.stage.roles
        self.minds = Minds(Senses(director), director.feelings, director.actors)
        self.trees: list[Node] = []  # that each runs
        self.commanders: dict[int, list[int]] = defaultdict(list)  # for a row, the others whose trees may give it steps
        self.acting: int | None = None  # the row whose tree is being ticked
        self.expected: set[tuple[str, str]] = set()  # the nodes whose failure a tree provides for
        self._stirs_told = 0
        commanded: dict[Node, set[int]] = {}
        for row, role in enumerate(roles):
            is_run_already = isinstance(role.tree, Cast) and role.tree in commanded
            self.trees.append(Sequence(tree="", name="Root") if is_run_already else role.tree)
            if role.tree not in commanded:
                commanded[role.tree] = self._commanded_by(role.tree)
                self.expected |= {(node.tree, node.key or node.name) for node in _provided_for(role.tree)}
            for other in () if is_run_already else commanded[role.tree] - {row}:
                self.commanders[other].append(row)
            if role.history and role.history.decisions is not None:
                self.minds.decisions[row] = Decisions(role.history.decisions, director.stage.resume_tick)

    def _commanded_by(self, tree: Node) -> set[int]:
        refs = {node.inflictor for node in nodes_of(tree) if node.inflictor is not None}
        if any(isinstance(ref, Tag) for ref in refs):
            return set(range(self.minds.count))
        return {self.minds.world.rows[ref] for ref in refs if isinstance(ref, str)}

    def sense(self, tick: int) -> None:
        for runner in self.minds.sense(tick, tick * TICK):
            self._orders.alarm[runner.owner] = 0.0
        self.settle(tick)  # what was felt before the trees ran is told before what they make of it

    def settle(self, tick: int) -> None:
        stirs = self.minds.feelings.stirs
        for stir in stirs[self._stirs_told:]:
            self.minds.story.tell(stir.row, tick * TICK, stir.text[0].upper() + stir.text[1:], stir.cause)
        self._stirs_told = len(stirs)


def _provided_for(tree: Node) -> set[Node]:
    covered: set[Node] = set()
    for node in nodes_of(tree):  # parents first
        if isinstance(node, Branch) and (node in covered or (isinstance(node, Invert) and node.result != "fail")):
            covered.update(node.children)
        elif isinstance(node, Selector) and node.fall_back:
            covered.update(node.children[:-1])
    return covered
