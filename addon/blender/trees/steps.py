"""The short way to build a tree: add, move and remove steps, with the same nodes that the editor has."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy

from ...errors import Refusal
from ...mind import demands
from ...mind.tree import Step
from ...motion.catalog import Motion
from .. import motions
from ..cast import armature_of, is_character
from ..nodes import layout
from ..nodes.achieve import AchieveNode
from ..nodes.branches import InterruptNode, ParallelNode, RepeatNode, RootNode, SequenceNode
from ..nodes.goal import GoalNode
from ..nodes.leaves import WaitNode
from ..nodes.motion import MotionNode
from ..nodes.play_clip import ClipNode
from ..nodes.wiring import Wire, Wiring
from .grow import Spec, graft
from .outline import choose, listed
from .ownership import check_editable, new_tree
from .pruning import remove_node

WAIT = "wait"  # a step like any other to the animator, though it is no motion
CLIP = "clip"
ACHIEVE = "achieve"
GOAL = "goal"
_NO_MOTIONS = {WAIT: WaitNode, CLIP: ClipNode, ACHIEVE: AchieveNode, GOAL: GoalNode}


def add_step(
    rig: bpy.types.Object, motion: str, target: bpy.types.Object | None = None, together: bool = False,
    partner: bpy.types.Object | None = None,
) -> bpy.types.Node:
    """Append a step to the character's tree, making one if needed. `together` runs it beside the step before."""
    _check_step(motion, target)
    if partner is not None:
        _check_partner(rig, motion, partner)
    tree = editable_tree(rig)
    with _arranging(tree):
        parent = _last_sequence(tree)
        wires = [wire for wire in Wiring(tree).wires(parent) if not (wire.muted or wire.child.mute)]
        if together and wires:
            last = wires[-1]
            parent = last.child if _is_own(last, ParallelNode) else _wrap(last, ParallelNode)
        node = _append(parent, _NO_MOTIONS.get(motion, MotionNode))
        if motion not in _NO_MOTIONS:
            node.motion, node.target, node.partner = motion, target, partner
        elif motion == GOAL:
            node.add_wish("near").target = target
    choose(node)
    return node


def add_branch(rig: bpy.types.Object, spec: Spec, interrupts: bool = False) -> None:
    """Append a branch as a step. One that `interrupts` goes before all else instead, and breaks in on that."""
    tree = editable_tree(rig)
    with _arranging(tree):
        parent = _last_sequence(tree)
        if not interrupts:
            node = graft(parent, spec)
        else:
            if not Wiring(tree).wires(parent):
                graft(parent, {"node": "Repeat", "forever": True, "children": [{"node": "idle"}]})
            wiring = Wiring(tree)
            top = wiring.wires(wiring.roots[0])[0]
            parent = top.child if _is_own(top, InterruptNode) else _wrap(top, InterruptNode)
            node = graft(parent, spec)
            parent.move_socket(len(parent.outputs) - 2, 0)
    choose(node)


def editable_tree(rig: bpy.types.Object) -> bpy.types.NodeTree:
    """The character's, made if need be."""
    tree = rig.personae.tree or new_tree(rig)
    check_editable(tree)
    if len(Wiring(tree).roots) > 1:
        raise Refusal(f'Tree "{tree.name}" has several Roots. Delete or mute all but one')
    return tree


def move_step(node: bpy.types.Node, by: int) -> bool:
    """Swap it with the sibling before (-1) or after (1), if there is one. At a Parallel's edge, that moves whole."""
    tree = node.id_data
    check_editable(tree)
    wiring = Wiring(tree)
    first_use = {row.wire.child: row.wire for row in wiring.outline()}
    wire = first_use.get(node)
    while wire is not None:
        beyond = [other for other in wiring.wires(wire.parent) if (other.index - wire.index) * by > 0]
        if beyond:
            move_child(wire.parent, wire.index, beyond[0 if by > 0 else -1].index)
            return True
        wire = first_use.get(wire.parent) if isinstance(wire.parent, ParallelNode) else None
    return False


def move_child(parent: bpy.types.Node, index: int, to: int) -> None:
    with _arranging(parent.id_data):
        parent.move_socket(index, to)
        parent.update()


def remove_step(node: bpy.types.Node) -> None:
    """The one that takes its place in the list is chosen."""
    tree = node.id_data
    check_editable(tree)
    place = [row.wire.child for row in listed(tree)].index(node)
    with _arranging(tree):
        remove_node(node)
    if rows := listed(tree):
        choose(rows[min(place, len(rows) - 1)].wire.child)


