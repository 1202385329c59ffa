"""Throw, catch and kick, without a scene."""

from dataclasses import replace

import numpy as np
import pytest
from support.props import boxed, paths
from support.takes import adult, perform, point, role, step, terrain

from personae.addon.body import rotation
from personae.addon.body.skeleton import INDEX
from personae.addon.motion.landmarks import grip_point
from personae.addon.stage.props.props import Held
from personae.addon.world.props.flight import fly
from personae.addon.world.props.prop import Placement

G = 9.81


def play(*roles, at, radius=0.11, seconds=7, path=None, targets=None, **options):
    target, prop = boxed("Ball", at, [2 * radius] * 3, is_round=True)
    prop = prop if path is None else replace(prop, path=Placement(path, np.tile(rotation.IDENTITY, (len(path), 1))))
    takes = perform(
        *roles, seconds=seconds, targets={"Ball": target, **(targets or {})}, props={"Ball": prop}, **options
    )
    takes = takes if isinstance(takes, list) else [takes]
    ball = paths([take.part for take in takes], takes[0].times)["Ball"].position
    return takes, ball, takes[0].part.props.things["Ball"].messages


def palm(take, side):
    hand = INDEX[f"hand.{side}"]
    return take.joints[:, hand] + rotation.rotate(take.turns[:, hand], grip_point(take.part.role.body, side))


def lob(x, y, height=1.3, seconds=1.2, start=(6, 0, 1.5)):
    """Rests for a second, and then flies through a point."""
    times = np.maximum(np.arange(150) / 30 - 1, 0)[:, None]
    path = start + times * ((np.subtract((x, y, height), start)) / seconds + (0, 0, G * (seconds - 0) / 2))
    path[:, 2:] -= G * times**2 / 2
    return path[:np.flatnonzero(path[:, 2] > 0.1)[-1]]


def slip(take):
    """The fastest that a sole's lowest point slides on the floor, in metres a second, at the 95th percentile."""
    speeds = []
    for side in "LR":
        sole = take.sole(side)
        down = (sole[1:, :, 2] < 0.004) & (sole[:-1, :, 2] < 0.004)
        moved = np.where(down, np.linalg.norm(np.diff(sole[..., :2], axis=0), axis=-1), np.inf).min(axis=1)
        speeds += list(moved[np.isfinite(moved)] * take.fps)
    return np.percentile(speeds, 95)


@pytest.mark.parametrize(("size", "radius", "goal", "side"), [
    (1, 0.04, 7 + 2j, "auto"), (0.6, 0.03, -1.2 + 1j, "left"), (1.25, 0.13, -5j, "auto")])
def test_a_throw_leaves_with_the_hand_and_lands_on_its_destination(size, radius, goal, side):
    ann = role(step("throw", "Ball", destination="There", side=side), body=adult(size))
    (take,), ball, messages = play(ann, at=(0.5 * size, 0, size), radius=radius, targets={"There": point(goal)})
    assert take.part.warnings == []
    left = round(messages[-1].time * 30)
    before, after = (ball[left] - ball[left - 1]) * 30, (ball[left + 1] - ball[left]) * 30
    assert np.linalg.norm(after - before) < 0.5 * np.linalg.norm(after)
    landed = left + int(np.argmax(np.diff(ball[left:, 2], 2) > 0.01)) + 1
    assert np.median(np.diff(ball[left:landed, 2], 2)) * 900 == pytest.approx(-G, rel=0.03)
    assert abs(complex(*ball[landed, :2]) - goal) < np.linalg.norm(after) / 30
    assert slip(take) < 0.03


def test_empty_hands_mime_and_what_is_too_far_fails():
    take = perform(role(step("throw")), seconds=3)
    assert palm(take, "R")[:, 2].max() > 1.7
    assert take.part.warnings == []
    (take,), _, _ = play(role(step("throw", "Ball", destination="Moon")), at=(0.5, 0, 1), targets={"Moon": point(500)})
    assert 'as far as "Moon"' in take.part.warnings[0]


@pytest.mark.parametrize("radius", [0.04, 0.11])
def test_two_of_unlike_size_play_catch_and_an_idle_partner_joins(radius):
    ann = role(step("throw", "Ball", partner="Bob"), step("catch", "Ball"))
    bob = role(step("catch", "Ball"), step("throw", "Ann"), name="Bob", body=adult(0.7), at=5 + 1j, heading=1)
    idler = role(step("idle"), name="Bob", at=4 + 0j, heading=2)
    for cast, holders in (((ann, bob), ["Ann", "Bob", "Ann"]), ((role(ann.tree.children[0]), idler), ["Ann", "Bob"])):
        takes, ball, messages = play(*cast, at=(0.5, 0, 1), radius=radius, seconds=10)
        assert [take.part.warnings for take in takes] == [[], []]
        taken = [each for each in messages if isinstance(each, Held) and each.grip is None]
        assert [each.by for each in taken] == holders
        for each in taken:
            frame, take = round(each.time * 30), takes[each.by == "Bob"]
            assert np.linalg.norm(palm(take, each.side)[frame] - ball[frame]) == pytest.approx(radius - 0.01, abs=0.02)


