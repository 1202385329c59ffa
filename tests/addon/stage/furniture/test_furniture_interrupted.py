"""Furniture motions that are called off at any moment."""

import numpy as np
import pytest
from support.props import boxed
from support.takes import perform, point, role, step

from personae.addon.world.props.prop import Door

DOOR = Door(np.array([0, 0.45, 0]), np.array([0, 0, 1.0]), np.array([0, -0.38, 0]), np.array([1.0, 0, 0]), 0.07)
SETS = {
    "sit": boxed("It", (-0.5, 0, 0.22), (0.5, 0.5, 0.44), "seat"),
    "open": boxed("It", (0.55, 0.2, 1), (0.04, 0.9, 2), "door", door=DOOR),
    "push": boxed("It", (1.3, 0, 0.5), (1, 1, 1)),
    "pull": boxed("It", (1.1, 0, 0.5), (1, 1, 1)),
    "climb": boxed("It", (1.9, 0, 0.5), (3, 3, 1), "fixed"),
}


@pytest.mark.parametrize("motion", SETS)
def test_a_walk_takes_over_without_a_pop_or_a_slide(motion):
    target, prop = SETS[motion]
    for time in (0.9, 1.4, 2.0, 2.7):
        take = perform(role(step(motion, "It"), step("walk", "Goal", start=time)), seconds=10, fps=60,
                       targets={"It": target, "Goal": point(2.5 + 0.3j)}, props={"It": prop})
        assert abs(take.hips[-1] - (2.5 + 0.3j)) < 0.06
        # At 60 fps, a jump of 1 cm in one frame would show as 36 m/s².
        assert np.linalg.norm(np.diff(take.poses.hips, 2, axis=0), axis=1).max() * 60**2 < 15
        assert np.linalg.norm(np.diff(take.joints, 2, axis=0), axis=2).max() * 60**2 < 100
        for side in "LR":
            sole = take.sole(side)
            down = np.abs(sole[..., 2].min(axis=1)[:, None] - (0, motion == "climb")).min(axis=1) < 1e-4
            slip = np.linalg.norm(np.diff(sole, axis=0), axis=2).min(axis=1)[down[1:] & down[:-1]] * 60
            assert np.percentile(slip, 95) < 0.03
