"""Finds all that would stop a bake, and if nothing would, rehearses it for its warnings. No keys are written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from bpy.types import Object, Scene

from ...errors import Refusal
from ...stage.director import Director
from ..cast import cast
from ..nodes.tree import is_behavior_tree
from ..output import output
from ..progress import Work, portion
from ..read.stage import read_stage
from ..read.tree import Survey
from ..rigs.rigs import read_fit


@dataclass(frozen=True)
class Problem:
    text: str
    stops: bool
    object: str = ""
    tree: str = ""
    node: str = ""


def find_problems(scene: Scene) -> Work[list[Problem]]:
    rigs = [rig for rig in cast(scene) if not rig.personae.locked]
    owners = {rig.personae.tree: rig for rig in reversed(rigs) if is_behavior_tree(rig.personae.tree)}
    problems = [problem for rig in rigs for problem in _of_rig(rig)]
    problems += [problem for rig in reversed(owners.values()) for problem in _of_tree(rig, scene)]
    if problems:
        return problems
    try:
        reading = yield from portion(read_stage(scene), 0, 0.4)
        director = Director(reading.stage)
        yield from portion(director.run(), 0.4, 1)
    except Refusal as refusal:
        return [Problem(str(refusal), True, _named_in(str(refusal), scene))]
    problems = [Problem(warning, False, actor.role.name) for actor in director.actors
                for warning in director.warnings[actor.row]]
    return problems + [Problem(f'"{rig.name}" has no steps, and will not move', False, rig.name_full)
                       for rig in rigs if rig not in reading.rigs and not rig.animation_data]


def _of_rig(rig: Object) -> Iterator[Problem]:
    try:
        output.check_writable(rig)
        read_fit(rig)
    except Refusal as refusal:
        yield Problem(str(refusal), True, rig.name_full)


def _of_tree(rig: Object, scene: Scene) -> list[Problem]:
    tree = rig.personae.tree
    survey = Survey(tree, scene)
    if not survey.refusal:
        return []
    marked = [Problem(f'"{tree.nodes[node].label or node}" in "{tree.name}": {fault}', True, rig.name_full,
                      tree.name_full, node) for node, faults in survey.marks().items() for fault in faults]
    return marked or [Problem(survey.refusal, True, rig.name_full, tree.name_full)]


def _named_in(message: str, scene: Scene) -> str:
    """A refusal names its object first: in quotes, or as its opening word."""
    found = [(match.start(), -len(obj.name), obj.name_full) for obj in scene.objects if obj.name in message
             and (match := re.search(f'"{re.escape(obj.name)}"|^{re.escape(obj.name)}[ :]', message))]
    return min(found)[2] if found else ""
