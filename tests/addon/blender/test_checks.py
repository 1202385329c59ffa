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


def test_a_bake_is_out_of_date_after_what_it_read_changes_and_not_otherwise(shot, scene):
    rig, mark, node = shot
    wall, lamp = bpy.data.objects["Wall"], scenes.mark("Lamp", 0, 0)
    rig.personae.personality.override.fear = 0.5
    rig.keyframe_insert("personae.personality.override.fear", frame=1)
    rig.personae.personality.override.fear = 0.1
    rig.keyframe_insert("personae.personality.override.fear", frame=20)
    node.speed, scene.personae.seed = 1, 1
    scenes.bake()
    scene.frame_set(12)
    lamp.location.x, node.unfolded, node.location.x = 4, True, 99
    assert changed_since_bake(scene) == ""
    for owner, name, value, culprit in (
        (mark.location, "x", 1, '"Mark"'), (rig.location, "x", 1, '"Ann"'), (node, "speed", 2, '"Ann Behavior"'),
        (wall.data.vertices[3].co, "z", 5, '"Wall"'), (scene.personae, "seed", 2, "the frame range, the seed"),
    ):
        before = getattr(owner, name)
        setattr(owner, name, value)
        assert changed_since_bake(scene).startswith(culprit)
        setattr(owner, name, before)
        assert changed_since_bake(scene) == ""
    bpy.ops.personae.set_personality(preset="gloomy")
    assert changed_since_bake(scene) == '"Ann"'
    bpy.ops.personae.clear_bake()
    assert changed_since_bake(scene) == ""


def test_a_crowds_own_tracks_leave_its_bake_up_to_date(scene):
    scene.frame_end = 10
    bpy.ops.personae.add_crowd(count=3, form="INSTANCED")
    crowd = bpy.context.object
    scenes.bake()
    scene.frame_set(5)
    assert changed_since_bake(scene) == ""
    crowd.personae.crowd.orders.add()
    assert changed_since_bake(scene) == '"Crowd"'