@pytest.mark.parametrize(
    "through", [(0.4, 0, 1.3), (0.3, 0.5, 1.8), (0.5, -0.2, 0.6), (0.5, 1.6, 1.3), (-1.2, -0.8, 1.3)]
)
def test_a_catcher_goes_to_meet_an_animated_ball_and_gives_with_it(through):
    path = lob(*through, seconds=1.6 if abs(through[1]) > 0.6 else 0.8)
    (take,), ball, messages = play(role(step("catch", "Ball")), at=path[0], path=path, seconds=4.5)
    assert take.part.warnings == []
    frame = round(messages[0].time * 30)
    assert ball[:frame + 1] == pytest.approx(path[:frame + 1], abs=1e-6)
    for side in "LR":
        assert np.linalg.norm(palm(take, side) - ball, axis=1)[frame:] == pytest.approx(0.098, abs=0.02)
    assert (ball[frame + 3] - ball[frame]) @ rotation.unit(ball[frame] - ball[frame - 1]) > 0.04


def test_a_ball_out_of_reach_fails_the_catch_and_flies_on():
    path = lob(0, 7, seconds=0.7, start=(6, 7, 1.5))
    (take,), ball, _ = play(role(step("catch", "Ball")), at=path[0], path=path, seconds=4)
    assert 'can\'t get to "Ball" in time' in take.part.warnings[0]
    assert ball[:len(path)] == pytest.approx(path)


@pytest.mark.parametrize(("size", "radius", "goal", "side"), [
    (1, 0.11, 9 + 1j, "auto"), (0.6, 0.11, -4 + 0j, "left"), (1.25, 0.05, 2 + 7j, "auto")])
def test_the_foot_meets_the_ball_which_lands_on_its_destination(size, radius, goal, side):
    ann = role(step("kick", "Ball", destination="There", side=side), body=adult(size))
    (take,), ball, messages = play(ann, at=(2, 0.5, radius), radius=radius, targets={"There": point(goal)}, seconds=10)
    assert take.part.warnings == []
    frame, foot = round(messages[0].time * 30), "L" if side == "left" else "R"
    line = np.concatenate([np.linspace(take.joints[:, INDEX[f"foot.{foot}"]], take.joints[:, INDEX[f"toe.{foot}"]], 9),
                           take.sole(foot)[None, :, 3]])
    gap = np.linalg.norm(line - ball, axis=-1).min(axis=0) - radius
    assert -0.01 < gap[frame] < 0.04 * size
    assert gap.min() > -0.01
    landed = frame + int(np.argmax(np.diff(ball[frame:, 2], 2) > 0.01)) + 1
    assert abs(complex(*ball[landed, :2]) - goal) < 0.3
    assert slip(take) < 0.03
    assert min(take.sole(each)[..., 2].min() for each in "LR") > -0.015


def test_a_pass_rolls_to_the_partners_feet_and_back_and_a_ball_on_a_shelf_is_refused():
    ann, bob = role(step("kick", "Ball", partner="Bob")), role(step("kick", "Ball", partner="Ann"), name="Bob", at=5j)
    takes, ball, messages = play(bob, ann, at=(0.3, 1, 0.11), seconds=14)
    assert [each.by for each in messages] == ["Ann", "Bob"]
    assert abs(complex(*ball[round(messages[1].time * 30), :2]) - 5j) < 1
    assert abs(complex(*ball[-1, :2]) - takes[1].hips[-1]) < 1
    (take,), _, _ = play(role(step("kick", "Ball")), at=(1, 1, 1), seconds=1)
    assert 'can\'t kick "Ball", which is too high' in take.part.warnings[0]


def test_anything_thrown_comes_to_rest_on_a_face_and_never_sinks():
    chance = np.random.default_rng(3)
    for is_round in (True, False, False, False):
        size = np.full(3, 0.2) if is_round else chance.uniform(0.05, 0.4, 3)
        _, prop = boxed("Box", (0, 0, 1.5), size, is_round=is_round)
        path = fly(prop, prop.path[0], chance.normal(0, 3, 3), chance.normal(0, 5, 3), G, 0.0, lambda *_: None).path
        assert len(path.position) < 200
        assert np.abs(size / 2 - path.position[-1, 2]).min() < 0.002
        assert (
            min(z - prop.extent(turn, rotation.Z) for z, turn in zip(path.position[:, 2], path.turn, strict=True))
            > -1e-6
        )


def test_a_wall_sends_a_ball_back():
    wall = terrain(lambda x, y: 0 * x + 5, (-1, 9))[..., ::-1]
    _, ball, _ = play(role(step("kick", "Ball")), at=(1, 0, 0.11), ground=wall, seconds=6)
    assert ball[:, 0].max() == pytest.approx(5 - 0.11, abs=0.2)
    assert ball[-1, 0] < 4
