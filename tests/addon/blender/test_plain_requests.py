"""Steps as someone first tries them, with no settings."""

import bpy
import numpy as np
import pytest
from support.pairs import person
from support.scenes import add_step, bake, block, character, each_frame, hips, joints, mark

pytestmark = pytest.mark.usefixtures("scene")

POP = 15  # degrees by which a bone's turn changes from one frame to the next


def fast(*rigs, fps=10):
    bpy.context.scene.render.fps = fps
    for rig in rigs:
        rig.children[0].hide_viewport = True


def pop(rig, names, frames):
    turns = np.array([[rig.pose.bones[name].matrix.to_3x3() for name in names] for _ in each_frame(frames)])
    steps = turns[1:] @ turns[:-1].swapaxes(-1, -2)
    return np.degrees(np.arccos(min((np.einsum("fbij,fbij->fb", steps[1:], steps[:-1]).min() - 1) / 2, 1)))


@pytest.mark.parametrize(("top", "tall", "x"), [(0.75, 0.06, 1.3), (0.4, 0.2, 0)])
def test_a_walk_to_a_cup_ends_before_its_table(top, tall, x):
    rig = character()
    block("Table", (x, -2, top / 2), (1.2, 0.7, top))
    cup = block("Cup", (x, -1.85, top + tall / 2), (0.07, 0.07, tall))
    add_step(rig, "walk", cup)
    add_step(rig, "pick_up", cup)
    fast(rig)
    assert bake(65) == ""
    assert hips(rig)[:, 1].min() > -1.65 + 0.2
    assert np.linalg.norm(joints(rig, ["hand.R"], [65])[0, 0] - cup.matrix_world.translation) < 0.15


@pytest.mark.parametrize("beside_a_walk", [True, False])
def test_empty_hands_mime_carrying(beside_a_walk):
    rig, goal = character(), mark("Goal", 0, -3)
    add_step(rig, "walk" if beside_a_walk else "carry", goal)
    if beside_a_walk:
        add_step(rig, "carry", together=True)
    fast(rig)
    assert bake(55) == ""
    (hand, hip), (hand_after, hip_after) = joints(rig, ["hand.R", "hips"], [15, 55])
    assert hand[1] < hip[1] - 0.15
    assert hand[2] > hand_after[2] + 0.15
    assert hip_after[1] == pytest.approx(-3, abs=0.1)


@pytest.mark.parametrize("motion", ["jump", "stand_up"])
def test_a_jump_and_standing_up_turn_to_a_target(motion):
    rig = character()
    add_step(rig, motion, mark("Goal", 3, 0))
    fast(rig)
    assert bake(30) == ""
    left, right = joints(rig, ["thigh.L", "thigh.R"], [30])[0]
    assert left[1] - right[1] > 0.9 * np.linalg.norm(left - right)


@pytest.mark.parametrize("x", [2, -2])
def test_what_never_moves_is_dodged_at_once(x):
    rig = character()
    add_step(rig, "dodge", block("Rock", (x, -1, 0.1), (0.2, 0.2, 0.2)))
    fast(rig)
    assert bake(10) == ""
    assert joints(rig, ["head"], [5])[0, 0, 0] * np.sign(x) < -0.15


def test_a_dodge_says_that_its_target_never_came():
    rig, bird = character(), mark("Bird", 3, -3)
    for frame in (1, 20):
        bird.location.x += frame
        bird.keyframe_insert("location", frame=frame)
    add_step(rig, "dodge", bird)
    fast(rig)
    assert '"Bird" never comes' in bake(45)


def test_heads_keep_apart_over_a_small_load():
    rigs = person("Ann", (-0.8, 0), 1.75, 90), person("Ben", (0.8, 0), 1.75, -90)
    box = block("Box", (0, 0, 0.2), (0.4, 0.4, 0.4))
    add_step(rigs[0], "carry_together", box, distance=0.3)
    fast(*rigs, fps=30)
    assert bake(270) == ""
    heads = np.array([[rig.matrix_world @ rig.pose.bones["head"].center for rig in rigs]
                      for _ in each_frame(range(1, 271, 3))])
    assert np.linalg.norm(heads[:, 0] - heads[:, 1], axis=1).min() > 0.3
    np.testing.assert_allclose(box.matrix_world.translation, (0.3, 0, 0.2), atol=0.02)
    assert pop(rigs[0], ["head"], range(1, 271)) < POP


@pytest.mark.parametrize("scale", [1, 0.6])
def test_a_helped_climbers_arms_do_not_pop(scale):
    block("Ledge", (0.5, 0, 0.5), (1, 1, 1))
    rigs = person("Ann", (0.45, -0.25, 1), 1.75, -90), person("Ben", (-0.4, 0.3), 1.75, 90)
    rigs[1].scale = (scale,) * 3
    add_step(rigs[0], "help_climb", rigs[1])
    fast(*rigs, fps=30)
    assert bake(190) == ""
    assert hips(rigs[1], [190])[0, 2] > 1 + 0.8 * scale
    assert pop(rigs[1], ["forearm.L", "hand.L", "forearm.R", "hand.R"], range(1, 191)) < POP
