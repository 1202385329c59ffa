"""Avoidance in an ordinary bake, with no set-up."""

import numpy as np
from support.avoiding import gap_to
from support.scenes import add_step, bake, block, character, hips, mark

FRAMES = range(1, 200, 4)


def path(rig):
    return hips(rig, FRAMES)[:, :2] @ (1, 1j)


def test_a_block_is_gone_round_unless_that_is_turned_off_and_baking_from_a_frame_agrees(scene):
    block("Block", (0, -3, 1), (1.5, 1, 2))
    ann = character()
    add_step(ann, "walk", mark("Goal", 0, -6))
    assert not bake(200)
    whole = path(ann)
    assert gap_to(whole, -0.75 - 3.5j, 0.75 - 2.5j).min() > 0.3
    assert abs(whole[-1] + 6j) < 0.06
    scene.frame_set(60)
    bake(from_frame=60)
    assert np.abs(path(ann) - whole).max() < 0.01
    ann.personae.steering.avoids = False
    bake()
    assert np.abs(path(ann).real).max() < 0.06


def test_a_locked_character_and_an_animated_object_are_avoided(scene):
    bo = character("Bo", (0, -4, 0))
    add_step(bo, "walk", mark("Back", 0, 2))
    bake(200)
    bo.personae.locked = True
    cart = block("Cart", (-4, -5.5, 0.5), (1, 1, 1))
    for frame, x in ((1, -4), (200, 3)):
        cart.location.x = x
        cart.keyframe_insert("location", frame=frame)
    ann = character()
    add_step(ann, "walk", mark("Goal", 0, -7.5))
    assert not bake()
    own = path(ann)
    assert np.abs(own - path(bo)).min() > 0.55
    curve = [scene.frame_set(frame) or complex(*cart.location.xy) for frame in FRAMES]
    assert gap_to(own - curve, -0.5 - 0.5j, 0.5 + 0.5j).min() > 0.25
    assert abs(own[-1] + 7.5j) < 0.3


def test_a_script_fetches_a_thing_from_behind_a_wall(scene):
    block("Wall", (0, -3, 1.1), (3, 0.2, 2.2))
    block("Table", (0, -5, 0.37), (0.8, 0.6, 0.74))
    ann = character()
    add_step(ann, "pick_up", block("Cup", (0, -4.85, 0.8), (0.07, 0.07, 0.12)))
    assert not bake(240)
    own = path(ann)
    assert gap_to(own, -1.5 - 3.1j, 1.5 - 2.9j).min() > 0.25
    assert abs(own[-1] + 4.85j) < 1
