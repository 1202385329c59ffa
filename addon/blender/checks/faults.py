"""What would stop a bake, asked of each thing by itself so that one fault hides no other."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np
from bpy.types import NodeTree, Object, Scene

from ...errors import Refusal
from ...mind.learning.goal import Goal
from ...mind.tree import nodes_of
from ..cast import cast
from ..clips.read import GAITS, check_may_play, gait_fault
from ..clips.sources import source_fault
from ..crowds import members
from ..crowds.addition import order_fault
from ..events import editing as event_editing
from ..events import read as events
from ..feelings.personality import temperament_of
from ..limits import check_cast
from ..nodes.tree import is_behavior_tree
from ..objects import view_layer
from ..output import bakes
from ..places import tags
from ..places.hierarchy import Hierarchy
from ..places.read import read_walkable
from ..props import marks as props
from ..read import stage
from ..read.targets import centre_line
from ..read.tree import TreeSurvey, read_tree
from ..rigs.fitting import read_fit
from ..rigs.tied import why_tied
from ..transit import marks as transit
from ..transit.read import shapeless
from ..units import metres_per_unit
from ..wording import comma_list
from .problem import Problem, from_message, refused

LIKELY_LEGS = 0.04, 15  # metres. Beyond these, centimetres have probably been taken for metres, or the other way round


def find_faults(scene: Scene) -> Iterator[Problem]:
    acting = stage.to_bake(scene)
    if reason := "" if stage.has_extras(scene) else stage.why_nothing_to_bake(scene):
        yield Problem(reason, True)
    yield from refused(None, check_cast, scene, len(acting))
    for rig in cast(scene):
        if not rig.personae.locked:  # without steps, it is only baked if a step or an event calls on it
            yield from (replace(problem, stops=bool(rig.personae.tree)) for problem in _of_rig(rig))
            doubts = why_tied(rig), _why_oddly_sized(rig, scene)
            yield from (Problem(reason, False, rig.name_full) for reason in doubts if reason)
    casts: dict[NodeTree, list[Object]] = {}
    for rig in acting:
        casts.setdefault(rig.personae.tree, []).append(rig)
    for tree, rigs in casts.items():
        yield from _of_tree(tree, rigs, scene)
    yield from _of_events(scene)
    yield from _of_crowds(scene, acting)
    yield from _of_set(scene)


def _of_rig(rig: Object) -> Iterator[Problem]:
    for attempt in (bakes.check_writable, read_fit, temperament_of):
        yield from refused(rig, attempt, rig)
    yield from (Problem(fault, True, rig.name_full) for gait in GAITS if (fault := gait_fault(rig, gait)))


def _why_oddly_sized(rig: Object, scene: Scene) -> str:
    try:
        leg = read_fit(rig).body.leg_length * metres_per_unit(scene)
    except Refusal:  # that is a fault of its own
        return ""
    return "" if LIKELY_LEGS[0] < leg < LIKELY_LEGS[1] else (
        f'"{rig.name}" has legs of {leg:.3g} m, so crowds, traffic and maps will not be of its size. Scale it and its '
        "set, or correct the Unit Scale under Scene > Units")


def _of_tree(tree: NodeTree, rigs: list[Object], scene: Scene) -> Iterator[Problem]:
    rig = rigs[0]
    if not is_behavior_tree(tree):
        yield from refused(rig, read_tree, tree, scene)
        return
    survey = TreeSurvey(tree, scene)
    for node, fault in survey.faults():
        text = f'"{node.label or node.name}" in "{node.id_data.name}": {fault}'
        yield Problem(text, True, rig.name_full, node.id_data.name_full, node.name)
    if survey.refusal and not survey.faults():
        yield Problem(survey.refusal, True, rig.name_full, tree.name_full)
    for curve in (obj for obj in survey.targets().values() if obj.type == "CURVE"):
        yield from refused(curve, centre_line, curve, np.array(curve.matrix_world))
    if survey.refusal:
        return
    for each in rigs:
        yield from refused(each, check_may_play, each, survey.root.node)
    for goal in nodes_of(survey.root.node):
        if isinstance(goal, Goal) and goal.brain and (misfit := goal.brain.misfit(goal)):
            yield from_message(f'"{goal.name}" in "{goal.tree}": {misfit}. Teach it again, or press Forget', True,
                               scene, rig.name_full)


def _of_events(scene: Scene) -> Iterator[Problem]:
    if unknown := list(refused(None, event_editing.check_version, scene)):
        yield from unknown
        return
    for event in (each for each in scene.personae.events.all[:events.MOST_EVENTS] if each.use):
        for text, stops in events.remarks(scene, event):
            yield Problem(f'Event "{event.name}": {text}', stops, event=event.name)
    yield from (Problem(fault, True) for fault in events.starting_faults(scene))


def _of_crowds(scene: Scene, acting: list[Object]) -> Iterator[Problem]:
    crowds = members.crowds(scene)
    yield from refused(None, members.check_size, scene, sum(members.instanced_count(scene, each) for each in crowds))
    for crowd in crowds:
        yield from refused(crowd, members.check_version, crowd)
    for crowd in members.unlocked(scene):
        yield from (Problem(fault, True, crowd.name_full) for order in crowd.personae.crowd.orders
                    if (fault := order_fault(scene, crowd, order)))
        yield from _of_goals(crowd, scene)
        model = crowd.personae.learning.model
        if model and not (model in acting and _may_act_goal(model.personae.tree, scene)):
            yield Problem(f'"{crowd.name}" thinks like "{model.name}", who acts no Goal in this scene. Give that '
                          "character one and turn off its Lock, or clear Thinks Like", True, crowd.name_full)


def _of_goals(crowd: Object, scene: Scene) -> Iterator[Problem]:
    settings = crowd.personae.crowd
    words = [*comma_list(settings.goals), *(
        order.place.strip() for order in settings.orders
        if order.kind == "GO" and order.target is None and order.place.strip() and order.frame <= scene.frame_end)]
    with suppress(Refusal):  # the set's own faults are listed by themselves
        walkable = read_walkable(scene, view_layer(scene).depsgraph) if words else None
        for word in (word for word in words if walkable and not walkable.named(word)):
            yield Problem(f'The crowd "{crowd.name}" is to go to "{word}", and no place has that name, type or label. '
                          "Tag one in the Places panel", True, crowd.name_full)


def _may_act_goal(tree: NodeTree, scene: Scene) -> bool:
    try:
        return any(isinstance(node, Goal) for node in nodes_of(read_tree(tree, scene)[0]))
    except Refusal:  # which is listed by itself
        return True


def _of_set(scene: Scene) -> Iterator[Problem]:
    unusable = list(refused(None, tags.types_of, scene))
    yield from unusable
    places = None if unusable else Hierarchy(scene)
    for obj in scene.objects:
        own = obj.personae
        yield from refused(obj, props.check_version, obj) if own.prop.is_marked else ()
        yield from refused(obj, transit.check_version, obj) if own.smart.kind != "NONE" else ()
        yield from refused(obj, _check_shape, obj) if own.smart.kind not in ("NONE", "SIGNAL", "LAMP", "PART") else ()
        yield from refused(obj, tags.check_version, obj)
        for tag in (own.place.whole, *own.place.faces) if obj.type == "MESH" else ():
            if places and tag.kind and (not tag.mark or tag.mark in tags.marks_of(obj.data)):
                yield from refused(obj, places.add_tag, obj, tag, np.eye(4), None)
        if own.place.lure.kind == "CLIP" and (fault := source_fault(own.place.lure.action, own.place.lure.source)):
            yield Problem(f'The lure "{obj.name}": {fault}', True, obj.name_full)


def _check_shape(smart: Object) -> None:
    if not any(each.visible_get() and (each.type != "EMPTY" or each.instance_collection)
               for each in (smart, *smart.children_recursive)):
        raise shapeless(smart)
