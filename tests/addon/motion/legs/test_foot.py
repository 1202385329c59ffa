from dataclasses import replace

import numpy as np
import pytest
from support.takes import adult, perform, role, step

from personae.addon.body.skeleton import INDEX


# Schwartz et al.'s walkers bend the knee by about 60 degrees, and Hamner's runner by about 110.
@pytest.mark.parametrize(("motion", "most"), [("walk", 90), ("run", 125)])
@pytest.mark.parametrize(("ball", "toes"), [(0.26, 0.46), (0.45, 0.0), (0.25, 0.15)])
def test_a_long_foot_does_not_fold_the_knee(motion, most, ball, toes):
    take = perform(role(step(motion, seconds=3), body=replace(adult(ball=ball), toe_length=toes)), seconds=4)
    assert np.degrees(2 * np.arccos(take.poses.rotations[:, INDEX["shin.L"], 0])).max() < most
    lowest = take.sole("L")[..., 2].min(axis=1)
    assert lowest.min() > -0.003
    assert lowest.max() > 0.015
