"""The director needs a role. Where a scene has only instanced crowds, it gets one that stands far off."""

from dataclasses import replace

import numpy as np

from ...body.body import Body, Mark
from ...body.skeleton import INDEX, JOINTS
from ...mind.tree import Sequence
from ...motion.gait import LEG, Scale
from ..stage import Role, Stage

FAR = 1e5  # metres


def with_understudy(stage: Stage) -> Stage:
    metre, offsets = 1 / stage.metres_per_unit, np.zeros((len(JOINTS), 3))
    offsets[[INDEX[name] for name in ("shin.L", "foot.L", "shin.R", "foot.R")], 2] = -LEG / 2
    body = Body(offsets, 0.08, 0.06, 0.07, 0.1, 0).scaled(metre)
    mark = Mark((FAR * metre, FAR * metre, 0.0), 0.0)
    role = Role("", body, Scale(metre, 1.0), mark, Sequence(tree="", name=""), is_understudy=True)
    return replace(stage, roles=[role])
