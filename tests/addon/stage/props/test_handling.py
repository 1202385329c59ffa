"""Picking up, carrying, using and putting down, measured on the baked skin and props."""

import bpy
import numpy as np
import pytest
from mathutils import Vector
from support import rigs
from support.framing import sizes
from support.handling import film, outside
from support.scenes import add_step, bake, block, character, each_frame, hips, joints, mark

BOTTLE, BOX, PHONE, BUN = (0.06, 0.06, 0.2), (0.36, 0.26, 0.24), (0.07, 0.14, 0.01), (0.06, 0.06, 0.07)
GRIP = 0.02
BRUSH = 0.015  # skin may give this much


def standing(name, x, y, on, size):
    return block(name, (x, y, on + size[2] / 2), size)


def check_held(shot, *hands):
    assert shot.moving.sum() > 20
    for hand in hands:
        assert shot.to_prop(shot.part(f"hand.{hand}", f"thumb1.{hand}"))[shot.moving].max() < GRIP
    # At 24 frames a second, a jump of 3 cm shows as twice that here.
    assert np.linalg.norm(np.diff(shot.centres, 2, axis=0), axis=1).max() < 0.06


def check_clear(shot, table):
    assert outside(shot.skin - table.location, np.array(table.dimensions) / 2).min() > -BRUSH
    assert shot.skin[..., 2].min() > -BRUSH
    assert shot.to_prop(shot.part("hips", "spine", "chest", "upper_chest", "thigh", "shin")).min() > -BRUSH


def check_feet(shot):
    for foot in (shot.part(f"foot.{side}", f"toe.{side}") for side in "LR"):
        sole = foot[:, foot[0, :, 2] < 0.003]
        down = sole[..., 2].min(axis=1) < 0.008
        slip = np.linalg.norm(np.diff(sole, axis=0), axis=2).min(axis=1)[1:-1] * 24
        slip = slip[down[:-3] & down[1:-2] & down[2:-1] & down[3:]]
        assert slip.mean() < 0.01
        assert np.percentile(slip, 95) < 0.03


@pytest.mark.parametrize(("height", "size", "hands"), [(2.1, BOTTLE, "R"), (1.2, BOX, "LR"), (1.75, PHONE, "R")])
def test_a_thing_goes_from_the_floor_onto_a_table(scene, height, size, hands):
    rig, thing = character(height=height), standing("Thing", 0.1, -0.8, 0, size)
    table = standing("Table", 1.3, -0.6, 0, (0.7, 1, 0.7))
    add_step(rig, "pick_up", thing)
    add_step(rig, "put_down", table)
    assert not bake(200)
    shot = film(rig, thing)
    check_held(shot, *hands)
    check_clear(shot, table)
    check_feet(shot)
    assert shot.centres[-1, 2] == pytest.approx(0.7 + size[2] / 2, abs=1e-3)
    assert shot.matrices[-1, 2, 2] == pytest.approx(1, abs=1e-4)
    assert (np.abs(shot.centres[-1, :2] - (1.3, -0.6)) < (0.35, 0.5)).all()


@pytest.mark.parametrize("size", [BOTTLE, (0.23, 0.23, 0.14)])
def test_a_thing_comes_off_a_high_shelf_without_tipping(scene, size):
    rig, thing = character(), standing("Thing", -0.1, -0.52, 1.6, size)
    block("Shelf", (0, -0.6, 1.58), (0.9, 0.4, 0.04))
    add_step(rig, "pick_up", thing)
    assert not bake(90)
    bpy.data.objects.remove(rig.children[0])
    matrices = np.array([thing.matrix_world.normalized() for _ in each_frame()])
    assert matrices[-1, 2, 3] < 1.5 and matrices[:, 2, 2].min() > np.cos(np.radians(6))


@pytest.mark.parametrize(("motion", "size", "height"), [
    ("drink", BOTTLE, 1.2), ("eat", BUN, 2.1), ("phone", PHONE, 1.75)])
def test_a_thing_is_fetched_and_meets_the_face(scene, motion, size, height):
    rig, table = character(height=height), standing("Table", 0, -0.8, 0, (1, 0.7, 0.7))
    thing = standing("Thing", -0.1, -0.58, 0.7, size)
    add_step(rig, motion, thing)
    assert not bake(140)
    shot, skin = film(rig, thing), rig.children[0].data
    check_held(shot, "R")
    check_clear(shot, table)
    assert shot.to_prop(shot.part("head")).min() > -0.02
    rest = np.array([vertex.co for vertex in skin.vertices])
    lips = [index for face in skin.polygons if "Lips" in skin.materials[face.material_index].name
            for index in face.vertices]
    beside_lips = np.abs(rest[:, 2] - rest[lips, 2].mean() - 0.05) < 0.015
    spot = [np.where(beside_lips, rest[:, 0], 0).argmin()] if motion == "phone" else lips
    assert (shot.to_prop(shot.skin[:, spot]) < GRIP).sum() > 5


def test_a_load_is_carried_round_a_table_while_the_other_hand_waves(scene):
    rig, table = character(), standing("Table", 0, -0.9, 0, (1.2, 0.7, 0.75))
    bottle, goal = standing("Bottle", 0, -0.65, 0.75, BOTTLE), mark("Goal", 0, -3)
    add_step(rig, "carry", bottle)
    add_step(rig, "carry", goal)
    add_step(rig, "wave", times=1)
    add_step(rig, "put_down")
    assert not bake(340)
    shot = film(rig, bottle)
    check_held(shot, "R")
    check_clear(shot, table)
    assert shot.part("hand.L")[..., 2].max() > 1.6
    assert shot.centres[:, 2].max() < 1.25
    assert shot.centres[-1] == pytest.approx((0, -3, 0.1), abs=0.75)
    assert shot.centres[-1, 2] == pytest.approx(0.1, abs=1e-3)


