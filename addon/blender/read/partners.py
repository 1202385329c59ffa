"""What two-person steps bring onto the stage besides their targets: characters without a tree, and ledges."""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
from bpy.types import Object, Scene
from mathutils import Vector

from ...mind.tags import CHOOSING, Tag
from ...mind.tree import Node, Sequence, nodes_of
from ...motion.assemblies.assembly import Library
from ...stage.partners.choice import SCRIPTS, two_person_steps
from ..cast import armature_of, cast
from ..units import metres_per_unit

NO_STEPS = Sequence(tree="", name="Root")
THINNEST_LEDGE = 0.15  # metres
LEDGES_TRIED = 4


def invited(scene: Scene, trees: dict[Object, Node], library: Library) -> list[Object]:
    """Those that a step names, and for a step that names no character, the one who stands nearest."""
    characters = {rig.name_full: rig for rig in cast(scene)}
    steps = {tree: two_person_steps(tree, library, (*SCRIPTS, "throw")) for tree in set(trees.values())}
    asked = {characters[name] for tree in steps for name in _inflictors(tree, characters) if name in characters}
    for rig, tree in trees.items():
        for step in steps[tree]:
            assembly = library[step.motion]
            is_throw = assembly.script == "throw"
            if (name := (step.destination if is_throw else None) or step.partner or step.target) in characters:
                asked.add(characters[name])
            elif not is_throw and step.partner is None and (step.target is None or assembly.partner):
                others = [other for other in characters.values() if other != rig and not other.personae.locked]
                asked.update(sorted(others, key=lambda other: _distance(rig, other))[:1])
    return [rig for rig in characters.values() if rig in asked and not rig.personae.tree and not rig.personae.locked]


def _inflictors(tree: Node, characters: Iterable[str]) -> Iterator[str]:
    for who in {node.inflictor for node in nodes_of(tree)}:
        if isinstance(who, str):
            yield who
        elif isinstance(who, Tag) and who.kind in CHOOSING:
            yield from characters if who.among == "people" else who.members


def unnamed_ledges(scene: Scene, trees: dict[Object, Node], library: Library) -> dict[str, Object]:
    """For each Help Climb step that names no ledge, the meshes near its two characters that could be one."""
    characters = {rig.name_full: rig for rig in cast(scene)}
    people = {
        each for rig, tree in trees.items() for step in two_person_steps(tree, library, ("help_climb",))
        if step.target is None or step.target in characters
        for each in (rig, characters.get(step.partner or step.target or "", rig))}
    blocks = [obj for obj in scene.objects if people and obj.type == "MESH" and not obj.hide_render
              and armature_of(obj) is None and min(obj.dimensions) * metres_per_unit(scene) > THINNEST_LEDGE]
    return {obj.name_full: obj for rig in people for obj in sorted(blocks, key=partial(_gap, rig))[:LEDGES_TRIED]}


def _gap(rig: Object, block: Object) -> float:
    """To the box round it."""
    corners = np.array([block.matrix_world @ Vector(corner) for corner in block.bound_box])
    place = np.array(rig.matrix_world.translation)
    return float(np.linalg.norm(place - np.clip(place, corners.min(axis=0), corners.max(axis=0))))


def _distance(one: Object, other: Object) -> float:
    return (one.matrix_world.translation - other.matrix_world.translation).length
