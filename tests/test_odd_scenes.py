"""An odd scene must show what the same shot shows when it is built plainly."""

import math
from functools import cache, partial

import bpy
import numpy as np
import pytest
from support import oddities as odd
from support.maps import as_xml, crossroads
from support.scenes import add_step, bake, character, hips, mark
from support.sizes import box, ops
from support.trees import add, new_tree

import personae
from personae.addon.blender.checks.inputs import changed_since_bake
from personae.addon.blender.checks.problems import find_problems
from personae.addon.blender.events import editing
from personae.addon.blender.read.stage import read_stage
from personae.addon.blender.trees.grow import grow
from personae.addon.progress import finish
from personae.addon.stage.director import Director
from personae.addon.stage.places.system import Places


def new_scene(metre=1):
    personae.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps, scene.unit_settings.scale_length = 30, 1 / metre
    return scene


def errand():
    """Ann takes a cup from a table, and goes after a moving mark."""
    new_scene().frame_end = 121
    box("Floor", (0, 0, -0.1), (20, 20, 0.2))
    box("Table", (0.2, -0.9, 0.4), (0.8, 0.6, 0.8))
    cup, goal, rig = box("Cup", (0.2, -0.7, 0.85), (0.07, 0.07, 0.1)), mark("Goal", 3, 4), character()
    goal.keyframe_insert("location", frame=1)
    goal.location.y = -2
    goal.keyframe_insert("location", frame=121)
    add_step(rig, "pick_up", cup)
    add_step(rig, "walk", goal)
    return rig, cup


@cache
def plain_errand():
    rig, cup = errand()
    bake()
    return odd.seen(rig, [cup], range(5))


@pytest.mark.parametrize(("oddities", "metres"), [
    ((odd.far, odd.centimetres, odd.mirrored, partial(odd.retimed, 86_400, 30)), 0.002),
    ((odd.under_a_mirrored_parent, partial(odd.retimed, 0, 24, 1.001), odd.before_zero), 0.01),  # between frames
    ((partial(odd.retimed, 1, 120), odd.slowed), 0.004),
    ((odd.far, odd.applied), 0.004),
], ids=["far centimetres mirrored late", "parent 23.976 negative", "120 stretched", "far origins"])
def test_a_shot_is_the_same_in_an_odd_scene(oddities, metres):
    plain = plain_errand()
    rig, cup = errand()
    for oddity in oddities:
        oddity()
    shown = bpy.context.scene.frame_current
    notes = bake()
    assert bpy.context.scene.frame_current == shown
    assert ("Origin to Geometry" in notes) if odd.applied in oddities else not notes
    assert np.linalg.norm(plain[-1, -1] - plain[0, -1]) > 0.5
    assert np.abs(odd.seen(rig, [cup], range(5)) - plain).max() < metres


def test_one_frame_is_the_first_of_a_longer_shot():
    plain = plain_errand()
    rig, cup = errand()
    bake(1)
    assert np.abs(odd.seen(rig, [cup], [0]) - plain[0]).max() < 0.001


def test_frames_that_time_stretching_plays_beyond_the_bake_are_named(scene):
    add_step(character(), "nod")
    scene.render.frame_map_old = 200
    assert "frames 2 to 20" in bake(10)


def in_centimetres_and_plainly(shot):
    plain, small = (shot(new_scene(metre), metre) / metre for metre in (1, 100))
    assert np.abs(small - plain).max() < 0.002
    return plain


def test_a_ready_tree_keeps_its_distances_in_centimetres():
    def shot(scene, metre):
        character("Threat", (2.5 * metre, 0, 0))
        rig = character()
        ops.add_ready_tree(name="flee")
        bake(60)
        return hips(rig, [60])

    assert in_centimetres_and_plainly(shot)[0, 0] < -1


def test_a_crowd_and_traffic_on_a_map_in_centimetres(tmp_path):
    def shot(scene, metre):
        ops.import_map(filepath=str(tmp_path / "town.osm"))
        ops.add_traffic(count=1)
        ops.add_crowd(count=1)
        bake(45)
        height = hips(scene.objects["Crowd 001"], [1])[0, 2]  # where it stands is chance
        scene.frame_set(45)
        return np.r_[height, scene.objects["Car"].matrix_world.translation]

    (tmp_path / "town.osm").write_text(as_xml(crossroads()))
    assert 0.7 < in_centimetres_and_plainly(shot)[0] < 1.2


def test_new_nodes_and_rules_start_with_metres_in_centimetres():
    scene = new_scene(100)
    node, event = add(new_tree(), "Condition"), editing.add_event(scene, "Meeting")
    editing.add_row(event, "rules")
    assert (node.distance, node.target_tag.radius, event.rules[0].distance) == pytest.approx((200, 400, 300))


def test_without_a_unit_system_the_unit_scale_is_ignored():
    new_scene(100).unit_settings.system = "NONE"
    rig = character()
    add_step(rig, "walk")
    rig.personae.enter_moving = True
    bake(31)
    assert 1 < -hips(rig, [31])[0, 1] < 1.5