def test_a_box_stays_in_the_hands_and_out_of_the_body_in_a_dodge(scene):
    rig, box = character(), standing("Box", 0, -0.55, 0, BOX)
    add_step(rig, "carry", box)
    add_step(rig, "dodge")
    assert not bake(95)
    shot = film(rig, box)
    check_held(shot, "L", "R")
    assert np.ptp(shot.centres[68:, 2]) > 0.1
    assert shot.to_prop(shot.part("hips", "spine", "chest", "thigh", "head")).min() > -BRUSH


def test_a_walk_waits_while_its_load_is_fetched(scene):
    rig, box = character(), standing("Box", 0, -0.6, 0, BOX)
    add_step(rig, "walk", mark("Goal", 2.5, 0))
    add_step(rig, "carry", box, together=True)
    assert not bake(190)
    assert hips(rig, [190])[0, :2] == pytest.approx((2.5, 0), abs=0.1)
    assert box.matrix_world.translation.x > 2.6


@pytest.mark.parametrize(("aside", "reason"), [(0.42, ""), (1.2, "passes too far")])
def test_a_walker_takes_a_thing_in_passing_with_the_nearer_hand(scene, aside, reason):
    rig, table = character(), standing("Table", aside + 0.25, -2, 0, (0.6, 1, 0.8))
    bottle = standing("Bottle", aside, -2, 0.8, BOTTLE)
    add_step(rig, "walk", mark("Goal", 0, -9))
    add_step(rig, "pick_up", bottle, together=True)
    notes = bake(80)
    assert reason in notes if reason else not notes
    if not reason:
        shot = film(rig, bottle)
        check_held(shot, "L")
        check_clear(shot, table)


def test_a_seated_character_drinks_without_getting_up(scene):
    rig = character()
    standing("Table", -0.55, 0.35, 0, (0.4, 0.6, 0.7))
    bottle = standing("Bottle", -0.42, 0.25, 0.7, BOTTLE)
    add_step(rig, "sit", standing("Stool", 0, 0.5, 0, (0.4, 0.4, 0.45)))
    add_step(rig, "drink", bottle)
    assert not bake(200)
    shot = film(rig, bottle)
    check_held(shot, "R")
    assert hips(rig)[shot.moving, 2].max() < 0.65
    assert shot.to_prop(shot.part("head")).min() < GRIP


@pytest.mark.parametrize(("steps", "reason"), [
    ([("pick_up", "High")], "too high"), ([("put_down", None)], "nothing to put down"),
    ([("pick_up", "Mark")], "not portable"),
    ([("pick_up", "Crate")], "too big"), ([("pick_up", "Box"), ("wave", None)], "arm"),
    ([("drink", "Box")], "both hands")])
def test_what_cannot_be_done_fails_with_the_reason(scene, steps, reason):
    rig = character()
    standing("High", 0, -1, 2.6, BOTTLE), standing("Box", 0, -0.5, 0, BOX), standing("Crate", 2, 0, 0, (1, 1, 1))
    mark("Mark", 1, 1)
    for motion, target in steps:
        add_step(rig, motion, bpy.data.objects.get(target or ""))
    assert reason in bake(80 if any(target == "Box" for _, target in steps) else 5)


def test_the_jogger_takes_the_bottle_without_slowing_and_drinks(scene):
    bpy.ops.personae.add_example(name="jogger")
    assert not bake()
    rig, bottle = bpy.data.objects["Jogger"], bpy.data.objects["Bottle"]
    hand, head, body = joints(rig, ("hand.R", "head", "thigh.R")).transpose(1, 0, 2)
    middle = np.array([bottle.matrix_world @ Vector((0, 0, 0.105)) for _ in each_frame()])
    taken = np.flatnonzero(np.linalg.norm(middle - middle[0], axis=1) > 1e-3)[0]
    assert np.diff(body[taken - 15:taken + 15, 0]).min() * 30 > 1.9
    assert np.linalg.norm(hand - middle, axis=1)[taken:].max() < 0.12
    assert np.linalg.norm(head - middle, axis=1).min() < 0.24
    assert sizes().min() > 0.7


def test_the_eater_eats_while_walking(scene):
    bpy.ops.personae.add_example(name="eat_and_walk")
    assert not bake()
    head = joints(bpy.data.objects["Eater"], ("head",))[:, 0]
    apple = np.array([bpy.data.objects["Apple"].matrix_world @ Vector((0, 0, 0.036)) for _ in each_frame()])
    biting = np.linalg.norm(head - apple, axis=1) < 0.105 + 0.04 + GRIP  # to the lips, and the radius
    assert (biting & (np.gradient(head[:, 0]) * 30 > 1)).sum() > 20
    assert sizes().min() > 0.7


def test_another_rig_picks_a_bottle_up(scene):
    rig = rigs.import_rig("quaternius_male_ue_names.glb")
    bpy.ops.personae.make_character()
    bottle = standing("Bottle", 0, -0.8, 0, BOTTLE)
    add_step(rig, "pick_up", bottle)
    assert not bake(100)
    assert np.linalg.norm(joints(rig, ("hand.R",), [100])[0, 0] - bottle.matrix_world.translation) < 0.13
    assert bottle.matrix_world.translation.z > 0.9
    assert bottle.matrix_world[2][2] > 0.97
