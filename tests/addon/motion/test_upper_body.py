from dataclasses import replace

import numpy as np
import pytest
from support.takes import adult, perform, role, step

from personae.addon.body import rotation
from personae.addon.body.skeleton import INDEX


def chest_pitch(take):
    return np.degrees(-np.arcsin(rotation.rotate(take.turns[:, INDEX["upper_chest"]], rotation.X)[:, 2]))


@pytest.mark.parametrize("arm", [1.3, 1.6, 2.2])
def test_long_arms_stay_off_the_floor(arm):
    offsets = adult().offsets.copy()
    offsets[[INDEX["hand.L"], INDEX["hand.R"]], 2] = 0.29 - arm
    steps = step("idle", seconds=1), step("walk", seconds=3), step("turn", angle=3), step("run", distance=4)
    take = perform(role(*steps, body=replace(adult(), offsets=offsets)), seconds=11)
    assert take.joints[:, [INDEX["hand.L"], INDEX["hand.R"]], 2].min() > 0.05


@pytest.mark.parametrize("way", [1, -1])
def test_the_arms_trail_in_a_turn_on_the_spot_and_settle(way):
    take = perform(role(step("turn", angle=3.1 * way)), seconds=4)
    across = (take.joints[:, INDEX["hand.L"]] - take.joints[:, INDEX["hand.R"]])[:, :2] @ (1, 1j)
    behind = -way * np.degrees(np.angle(across / 1j * np.exp(-1j * take.facing("upper_chest"))))
    assert behind.max() > 20
    assert behind[behind.argmax():].min() < -5, "they swing past"
    assert abs(behind[-1]) < 3


def test_a_runner_leans_back_to_stop_and_follows_through():
    take = perform(role(step("run", distance=7)), seconds=6)
    pitch = chest_pitch(take)
    back = pitch.argmin()
    assert pitch[back] < -7
    assert take.speed[back] > 0.5
    assert pitch[back:].max() > 6
    assert abs(pitch[-1]) < 2


def test_a_walker_stops_upright():
    assert chest_pitch(perform(role(step("walk", distance=3)), seconds=5)).min() > -5
