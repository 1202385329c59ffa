import numpy as np
import pytest

from personae.addon.body.kinds import SKELETONS


@pytest.mark.parametrize("kind", SKELETONS)
def test_bending_many_joints_is_bending_each_inside_and_past_its_limits(kind):
    skeleton = SKELETONS[kind]
    names = list(skeleton.index)
    angles = np.random.default_rng(1).uniform(-1, 1, (len(names), 3, 40)) * np.linspace(0, 220, 40)
    for name, own, turns in zip(names, angles, skeleton.bend_many(names, angles), strict=True):
        np.testing.assert_allclose(turns, skeleton.bend(name, *own), atol=1e-9)
