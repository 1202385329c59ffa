"""Seats, doors, crates and ledges, judged on the baked mannequin's skin."""

import math

import bpy
import numpy as np
import pytest
from support.furniture import HAND, Shot, block, chair, door
from support.scenes import add_step, bake, character, hips, mark

from personae.addon.blender.props import marks as prop_marks

pytestmark = pytest.mark.usefixtures("scene")

CHILD, ADULT, TALL = 1.2, 1.75, 2.2


def walker(height=ADULT, at=(0.2, -1.3, 0)):
    rig = character(at=at, height=height)
    rig.rotation_euler.z = math.pi * (at[1] < 0)
    return rig


def check(shot, *levels):
    assert not shot.notes
    slip = shot.slip(0, *levels)
    assert len(slip) > 100
    assert slip.mean() < 0.01
    assert np.percentile(slip, 95) < 0.03


def grip_points(shot, side):
    """The middle of the palm, by the knuckles."""
    return 0.2 * shot.joints[f"hand.{side}"] + 0.8 * shot.joints[f"middle1.{side}"]


@pytest.mark.parametrize(("height", "seat", "at"), [
    (ADULT, 0.45, (0.3, 1.6, 0)), (CHILD, 0.45, (0.2, -1, 0)), (TALL, 0.33, (0.2, -1, 0))])
def test_sitting_rests_the_thighs_on_the_seat_and_the_hands_on_them(height, seat, at):
    rig, target = walker(height, at), chair(seat)
    add_step(rig, "sit", target)
    shot = Shot.baked(rig, 195, target, *target.children, every=2)
    check(shot)
    depth = shot.depth(target)
    assert depth.max() < 0.022 * shot.size, "no more than flesh gives"
    assert shot.depth(target.children[0]).max() < 0.005
    assert depth[-1, shot.of("thigh")].max() > -0.005
    assert 0.1 < shot.hips[-1, 1] < 0.4
    for side in "LR":
        hip, knee = shot.joints[f"thigh.{side}"][-1], shot.joints[f"shin.{side}"][-1]
        assert abs(knee[2] - hip[2]) < 0.07 * shot.size
        assert knee[1] < -0.05
        hand, lap = shot.skin[-1, shot.hand(side)], shot.skin[-1, shot.of("thigh")]
        assert np.linalg.norm(hand[:, None] - lap, axis=2).min() < 0.02


def test_one_on_the_ground_gestures_seated_and_gets_up_to_walk():
    rig = walker()
    for motion in ("sit", "wave"):
        add_step(rig, motion, mark("Behind", 0, -5, 1.5) if motion == "wave" else None)
    add_step(rig, "walk", mark("Goal", 0, 0.5))
    shot = Shot.baked(rig, 270)
    check(shot)
    waving = shot.joints["hand.R"][:, 2] > shot.joints["upper_arm.R"][:, 2]
    assert waving.sum() > 15
    assert shot.hips[waving, 2].max() < 0.12
    assert abs(shot.skin[waving][:, shot.of("hips", "thigh"), 2].min()) < 0.025
    assert np.allclose(shot.hips[-1], (0, 0.5, 0.92), atol=0.06)


def test_standing_up_brings_the_nose_over_the_toes():
    rig = walker(at=(0, -0.3, 0))
    add_step(rig, "sit", chair())
    add_step(rig, "stand_up")
    shot = Shot.baked(rig, 190)
    check(shot)
    off = np.flatnonzero(shot.hips[:, 2] < 0.45 + 0.2)[-1]
    assert shot.skin[off, shot.of("head"), 1].min() < shot.joints["toe.L"][off, 1]
    assert shot.hips[-1, 2] > 0.9


@pytest.mark.parametrize(("height", "pulled", "y"), [
    (ADULT, False, -1.3), (ADULT, True, 1.3), (CHILD, True, -1.3), (TALL, True, -1.3)])
def test_a_door_swings_with_the_hand_and_the_body_goes_through(height, pulled, y):
    rig, (leaf, walls) = walker(height, (0.2, y, 0)), door()
    bpy.context.view_layer.update()
    prop_marks.mark(leaf, prop_marks.measure(leaf, bpy.context.scene, bpy.context.evaluated_depsgraph_get()), "DOOR")
    anticlockwise = pulled == (y > 0)
    setattr(leaf.personae.prop, "clockwise" if anticlockwise else "anticlockwise", 0)
    add_step(rig, "open", leaf)
    add_step(rig, "walk", mark("Beyond", 0, -y))
    shot = Shot.baked(rig, 270, leaf, *leaf.children, *walls)
    check(shot)
    matrices = shot.matrices[leaf]
    angle = np.degrees(np.arctan2(matrices[:, 1, 0], matrices[:, 0, 0]))
    assert 80 < angle[-1] * (1 if anticlockwise else -1) <= 90
    assert np.allclose(matrices @ (-0.45, 0, 0, 1), (-0.45, 0, 1.2, 1), atol=0.002)

    swinging, side = np.abs(np.gradient(angle)) > 0.2, "L" if y < 0 else "R"
    knob = (matrices @ (0.37, math.copysign(0.07, y), -0.2, 1))[swinging, :3]
    palm = grip_points(shot, side)[swinging]
    assert shot.depth(leaf.children[0])[swinging][:, shot.hand(side)].max(axis=1).min() > -0.02
    assert np.ptp(np.linalg.norm(palm - knob, axis=1)) < 0.02
    for solid in (leaf, *walls):
        assert shot.depth(solid)[:, ~shot.of(*HAND)].max() < 0.005
    assert abs(shot.hips[-1, 1] + y) < 0.06


