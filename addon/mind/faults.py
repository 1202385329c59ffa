"""Joins drafts of nodes into a tree, and finds what is wrong with it. Each node is visited once, however shared."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from .outlook import outlook
from .tree import Branch, Node, Step, Wait

MAX_DEPTH = 100  # levels of nodes, through subtrees
MAX_SIZE = 10_000  # nodes, counting a shared node or subtree once for each use
MAX_ROUNDS = 100_000  # of For Each within For Each

LOOP = "It is part of a loop. Remove the link or Subtree that leads back, and use Repeat to go round"


@dataclass(eq=False)
class Draft:
    """A node as it was drawn. Unlike a Node, it can be part of a loop."""

    node: Node  # without children until `assemble` has run
    children: list["Draft"] = field(default_factory=list)
    muted: bool = False  # `assemble` also mutes a branch that has only muted children
    faults: list[str] = field(default_factory=list)
    cause: "Draft | None" = None  # the first node with a fault that it reaches, which may be itself

    def first_fault(self) -> str:
        """The fault that keeps this node from running, and where it is."""
        cause = self.cause
        return f'"{cause.node.name}" in tree "{cause.node.tree}": {cause.faults[0]}' if cause else ""


def assemble(drafts: Iterable[Draft]) -> None:
    """Give each draft's node its children, and add the faults found. Children are finished before their parents."""
    done: set[Draft] = set()
    for top in drafts:
        path: dict[Draft, Iterator[Draft]] = {} if top in done else {top: iter(top.children)}
        while path:
            draft = next(reversed(path))
            child = None if draft.muted else next(path[draft], None)
            if child is None:
                _finish(draft, done)
                done.add(draft)
                del path[draft]
            elif child in path:
                _mark_loop(reversed(path), child)
            elif child not in done:
                path[child] = iter(child.children)


def _mark_loop(way_back: Iterable[Draft], start: Draft) -> None:
    for draft in way_back:
        if LOOP not in draft.faults:
            draft.faults.append(LOOP)
        if draft is start:
            return


def _finish(draft: Draft, done: set[Draft]) -> None:
    if draft.children and not draft.faults and all(child.muted for child in draft.children):
        draft.muted = True
    if draft.muted:
        draft.faults.clear()
        return
    children = [child for child in draft.children if child in done and not child.muted]
    if isinstance(draft.node, Branch):
        draft.node = replace(draft.node, children=tuple(child.node for child in children))
        draft.faults += _branch_faults(draft.node)
    elif isinstance(draft.node, Step | Wait):
        draft.faults += _step_faults(draft.node)
    draft.cause = draft if draft.faults else next((child.cause for child in children if child.cause), None)


def _step_faults(step: Step | Wait) -> Iterator[str]:
    if isinstance(step, Step) and step.entry is None:
        yield f'There is no motion "{step.motion}". Choose another, or update Personae'
    if any(isinstance(value, float) and not math.isfinite(value) for value in vars(step).values()):
        yield "One of its settings is not a number. Type it again"
    if step.start is not None and step.end is not None and step.end < step.start:
        yield "Its end is pinned before its start. Move one of the pins"


def _branch_faults(branch: Branch) -> Iterator[str]:
    whole, parts = outlook(branch), [outlook(child) for child in branch.children]
    # Only the node that crosses a limit is marked, not all those above it.
    if whole.depth == MAX_DEPTH + 1:
        yield f"It has more than {MAX_DEPTH} levels of nodes. Flatten the tree"
    if whole.size > MAX_SIZE >= max((part.size for part in parts), default=0):
        yield f"It has more than {MAX_SIZE:,} nodes, counting each use of a shared one. Use fewer, or use Repeat"
    if whole.rounds > MAX_ROUNDS >= max((part.rounds for part in parts), default=0):
        yield f"With the For Each nodes in it, it has more than {MAX_ROUNDS:,} rounds. Use smaller collections"
    if whole.conflict:
        yield whole.conflict
