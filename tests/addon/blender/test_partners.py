"""Two-person motions, on the skins of baked mannequins."""

import bpy
import numpy as np
import pytest
from support.framing import sizes
from support.pairs import collisions, off_box, person, watch
from support.scenes import add_step, bake, block, joints, mark

SLIP_BOUNDS = 0.01, 0.03
HEIGHTS = [(1.75, 1.68), (2.1, 1.1)]


@pytest.fixture(autouse=True)
def _few_frames(scene):
    scene.render.fps = 15


def frames_where(holds):
    return (np.flatnonzero(holds) + 1).tolist()


@pytest.mark.parametrize("heights", HEIGHTS)
def test_shaking_hands_meet_and_pump(heights):
    rigs = person("Ann", (-1, 0), heights[0], 90), person("Ben", (1, 0.3), heights[1])
    add_step(rigs[0], "handshake", rigs[1])
    assert bake(105) == ""
    ann, ben, _ = watch(rigs)
    met = np.linalg.norm(ann.palms["R"] - ben.palms["R"], axis=1) < 0.035
    assert met.sum() > 1.5 * 15
    assert np.ptp(np.flatnonzero(met)) + 1 == met.sum()
    assert np.ptp(ben.palms["R"][met, 2]) > 0.03
    assert not collisions(*rigs, frames_where(met)[::8])
    assert (np.array([ann.slip(), ben.slip()]) < SLIP_BOUNDS).all()


@pytest.mark.parametrize(("heights", "size"), [((1.7, 1.9), (0.3, 0.3, 0.25)), ((2.1, 1.1), (0.05, 0.05, 0.18)),
                                               ((1.1, 2.1), (0.06, 0.12, 0.015))])
def test_a_gift_is_always_in_a_hand_and_stays_with_the_receiver(heights, size):
    rigs = person("Ann", (-1, 0), heights[0], 180), person("Ben", (0.6, 0), heights[1], -90)
    block("Table", (-1, 0.7, 0.35), (0.5, 0.5, 0.7))
    gift = block("Gift", (-1, 0.55, 0.7 + size[2] / 2), size)
    add_step(rigs[0], "give", gift)
    assert bake(135) == ""
    ann, ben, path = watch(rigs, gift)
    given, taken = (off_box(each.palms["R"], path, size) for each in (ann, ben))
    moves = np.linalg.norm(np.diff(path[:, :3, 3], axis=0), axis=1)
    assert np.minimum(given, taken)[np.flatnonzero(moves > 1e-3)[0]:].max() < 0.02
    assert taken[-1] < 0.02 < 0.3 < given[-1]
    assert moves.max() * 15 < 2
    assert not collisions(*rigs, frames_where(np.maximum(given, taken) < 0.02)[::3])


@pytest.mark.parametrize(("heights", "size", "goal"), [((1.75, 1.68), (1.2, 0.45, 0.35), None),
                                                       ((2.1, 1.1), (1.3, 0.8, 0.5), (-1.5, 0.6))])
def test_a_load_is_carried_in_four_hands_and_in_step(heights, size, goal):
    rigs = person("Ann", (-1.4, 0), heights[0], 90), person("Ben", (1.2, 0.2), heights[1], -90)
    crate = block("Crate", (0, 0, size[2] / 2), size)
    add_step(rigs[0], "carry_together", crate, **{"destination": mark("Goal", *goal)} if goal else {"distance": 2})
    assert bake(175 if goal else 165) == ""
    ann, ben, path = watch(rigs, crate)
    np.testing.assert_allclose(path[-1, :3, 3], (*(goal or (2, 0)), size[2] / 2), atol=0.02)
    lifted = path[:, 2, 3] > size[2] / 2 + 0.005
    for palm in (*ann.palms.values(), *ben.palms.values()):
        assert off_box(palm, path, size)[lifted].max() < 0.02
        on_it = np.einsum("fji,fj->fi", path[:, :3, :3], palm - path[:, :3, 3])[lifted]
        assert np.linalg.norm(on_it - np.median(on_it, axis=0), axis=1).max() < 0.02
    assert (np.array([ann.slip(), ben.slip()]) < SLIP_BOUNDS).all()
    strides = [
        np.linalg.norm(np.diff(left[:, 0], axis=0), axis=1) - np.linalg.norm(np.diff(right[:, 0], axis=0), axis=1)
        for left, right in (ann.soles, ben.soles)
    ]
    assert np.corrcoef([each[lifted[1:]] for each in strides])[0, 1] < -0.6