@pytest.mark.parametrize(
    ("motion", "height", "top", "distance"),
    [
        ("push", ADULT, 1.2, 0),
        ("push", CHILD, 1.2, 0.4),
        ("push", TALL, 0.7, 0.8),
        ("pull", CHILD, 0.6, 0.8),
        ("pull", ADULT, 1.6, 0.5),
    ],
)
def test_a_crate_slides_under_the_hands(motion, height, top, distance):
    rig, crate = walker(height), block("Crate", (0, 0.5, top / 2), (0.8, 1, top))
    add_step(rig, motion, crate, distance=distance)
    shot = Shot.baked(rig, 170, crate)
    check(shot)
    travel = shot.matrices[crate][:, :3, 3] - (0, 0.5, top / 2)
    assert np.allclose(travel[-1], (0, (distance or 1.2) * (1 if motion == "push" else -1), 0), atol=0.03)
    depth, sliding = shot.depth(crate), np.abs(np.gradient(travel[:, 1])) > 0.002
    assert depth[:, ~shot.of(*HAND, "forearm")].max() < 0
    for side in "LR":
        assert np.abs(depth[sliding][:, shot.hand(side)].max(axis=1)).max() < 0.02
        assert np.ptp((grip_points(shot, side) - travel)[sliding], axis=0).max() < 0.02


@pytest.mark.parametrize(("height", "top"), [(ADULT, 0.5), (ADULT, 1.3), (CHILD, 0.6), (TALL, 0.9)])
def test_climbing_ends_on_top_and_walks_on(height, top):
    rig, box = walker(height), block("Box", (0, 1.25, top / 2), (1.6, 2.5, top))
    add_step(rig, "climb", box)
    add_step(rig, "walk", mark("Goal", 0, 1.7, top))
    shot = Shot.baked(rig, 220, box)
    check(shot, top)
    depth = shot.depth(box)
    assert depth.max() < 0.02
    assert abs(shot.skin[-1, :, 2].min() - top) < 0.005
    assert abs(shot.hips[-1, 1] - 1.7) < 0.06
    gaps = np.minimum(-depth, shot.skin[..., 2])[:, shot.of("foot", "toe", *HAND)]
    assert gaps.min(axis=1).max() < 0.02, "a hand or a foot always bears the weight"


@pytest.mark.parametrize(("motion", "size", "reason"), [
    ("climb", (1, 1, 2), "too high"), ("climb", (1, 0.1, 1), "too narrow"), ("sit", (1, 1, 1.5), "too high"),
    ("push", (0.2, 0.2, 0.2), "too low"), ("open", None, "no door"), ("pull", None, "not portable"),
    ("climb", None, "not a solid")])
def test_what_cannot_be_done_fails_with_the_reason(motion, size, reason):
    rig = walker()
    add_step(rig, motion, block("Thing", (0, 0.5, size[2] / 2), size) if size else mark("Thing", 0, 1, 1))
    assert f'"Thing", which is {reason}' in bake(20)


def test_a_crate_stops_at_a_wall():
    rig, crate = walker(), block("Crate", (0, 0.5, 0.5), (1, 1, 1))
    block("Wall", (0, 1.6, 1), (3, 0.2, 2))
    add_step(rig, "push", crate)
    assert "stops short" in bake(150)
    bpy.context.scene.frame_set(150)
    assert 0.97 < crate.matrix_world.translation.y < 1.005


def test_two_share_a_bench_and_a_third_is_turned_away():
    bench = block("Bench", (0, 0.2, 0.225), (1.7, 0.4, 0.45))
    rigs = [character(name, (x, -1.2, 0)) for name, x in (("Ann", -0.3), ("Bob", -0.1), ("Cy", 0))]
    for rig in rigs:
        add_step(rig, "sit", bench)
    assert bake(220).count("is taken") == 1
    ann, bob, cy = (hips(rig, [220])[0] for rig in rigs)
    assert max(ann[2], bob[2]) < 0.56 < cy[2]
    assert abs(ann[0] - bob[0]) > 0.5
