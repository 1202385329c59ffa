"""Reads a node tree and its subtrees into plain data. The editor's marks and the bake's refusals come from here."""

from collections import Counter

import bpy

from ...errors import Refusal
from ...mind.faults import Draft, assemble
from ...mind.tree import Node, Sequence
from ..nodes.base import BehaviorNode
from ..nodes.branches import SubtreeNode
from ..nodes.lookup import Lookup
from ..nodes.tree import TREE_VERSION, is_behavior_tree
from ..nodes.wiring import Wire, Wiring

NO_ROOT = "The tree has no Root. Add one, and link it to the first node"
SEVERAL_ROOTS = "The tree has several Roots. Delete or mute all but one"
EMPTY = "It has no children. Link a node to it, or mute it"
UNKNOWN = "It is not a node that this Personae knows. Delete it, or update Personae"
NEWER = "It was saved by a newer Personae. Update the add-on"


def read_tree(tree: bpy.types.NodeTree, scene: bpy.types.Scene) -> tuple[Node, dict[str, bpy.types.Object]]:
    """The plain tree and its targets by name. Refuses the first fault that the Root reaches."""
    if not is_behavior_tree(tree):
        raise Refusal(f'"{tree.name}" is not a behavior tree. Choose another in the Steps panel')
    survey = TreeSurvey(tree, scene)
    if survey.refusal:
        raise Refusal(survey.refusal)
    return survey.root.node, survey.targets()


class TreeSurvey:
    """Every node of a tree and of its subtrees, with its faults."""

    def __init__(self, tree: bpy.types.NodeTree, scene: bpy.types.Scene) -> None:
        self.lookup = Lookup(scene)
        self._tree = tree
        self._drafts: dict[bpy.types.Node, Draft] = {}
        self._used: dict[Draft, set[str]] = {}
        self._roots: dict[bpy.types.NodeTree, Draft] = {}
        self._subtrees: list[SubtreeNode] = []
        self.root = self._read_tree(tree)
        for node in self._subtrees:  # grows on the way
            self._drafts[node].children.append(self._roots.get(node.tree) or self._read_tree(node.tree))
        assemble([self.root, *self._drafts.values()])

    @property
    def refusal(self) -> str:
        """Why the tree can't be baked, if it can't."""
        return self.root.first_fault()

    def targets(self) -> dict[str, bpy.types.Object]:
        """Of the nodes that run, by name."""
        names = set().union(*(self._used.get(draft, ()) for draft in self._reached()))
        return {name: self.lookup.targets[name] for name in sorted(names)}

    def faults(self) -> list[tuple[bpy.types.Node, str]]:
        """Of all the nodes that would run, in subtrees too."""
        reached = self._reached()
        return [(node, fault) for node, draft in self._drafts.items() if draft in reached for fault in draft.faults]

    def _reached(self) -> set[Draft]:
        ahead, reached = [self.root], set()
        while ahead:
            if (draft := ahead.pop()) not in reached and not draft.muted:
                reached.add(draft)
                ahead += draft.children
        return reached

    def marks(self) -> dict[str, list[str]]:
        """The faults of the tree's own nodes, by their names. A Subtree shows the first fault inside it."""
        marks = {}
        for node, draft in self._drafts.items():
            if node.id_data != self._tree:
                continue
            if draft.faults:
                marks[node.name] = draft.faults
            elif draft.cause and isinstance(node, SubtreeNode):
                marks[node.name] = [draft.first_fault()]
        return marks

    def _read_tree(self, tree: bpy.types.NodeTree) -> Draft:
        root = self._roots[tree] = self._read_nodes(tree)
        return root

    def _read_nodes(self, tree: bpy.types.NodeTree) -> Draft:
        stand_in = Sequence(tree=tree.name, name="Root")
        if tree.version > TREE_VERSION:
            return Draft(stand_in, faults=[NEWER])
        wiring = Wiring(tree)
        self._drafts.update((node, self._read_node(node)) for node in wiring.nodes)
        is_blank = tree == self._tree and wiring.nodes == wiring.roots  # no steps yet: like having no tree
        orphans = set(wiring.nodes)
        for node in wiring.nodes:
            wires = wiring.wires(node)
            orphans.difference_update(wire.child for wire in wires)
            if isinstance(node, BehaviorNode) and node.takes != "none" and not is_blank:
                self._join(self._drafts[node], wires)
        if len(wiring.roots) > 1:
            for root in wiring.roots:
                self._drafts[root].faults.insert(0, SEVERAL_ROOTS)
        if wiring.roots:
            return self._drafts[wiring.roots[0]]
        for orphan in orphans:
            self._drafts[orphan].faults.insert(0, NO_ROOT)
        return Draft(stand_in, faults=[NO_ROOT])

    def _read_node(self, node: bpy.types.Node) -> Draft:
        tree, name = node.id_data.name, node.label or node.name
        if not isinstance(node, BehaviorNode):
            return Draft(Sequence(tree=tree, name=name), muted=node.mute, faults=[UNKNOWN])
        if isinstance(node, SubtreeNode) and is_behavior_tree(node.tree) and not node.mute:
            self._subtrees.append(node)
        self.lookup.faults, self.lookup.used = [], set()
        draft = Draft(node.read_whole(self.lookup, tree, name), muted=node.mute, faults=self.lookup.faults)
        self._used[draft] = self.lookup.used
        return draft

    def _join(self, draft: Draft, wires: list[Wire]) -> None:
        live = [wire for wire in wires if not wire.muted]
        draft.children = [self._drafts[wire.child] for wire in live]
        if not wires:
            draft.faults.append(EMPTY)
        elif not live:
            draft.muted = True
        for index, count in Counter(wire.index for wire in live if not wire.child.mute).items():
            if count > 1:
                draft.faults.append(f"Its socket {index + 1} leads to {count} nodes. Give each a socket of its own")