def fits_beside_last(tree: bpy.types.NodeTree, offered: list[Motion]) -> list[Motion]:
    """Those that a step added `together` could be."""
    beside = []
    for row in reversed(listed(tree)):
        node = row.wire.child
        if isinstance(node, MotionNode) and not node.mute:
            beside.append(demands.of_step(Step(tree=tree.name, name=node.name, motion=node.motion, own=node.entry())))
        if not node.mute and not isinstance(row.wire.parent, ParallelNode):
            break
    steps = [Step(tree=tree.name, name=motion.label, motion=motion.name, own=motion) for motion in offered]
    return [motion for motion, step in zip(offered, steps, strict=True)
            if not demands.at_once([*beside, demands.of_step(step)])[1]]


def _check_step(motion: str, target: bpy.types.Object | None) -> None:
    entries = motions.entries()
    if motion not in _NO_MOTIONS and motion not in entries:
        raise Refusal(f'There is no motion "{motion}". Choose one of: {", ".join([*entries, *_NO_MOTIONS])}')
    if target is not None and motion != GOAL and not takes_target(entries.get(motion), target):
        wanted = "a curve" if motion in entries and entries[motion].target == "curve" else "no target"
        raise Refusal(f'"{target.name}" can\'t be the target of {motion}. Give it {wanted}')


def _check_partner(rig: bpy.types.Object, motion: str, partner: bpy.types.Object) -> None:
    if motion in _NO_MOTIONS or not motions.entries()[motion].partner:
        raise Refusal(f'"{partner.name}" can\'t be a partner in {motion}, which takes none. Leave the partner out')
    if not is_character(armature_of(partner)) or armature_of(partner) == rig:
        raise Refusal(f'"{partner.name}" can\'t be the partner of "{rig.name}". Give another character')


def takes_target(motion: Motion | None, target: bpy.types.Object) -> bool:
    need = motion.target if motion else "none"
    return target.type == "CURVE" if need == "curve" else need != "none"


@contextmanager
def _arranging(tree: bpy.types.NodeTree) -> Iterator[None]:
    """Lay the tree out afterwards. If the animator has arranged it, only new nodes are placed."""
    untouched, old = layout.is_untouched(tree), {node.name for node in tree.nodes}
    yield
    if untouched:
        layout.tidy(tree)
        return
    for row in Wiring(tree).outline():
        if row.wire.child.name not in old:
            layout.place_below(row.wire.child, row.wire.parent)


def _last_sequence(tree: bpy.types.NodeTree) -> bpy.types.Node:
    """The node whose children end the tree. Nothing follows an endless Repeat, so there it is that Repeat."""
    wiring = Wiring(tree)
    root = wiring.roots[0] if wiring.roots else tree.nodes.new(RootNode.bl_idname)
    wires = wiring.wires(root)
    if not wires:
        return _append(root, SequenceNode)
    top = wires[0]
    if _is_own(top, InterruptNode) and (wires := wiring.wires(top.child)):
        top = wires[-1]
    if _is_own(top, SequenceNode):
        wires = wiring.wires(top.child)
        return wires[-1].child if wires and _is_endless(wires[-1]) else top.child
    return top.child if _is_endless(top) else _wrap(top, SequenceNode)


def _is_own(wire: Wire, kind: type) -> bool:
    """Whether it leads to a `kind` that runs, and that can take a child without changing another branch."""
    child = wire.child
    return not (wire.muted or child.mute) and isinstance(child, kind) and len(wire.child.inputs[0].links) == 1


def _is_endless(wire: Wire) -> bool:
    return _is_own(wire, RepeatNode) and wire.child.forever


def _append(parent: bpy.types.Node, kind: type[bpy.types.Node]) -> bpy.types.Node:
    tree = parent.id_data
    node = tree.nodes.new(kind.bl_idname)
    tree.links.new(parent.outputs[-1], node.inputs[0])
    return node


def _wrap(wire: Wire, kind: type[bpy.types.Node]) -> bpy.types.Node:
    """Put a new branch between a parent and its child."""
    tree, socket = wire.parent.id_data, wire.parent.outputs[wire.index]
    onward, muted = socket.links[0].to_socket, socket.links[0].is_muted
    branch = tree.nodes.new(kind.bl_idname)
    tree.links.new(socket, branch.inputs[0])
    tree.links.new(branch.outputs[0], onward).is_muted = muted
    return branch
