"""Characters without a tree that others ask to act with them."""

from bpy.types import Object, Scene

from ..mind.tree import Node, Sequence
from ..motion.assembly import Library
from ..stage.partner_choice import two_person_steps
from .cast import cast

NO_STEPS = Sequence(tree="", name="Root")


def invited(scene: Scene, trees: dict[Object, Node], library: Library) -> list[Object]:
    """Those that a step names, and for a step that names no character, the one who stands nearest."""
    characters = {rig.name_full: rig for rig in cast(scene)}
    steps = {tree: two_person_steps(tree, library) for tree in set(trees.values())}
    asked: set[Object] = set()
    for rig, tree in trees.items():
        for step in steps[tree]:
            if (name := step.partner or step.target) in characters:
                asked.add(characters[name])
            elif step.partner is None and (step.target is None or library[step.motion].partner):
                others = [other for other in characters.values() if other != rig and not other.personae.locked]
                asked.update(sorted(others, key=lambda other: _distance(rig, other))[:1])
    return [rig for rig in characters.values() if rig in asked and not rig.personae.tree and not rig.personae.locked]


def _distance(one: Object, other: Object) -> float:
    return (one.matrix_world.translation - other.matrix_world.translation).length
