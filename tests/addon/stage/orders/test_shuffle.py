"""Steps backward and sideways."""

import numpy as np
import pytest
from support.takes import adult, perform, point, role, step

from personae.addon.stage import act
from personae.addon.stage.orders.order import shuffle


@pytest.fixture
def shuffled(monkeypatch):
    def to(place, size=1.0):
        monkeypatch.setattr(act, "travel_order", lambda *_: shuffle(place, 0.0))
        return perform(role(step("walk", "Any", seconds=9.0), body=adult(size)), targets={"Any": point(9)}, seconds=6)

    return to


@pytest.mark.parametrize("direction", range(45, 360, 45))
def test_a_shuffle_arrives_facing_ahead_and_never_crosses_its_feet(shuffled, direction):
    size = (0.6, 1.0, 1.3)[direction // 45 % 3]
    goal = size * np.exp(1j * np.radians(direction))
    take = shuffled(goal, size)
    left, right = take.sole("L"), take.sole("R")
    assert abs(take.hips[-1] - goal) < 0.05 * size
    assert np.abs(take.facing()).max() < np.radians(8)
    assert (left - right)[..., 1].min() > take.part.role.body.foot_width
    for sole in (left, right):
        down = sole[..., 2].min(axis=1) < 1e-4
        assert sole[..., 2].min() > -0.002
        assert np.abs(np.diff(sole, axis=0)).max(axis=2).min(axis=1)[down[1:] & down[:-1]].max() < 0.001
        assert not down.all()


def test_backward_steps_land_on_the_toes_and_the_arms_hang(shuffled):
    take = shuffled(-2 + 0j)
    for footstep in take.part.locomotion.footsteps[2:8]:
        heel, _, ball, _ = take.sole("LR"[footstep.side])[int(np.ceil(footstep.land * take.fps)), :, 2]
        assert heel > ball + 0.02
    for side in "LR":
        assert np.ptp(take.part.locomotion.angles[f"upper_arm.{side}"][0]) < 3
