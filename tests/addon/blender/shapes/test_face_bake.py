"""Feelings on baked characters, measured on evaluated bones and skin."""

import importlib.util
import sys

import bpy
import numpy as np
import pytest
from mathutils.bvhtree import BVHTree
from support import rigs
from support.scenes import add_step, bake, character, each_frame, hips, joints, skin_points
from support.shared import shared

from personae.addon.blender.shapes import output
from personae.addon.body.mannequin.surface import Paint


def points_of(skin, paint, low, high):
    """The vertices of one paint between two heights, on the front of the head."""
    mesh = skin.data
    painted = {index for face in mesh.polygons if face.material_index == paint for index in face.vertices}
    return [index for index in painted if low < mesh.vertices[index].co.z < high and mesh.vertices[index].co.y < -0.06]


def on_head(rig, points):
    """As if the head were at rest."""
    head = rig.pose.bones["head"]
    matrix = np.array(head.bone.matrix_local @ (rig.matrix_world @ head.matrix).inverted())
    return skin_points(rig.children[0])[points] @ matrix[:3, :3].T + matrix[:3, 3]


def walker(preset, x):
    rig = character(preset, (x, 0, 0))
    bpy.ops.personae.set_personality(preset=preset)
    add_step(rig, "walk", seconds=5)
    return rig


def test_cheerful_is_faster_taller_and_smiles_beside_gloomy(scene):
    pair = walker("cheerful", 0), walker("gloomy", 30)
    assert bake(96) == ""
    frames = range(48, 97, 6)
    gone = [np.linalg.norm(np.diff(hips(rig, (48, 96)), axis=0)) for rig in pair]
    assert gone[0] > 1.15 * gone[1]
    heads = [joints(rig, ["head"], frames)[..., 2].mean() for rig in pair]
    assert heads[0] > heads[1] + 0.045
    lips = points_of(pair[0].children[0], Paint.LIPS, 0, 2)
    for rig, way in zip(pair, (1, -1), strict=True):
        x, _, z = on_head(rig, lips).T
        assert way * (z[np.abs(x).argmax()] - z[np.abs(x) < 0.006].mean()) > 0.004


@pytest.mark.parametrize("preset", ["cheerful", "gloomy", "anxious", "irritable"])
def test_slip_bounds(scene, preset):
    spec = importlib.util.spec_from_file_location("motion_check", shared("tools/motion_check.py"))
    check = sys.modules["motion_check"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(check)
    rig = character()
    bpy.ops.personae.set_personality(preset=preset)
    add_step(rig, "walk", seconds=2.5, ending="stop")
    add_step(rig, "turn", angle=2.5)
    bake(120)
    figures = check.any_motion(check.sample(rig, range(1, 120)))
    assert figures["slip_mean_cm_s"] <= 1 and figures["slip_p95_cm_s"] <= 3 and figures["clearance_cm"] >= 1
    assert figures["sink_cm"] <= 1.5 and figures["hover_cm"] <= 1.5


def test_the_eyes_shut_and_the_lips_part_until_the_bake_is_cleared(scene):
    rig = character()
    skin, actions = rig.children[0], set(bpy.data.actions)
    add_step(rig, "talk", seconds=4)
    bake(100)
    bake(100)
    eyes, lips = points_of(skin, Paint.WHITE, 1.6, 1.7), points_of(skin, Paint.LIPS, 0, 2)
    heights = np.array([[np.ptp(on_head(rig, points)[:, 2]) for points in (eyes, lips)] for _ in each_frame()])
    assert heights[:, 0].min() < 0.3 * np.median(heights[:, 0]) and np.ptp(heights[:, 1]) > 0.006
    assert len(skin.data.shape_keys.animation_data.nla_tracks) == 1
    scene.frame_set(int(heights[:, 0].argmin()) + 1)
    bpy.ops.personae.clear_bake()
    assert set(bpy.data.actions) == actions and not any(block.value for block in skin.data.shape_keys.key_blocks[1:])


def test_a_mannequin_without_shape_keys_bakes_and_one_that_shares_its_mesh_says_so(scene):
    plain, sharing, twin = walker("gloomy", 0), walker("cheerful", 30), walker("neutral", 60)
    plain.children[0].shape_key_clear()
    twin.children[0].data = sharing.children[0].data
    (note,) = bake(12).splitlines()
    assert note.startswith("cheerful") and "Make Single User" in note
    assert not any(output.has_shapes(rig.children[0], "face") for rig in (plain, sharing, twin))


def test_a_face_with_only_whole_emotions(scene):
    rig = rigs.import_rig("RobotExpressive.glb")
    bpy.ops.personae.make_character()
    rig.personae.personality.resting.anger = 0.8
    add_step(rig, "idle")
    for key in bpy.data.shape_keys:
        key.animation_data_clear()
    bake(12)
    scene.frame_set(6)
    (key,) = bpy.data.shape_keys
    assert key.key_blocks["Angry"].value > 0.9 and key.key_blocks["Sad"].value == 0


@pytest.mark.parametrize("emotion", ["sadness", "fear", "anger", "disgust"])
def test_hands_stay_out_of_the_body_and_of_each_other(scene, emotion):
    rig = character()
    setattr(rig.personae.personality.resting, emotion, 0.9)
    add_step(rig, "walk")
    bake(72)
    skin = rig.children[0]
    rest = np.array([vertex.co for vertex in skin.data.vertices])
    quads = np.array([face.vertices for face in skin.data.polygons])
    x = rest[quads, 0].mean(axis=1)
    wrist = rig.data.bones["hand.L"].head_local.x
    parts = [quads[chosen].tolist() for chosen in (x > wrist, x < -wrist, np.abs(x) < 0.2)]
    for frame in each_frame(range(1, 73, 6)):
        points = skin_points(skin).tolist()
        left, right, body = (BVHTree.FromPolygons(points, part) for part in parts)
        assert not (left.overlap(body) or right.overlap(body) or left.overlap(right)), frame


def test_a_dog_s_tail_and_head_show_its_feelings(scene):
    dogs = [character(emotion, (30 * number, 0, 0), kind="dog") for number, emotion in enumerate(("happiness", "fear"))]
    for dog in dogs:
        setattr(dog.personae.personality.resting, dog.name, 0.75)
        add_step(dog, "idle")
    bake(24)
    happy, afraid = (joints(dog, ("tail4", "head")) for dog in dogs)
    assert (happy - afraid)[:, 0, 2].min() > 0.2 and (happy - afraid)[:, 1, 2].min() > 0.05
    assert np.ptp(happy[:, 0, 0]) > 3 * np.ptp(afraid[:, 0, 0])