def test_a_doll_kicks_as_far_as_its_size_suggests_and_is_pointed_out(scene):
    ball, rig = box("Ball", (0, -0.8, 0.11), (0.22, 0.22, 0.22)), character()
    add_step(rig, "kick", ball)
    scene.unit_settings.scale_length = 0.01
    assert not bake(72)
    scene.frame_set(72)
    assert 2 < ball.matrix_world.translation.length < 30
    assert [problem.object for problem in finish(find_problems(scene)) if "Unit Scale" in problem.text] == ["Ann"]


@pytest.mark.parametrize("name", ["Ann.glb", "Ann.gltf"])
def test_gltf_is_in_metres(tmp_path, name):
    new_scene(100).frame_end = 2
    rig = character()
    rig.children[0].shape_key_clear()
    height = rig.data.bones["head"].head_local.z / 100
    ops.export(filepath=str(tmp_path / name))
    new_scene()
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / name))
    rig = bpy.data.objects["Ann"]
    assert (rig.matrix_world @ rig.pose.bones["head"].head).z == pytest.approx(height, abs=1e-4)


def marked_as(obj, kind):
    for each in bpy.context.scene.objects:
        each.select_set(each == obj)
    bpy.context.view_layer.objects.active = obj
    ops.mark_prop(kind=kind)
    return obj


def test_a_seat_that_is_mirrored_after_it_was_marked_keeps_its_front(scene):
    seat = box("Chair", (0, 1, 0.22), (0.5, 0.5, 0.44))
    box("Back", (0, 0.23, 0.5), (0.5, 0.05, 0.6)).parent = seat
    marked_as(seat, "SEAT").scale.x = -1
    rig = character()
    add_step(rig, "sit", seat)
    bake(150)
    knees = odd.seen(rig, [], [6])[0, [3, 4]]
    assert hips(rig, [150])[0, 2] < 0.65
    assert (knees[:, 1] < 0.8).all()


def test_a_door_that_is_mirrored_after_it_was_marked_opens_to_the_same_side(scene):
    door = marked_as(box("Door", (0, -1.2, 1.05), (1, 0.04, 2.1)), "DOOR")
    door.personae.prop.hinge, door.personae.prop.handle = (0.5, 0, 0), (-0.43, 0.06, 0)
    door.personae.prop.clockwise, door.scale.x = 0, -1  # it opened only to -y
    rig = character()
    add_step(rig, "open", door)
    bake(120)
    assert odd.seen(rig, [door], [4.9])[0, -1, 1] < -1.5


def test_instanced_people_in_a_mirrored_set_face_the_way_that_they_walk(scene):
    ops.add_crowd(count=3, form="INSTANCED")
    scene.objects["Crowd People"].scale.x = -1
    bake(72)
    frames = []
    for frame in (60, 64):
        scene.frame_set(frame)
        shown = bpy.context.evaluated_depsgraph_get().object_instances
        frames.append(np.array([np.array(each.matrix_world) for each in shown if each.is_instance]))
    way, front = ((frames[1] - frames[0])[:, :2, 3] @ (1, 1j), frames[0][:, :2, 0] @ (1, 1j))
    walking = np.abs(way) > 0.1
    assert walking.any()
    assert np.abs(np.angle(way / front)[walking]).max() < math.radians(30)


def show(scene):
    bpy.context.window_manager.windows[0].scene = scene
    return scene


def second_scene(*shared):
    scene = show(bpy.data.scenes.new("Second"))
    scene.frame_start, scene.frame_end, scene.render.fps = 1001, 1012, 25
    for obj in shared:
        scene.collection.objects.link(obj)
    return scene


def test_scenes_that_share_a_set_leave_each_other_alone():
    plain = plain_errand()
    rig, cup = errand()
    first = bpy.context.scene
    second_scene(cup, bpy.data.objects["Floor"])
    add_step(character("Bob", (5, 5, 0)), "wave")
    with bpy.context.temp_override(scene=first):
        bake()
    bake()
    ops.clear_bake()
    assert not changed_since_bake(show(first))
    assert np.abs(odd.seen(rig, [cup], range(5)) - plain).max() < 1e-5


def test_baking_a_shared_character_says_that_the_other_scene_is_out_of_date(scene):
    rig = character()
    add_step(rig, "wave")
    bake(12)
    second = second_scene(rig, *rig.children)
    assert '"Ann" is in scene "Scene" too' in bake()
    assert (changed_since_bake(scene), changed_since_bake(second)) == ('"Ann"', "")


def test_another_scenes_trees_do_not_turn_names_into_places(scene):
    box("Sidewalk", (0, 0, -0.1), (8, 3, 0.2))
    rig = character()
    add_step(rig, "wave")
    second_scene()
    character("Bob").personae.tree = asking = grow("Go", {"node": "GoTo", "place": "sidewalk"})
    assert Director(finish(read_stage(show(scene))).stage).system(Places) is None
    rig.personae.tree = asking
    assert Director(finish(read_stage(scene)).stage).system(Places) is not None
