import random
from dataclasses import replace
from math import cos, pi, sin

import numpy as np
import pytest
from support.takes import adult

from personae.addon.body.body import forward_kinematics
from personae.addon.body.skeleton import INDEX
from personae.addon.motion.round_angle.chart import HEIGHT, WIDTH, chart
from personae.addon.motion.round_angle.clip import as_clip
from personae.addon.motion.round_angle.design import PARTS, Swing, jog

# The paper's table, in its own order and in radians.
LENGTHS = (100, 50, 40, 50, 40, 70, 60, 20, 70, 60, 20, 20)
ANGLES = ((pi / 2, pi / 2), (pi / 6, -pi / 6), (pi / 2, 5 * pi / 6), (pi / 6, -pi / 6), (5 * pi / 6, pi / 2),
          (pi / 6, -pi / 6), (5 * pi / 6, 3 * pi / 4), (5 * pi / 12, 7 * pi / 12), (pi / 6, -pi / 6),
          (3 * pi / 4, 5 * pi / 6), (7 * pi / 12, 5 * pi / 12), (0, 0))


def random_design(chance):
    parts = {name: Swing(chance.uniform(10, 120), chance.uniform(-60, 170), chance.uniform(-60, 170)) for name in PARTS}
    return replace(jog(), parts=parts, knee_lift=0)


def test_the_preset_is_the_papers_jog():
    swings = list(jog().parts.values())
    assert [swing.length for swing in swings] == list(LENGTHS)
    assert np.radians([(swing.start, swing.end) for swing in swings]) == pytest.approx(np.array(ANGLES))


def test_the_jogs_first_pose_by_hand():
    root3 = 3**0.5
    expected = {
        "A": 100j, "L": 120j, "B": 25 + (100 - 25 * root3) * 1j, "C": 25 + 20 * root3 + (120 - 25 * root3) * 1j,
        "D": -25 + (100 - 25 * root3) * 1j, "E": -25 + (60 - 25 * root3) * 1j,
        "F": 35 - 35j * root3, "G": 35 - (60 + 35 * root3) * 1j, "H": 54.3185 - 115.4454j,
        "I": -35 - 35j * root3, "J": -92.9555 - 76.1509j, "K": -92.9555 - 96.1509j,
    }
    joints = jog().joints(np.array([0.0]))
    assert {letter: joints[letter][0] for letter in expected} == pytest.approx(expected, abs=1e-3)


def test_joints_follow_the_papers_equations():
    """x1 = x0 + L cos a, y1 = y0 + L sin a, down each chain."""
    chance = random.Random(3)
    for _ in range(30):
        design, phase = random_design(chance), chance.random()
        swings = list(design.parts.values())
        a = [None, *(np.radians(s.start + (s.end - s.start) * sin(pi * phase) ** 2) for s in swings)]
        directions = {
            "OA": a[1], "AB": a[2] - pi / 2, "BC": a[2] + pi / 2 - a[3], "AD": -a[4] - pi / 2,
            "DE": pi / 2 - a[4] - a[5], "OF": a[6] - pi / 2, "FG": a[6] + a[7] + pi / 2,
            "GH": a[6] + a[7] - a[8] - pi / 2, "OI": -a[9] - pi / 2, "IJ": a[10] - a[9] + pi / 2,
            "JK": a[10] - a[9] - a[11] - pi / 2, "AL": a[1] - a[12]}
        x, y = {"O": 0.0}, {"O": 0.0}
        for ((start, end), angle), swing in zip(directions.items(), swings, strict=True):
            x[end], y[end] = x[start] + swing.length * cos(angle), y[start] + swing.length * sin(angle)
        found = {letter: point[0] for letter, point in design.joints(np.array([phase])).items()}
        assert found == pytest.approx({letter: complex(x[letter], y[letter]) for letter in x})


def test_knee_lift_folds_only_the_leg_that_swings_forward():
    phase = np.array([0, 0.25, 0.5])
    lifted, plain = jog().directions(phase), replace(jog(), knee_lift=0).directions(phase)
    assert plain["left_calf"] - lifted["left_calf"] == pytest.approx([0, 55, 0], abs=1e-6)
    assert plain["right_calf"] == pytest.approx(lifted["right_calf"])


def test_a_body_takes_the_figures_angles():
    clip = as_clip(jog(), adult())
    joints, _ = forward_kinematics(clip.body, clip.poses[:1])
    for upper, lower, degrees in (("thigh.L", "shin.L", -120), ("shin.L", "foot.L", -165), ("hips", "head", 90)):
        x, _, z = joints[0, INDEX[lower]] - joints[0, INDEX[upper]]
        assert np.degrees(np.arctan2(z, x)) == pytest.approx(degrees, abs=0.5)


def test_the_chart_follows_the_design_and_keeps_inside_its_picture():
    def points(design):
        return np.concatenate([line for line, _ in chart(design).lines])

    chance, first = random.Random(5), points(jog())
    for _ in range(20):
        drawn = points(random_design(chance))
        assert not np.allclose(drawn, first)
        assert 0 <= drawn.real.min() < drawn.real.max() <= WIDTH
        assert 0 <= drawn.imag.min() < drawn.imag.max() <= HEIGHT
