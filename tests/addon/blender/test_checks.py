import re

import bpy
import pytest
from support import scenes

from personae.addon.blender.checks.inputs import changed_since_bake


@pytest.fixture
def shot(scene):
    rig, mark = scenes.character(), scenes.mark("Mark", 0, -1)
    scenes.block("Wall", (3, 0, 1), (1, 1, 2))
    node = scenes.add_step(rig, "walk", mark)
    scene.frame_end = 20
    return rig, mark, node


def linked(name, data=None):
    bpy.context.scene.collection.objects.link(obj := bpy.data.objects.new(name, data))
    return obj


def check():
    bpy.ops.personae.check_scene()
    return [(each.stops, each.object) for each in bpy.context.scene.personae.checks.problems]


def test_every_fault_is_listed_and_its_culprit_selected(shot):
    rig, mark, node = shot
    assert check() == []
    other = scenes.character("Bob", at=(2, 2, 0))
    assert check() == [(False, "Bob")]
    scenes.add_step(other, "wave")
    scenes.add_step(rig, "nod")
    other.scale.x = 3
    bpy.data.objects.remove(mark)
    bpy.context.view_layer.objects.active = other
    assert check() == [(True, "Bob"), (True, "Ann")]
    bpy.ops.personae.select_culprit(index=1)
    assert (bpy.context.selected_objects, rig.personae.tree.nodes.active) == ([rig], node)
    assert not bpy.data.actions


def test_what_would_go_wrong_in_the_bake_is_listed(shot, scene):
    *_, node = shot
    node.speed = 30
    assert check() == [(False, "Ann")]
    assert "top speed" in scene.personae.checks.problems[0].text


def test_faults_of_every_feature_are_listed_at_once(shot, scene):
    rig, mark, _ = shot
    inner = bpy.data.node_groups.new("Inner", "PersonaeTree")
    inner.links.new(inner.nodes.new("PersonaeRoot").outputs[0], inner.nodes.new("PersonaeSay").inputs[0])
    nodes = rig.personae.tree.nodes
    scenes.add_step(rig, "follow_curve", linked("Rail", bpy.data.curves.new("Rail", "CURVE")))
    rig.personae.tree.links.new(nodes["Sequence"].outputs[-1], nodes.new("PersonaeSubtree").inputs[0])
    nodes["Subtree"].tree = inner
    achieve = scenes.add_step(rig, "achieve", words="has", subject=linked("Cake"))
    fact = scene.personae.events.facts.add()
    fact.words, fact.object = "has", achieve.subject
    bpy.data.objects.remove(achieve.subject)
    linked("Lift").personae.smart.kind = "LIFT"
    nodes.new("PersonaeAsk")  # faulty too, but it never runs
    rig.personae.gaits.walk.action = bpy.data.actions.new("Empty")
    for name in ("Tea", "Coffee"):
        event = scene.personae.events.all.add()
        event.name, event.start = name, "reflex"
    crowd = linked("Crowd")
    crowd.personae.crowd.version, crowd.personae.learning.model = 1, scenes.character("Bob", at=(2, 2, 0))
    for frame in (3, 7):
        crowd.personae.crowd.orders.add().frame = frame
    bpy.data.objects["Wall"].personae.place.whole.kind = "lava"
    scenes.block("Bell", (0, 5, 0), (1, 1, 1)).personae.place.lure.kind = "CLIP"
    mark.personae.smart.kind, mark.personae.smart.version = "SIGNAL", 99
    check()
    found = [(each.object, each.tree, each.node) for each in scene.personae.checks.problems if each.stops]
    assert sorted(found) == sorted([("Ann", "Inner", "Say"), ("Ann", "Ann Behavior", achieve.name), *(
        (name, "", "") for name in ("Ann", "", "", "", "Rail", *["Crowd"] * 3, "Wall", "Bell", "Mark", "Lift"))])
    bpy.ops.personae.select_culprit(index=[each.event for each in scene.personae.checks.problems].index("Coffee"))
    assert scene.personae.events.chosen == 1
    bpy.data.objects["Wall"].personae.place.whole.kind = "park"
    bpy.data.objects.remove(bpy.data.objects["Bell"])
    crowd.personae.crowd.goals = "park, beach, moon"
    assert check().count((True, "Crowd")) == 5


def test_a_rehearsal_warns_of_what_the_bake_does_and_changes_nothing(shot, scene):
    rig, mark, node = shot
    node.speed = 30
    rig.pose.bones["hips"].constraints.new("COPY_LOCATION").target = mark
    cup = scenes.block("Cup", (2.2, 1.6, 1), (0.08, 0.08, 0.1))
    cup.constraints.new("LIMIT_SCALE")
    scenes.add_step(bob := scenes.character("Bob", at=(2, 2, 0)), "pick_up", cup)
    bob.pose.bones["head"].constraints.new("LIMIT_SCALE")  # which does no harm
    bob.pose.bones["thigh.L"].keyframe_insert("rotation_quaternion", frame=1)
    scene.frame_end, own = 50, bob.animation_data.action
    assert sorted(check()) == [(False, "Ann"), (False, "Ann"), (False, "Cup")]
    assert scene.personae.checks.problems[0].node == node.name
    assert (bob.animation_data.action, list(bpy.data.actions)) == (own, [own])
    assert all(bone.matrix_basis.is_identity for bone in (*rig.pose.bones, *bob.pose.bones))
    foreseen = {re.sub(r"[\d.]+ units", "", each.text) for each in scene.personae.checks.problems}
    notes = re.sub(r"[\d.]+ units", "", scenes.bake()).splitlines()
    assert {note for note in notes if "took the place of" not in note} == foreseen


