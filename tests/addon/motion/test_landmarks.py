from dataclasses import replace

import numpy as np
import pytest
from support.takes import adult, perform, role, step

from personae.addon.body import rotation
from personae.addon.body.skeleton import INDEX


def elbow_bend_in_talk(arms, trunk):
    body = adult()
    offsets = body.offsets.copy()
    offsets[[INDEX[f"{joint}.{side}"] for joint in ("forearm", "hand") for side in "LR"]] *= arms
    offsets[[INDEX[joint] for joint in ("spine", "chest", "upper_chest")]] *= trunk
    take = perform(role(step("talk"), body=replace(body, offsets=offsets)), seconds=3, fps=5)
    upper, lower = rotation.unit(np.diff(take.joints[5:, [INDEX[f"{j}.R"] for j in ("upper_arm", "forearm", "hand")]],
                                         axis=1)).swapaxes(0, 1)
    return np.degrees(np.arccos((upper * lower).sum(axis=1))).mean()


@pytest.mark.parametrize(("arms", "trunk"), [(0.85, 1.0), (1.0, 1.25)])
def test_talking_hands_keep_the_elbows_bent_whatever_the_proportions(arms, trunk):
    assert elbow_bend_in_talk(arms, trunk) == pytest.approx(elbow_bend_in_talk(1, 1), abs=10)