@pytest.mark.parametrize(("heights", "top"), [((1.75, 1.68), 1.1), ((2.1, 1.1), 0.8)])
def test_a_hand_from_above_holds_until_the_climber_is_up(heights, top):
    block("Ledge", (0.8, 0, top / 2), (1.6, 1.6, top))
    rigs = person("Ann", (0.6, -0.3, top), heights[0], -90), person("Ben", (-0.7, 0.3), heights[1], 90)
    add_step(rigs[0], "help_climb", rigs[1])
    assert bake(120) == ""
    ann, ben, _ = watch(rigs)
    risen = (ben.hips[:, 2] - ben.hips[0, 2]) / top
    climbing = (risen > 0.02) & (risen < 0.7)
    assert np.linalg.norm(ann.palms["R"] - ben.palms["R"], axis=1)[climbing].max() < 0.04
    assert abs(risen[-1] - 1) < 0.03
    assert np.linalg.norm(np.diff(ben.palms["R"], axis=0), axis=1).max() * 15 < 3.5
    assert not collisions(*rigs, frames_where(risen > 0.02)[:40:5])
    assert (np.array([ann.slip(top), ben.slip(top)]) < SLIP_BOUNDS).all()


@pytest.mark.parametrize(("top", "both_up"), [(0.5, True), (1.6, False)])
def test_of_two_below_one_goes_first_or_gives_a_boost(top, both_up):
    ledge = block("Ledge", (0.8, 0, top / 2), (1.6, 1.6, top))
    rigs = person("Ann", (-1, -0.5), 1.75, 90), person("Ben", (-0.7, 0.4), 1.75, 90)
    add_step(rigs[0], "help_climb", ledge)
    assert bake(190) == ""
    bpy.context.scene.frame_set(190)
    soles = [(rig.matrix_world @ rig.pose.bones["toe.L"].head).z - 0.02 for rig in rigs]
    np.testing.assert_allclose(soles, (top * both_up, top), atol=0.015)
    assert not collisions(*rigs, range(20, 150, 12))
    if not both_up:
        ann, ben, _ = watch(rigs)
        rising = (ben.hips[:, 2] > 1) & (ben.hips[:, 2] < 1.55)
        for palm in ann.palms.values():
            assert np.linalg.norm(palm - ben.hips, axis=1)[rising].max() < 0.21  # the hips are 0.35 m wide


def test_a_locked_partner_is_left_alone_and_named():
    ann, ben = person("Ann", (0, 0), 1.75), person("Ben", (2, 0), 1.75)
    ben.personae.locked = True
    add_step(ann, "handshake", ben)
    assert '"Ben", who is locked' in bake(5)
    assert ben.animation_data is None


def test_in_the_example_both_reach_their_goals_after_the_handshake():
    bpy.ops.personae.add_example(name="handshake")
    scene = bpy.context.scene
    scene.render.fps, scene.frame_end = 5, scene.frame_end // 6
    assert bake() == ""
    ann, ben, _ = watch([scene.objects["Ann"], scene.objects["Ben"]])
    assert np.linalg.norm(ann.palms["R"] - ben.palms["R"], axis=1).min() < 0.035
    for seen, goal in ((ann, "Ann's Goal"), (ben, "Ben's Goal")):
        assert np.linalg.norm(seen.hips[-1, :2] - scene.objects[goal].location.xy) < 0.1
    assert sizes().min() > 0.4


def test_a_load_comes_off_a_table_sideways_and_down_beside_it():
    ann, ben = person("Ann", (-1.2, 0), 1.75, 90), person("Ben", (1.2, 0), 1.75, -90)
    block("Table", (0, 0.1, 0.35), (0.9, 0.7, 0.7))
    crate = block("Crate", (0, 0, 0.8), (1, 0.4, 0.2))
    add_step(ann, "carry_together", crate, partner=ben, distance=0.5)
    assert bake(150) == ""
    bpy.context.scene.frame_set(150)
    x, y, z = crate.matrix_world.translation
    np.testing.assert_allclose((x, z), (0.5, 0.1), atol=0.02)
    assert y + 0.2 < -0.25


def test_a_bake_from_the_middle_of_a_handshake_keeps_it_and_clears_whole():
    rigs = person("Ann", (-0.6, 0), 1.75, 90), person("Ben", (0.6, 0), 1.6, -90)
    add_step(rigs[0], "handshake", rigs[1])
    bake(60)
    before = joints(rigs[1], ["hand.R"])
    assert bake(from_frame=30) == ""
    np.testing.assert_allclose(joints(rigs[1], ["hand.R"]), before, atol=0.005)
    bpy.ops.personae.clear_bake()
    assert np.ptp(joints(rigs[1], ["hand.R"], range(1, 60, 10)), axis=0).max() == 0