def test_a_check_leaves_alone_the_bones_that_only_a_displaced_action_keys(shot, scene):
    rig, *_ = shot
    bpy.ops.object.mode_set(mode="EDIT")
    rig.data.edit_bones.new("hat").tail.z = 1
    bpy.ops.object.mode_set(mode="OBJECT")
    hat = rig.pose.bones["hat"]
    for frame in (1, 9):
        hat.location.x = frame
        hat.keyframe_insert("location", frame=frame)
    scenes.bake(9)
    scene.frame_set(9)
    hat.location.x = 5
    check()
    assert hat.location.x == 5


def test_a_bake_is_out_of_date_after_what_it_read_changes_and_not_otherwise(shot, scene):
    rig, mark, node = shot
    wall, lamp = bpy.data.objects["Wall"], scenes.mark("Lamp", 0, 0)
    rig.personae.personality.override.fear = 0.5
    rig.keyframe_insert("personae.personality.override.fear", frame=1)
    rig.personae.personality.override.fear = 0.1
    rig.keyframe_insert("personae.personality.override.fear", frame=20)
    node.speed, scene.personae.seed = 1, 1
    bevel, spin = wall.modifiers.new("Bevel", "BEVEL"), mark.constraints.new("LIMIT_LOCATION")
    mark.driver_add("location", 2).driver.expression = "frame / 1000"
    bush = scenes.block("Bush", (5, 5, 0), (1, 1, 1))
    bush.personae.place.is_dressing = True
    shaper = wall.modifiers.new("Shaper", "NODES").node_group = bpy.data.node_groups.new("Shaper", "GeometryNodeTree")
    shaper.interface.new_socket("Height", socket_type="NodeSocketFloat")
    number = shaper.nodes.new("ShaderNodeMath").inputs[0]
    scenes.bake()
    scene.frame_set(12)
    lamp.location.x, node.unfolded, node.location.x, bush.location.x, bevel.show_expanded = 4, True, 99, 9, False
    rig.hide_set(True)
    rig.personae.tree.nodes.new("PersonaeWait")
    scene.timeline_markers.new("Note", frame=3)
    rig.animation_data.nla_tracks.new().strips.new("Bake", 1, rig.animation_data.action)
    rig.animation_data.action = None
    rig.pose.bones["hand.L"].keyframe_insert("rotation_quaternion")
    assert changed_since_bake(scene) == ""
    for owner, name, value, culprit in (
        (mark.location, "x", 1, '"Mark"'), (rig.location, "x", 1, '"Ann"'), (node, "speed", 2, '"Ann Behavior"'),
        (wall.data.vertices[3].co, "z", 5, '"Wall"'), (scene.personae, "seed", 2, "the frame range, the seed"),
        (bevel, "segments", 3, '"Wall"'), (spin, "use_min_x", True, '"Mark"'), (wall, "hide_render", True, '"Wall"'),
        (mark.animation_data.drivers[0].driver, "expression", "1", '"Mark"'), (number, "default_value", 2, '"Shaper"'),
        (wall.delta_location, "z", 1, '"Wall"'), (bush.personae.place, "is_dressing", False, '"Bush"'),
        (node, "distance", 1, '"Ann Behavior"'), (node, "mute", True, '"Ann Behavior"'),
        (rig.personae.muscles, "with_bake", True, '"Ann"'),
    ):
        before = getattr(owner, name)
        setattr(owner, name, value)
        assert changed_since_bake(scene).startswith(culprit)
        setattr(owner, name, before)
        assert changed_since_bake(scene) == ""
    bpy.context.view_layer.objects.active = rig
    bpy.ops.personae.set_personality(preset="gloomy")
    assert changed_since_bake(scene) == '"Ann"'
    bpy.ops.personae.clear_bake()
    assert changed_since_bake(scene) == ""


def test_a_change_to_a_locked_character_counts_once_it_is_unlocked(shot, scene):
    rig, mark, _ = shot
    scenes.add_step(scenes.character("Bob", at=(2, 2, 0)), "nod")
    scenes.bake(5)
    rig.personae.locked, mark.location.x = True, 1
    assert changed_since_bake(scene) == ""
    scenes.bake()
    rig.personae.locked = False
    assert changed_since_bake(scene) == '"Mark"'
    bpy.ops.personae.bake_motion(motion="wave")
    assert changed_since_bake(scene) == '"Mark"'


def test_a_crowds_own_tracks_leave_its_bake_up_to_date(scene):
    scene.frame_end = 10
    bpy.ops.personae.add_crowd(count=3, form="INSTANCED")
    crowd = bpy.context.object
    scenes.bake()
    scene.frame_set(5)
    assert changed_since_bake(scene) == ""
    crowd.personae.learning.model = scenes.mark("Model", 0, 0)
    assert changed_since_bake(scene) .startswith('"Crowd"')
