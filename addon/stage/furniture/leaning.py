"""How far the trunk tips to bring the hands down onto something."""

import math
from typing import TYPE_CHECKING

import numpy as np

from ...body.body import Body
from ...motion.cue import Cue
from ...motion.gait import LEG

if TYPE_CHECKING:
    from ..actor import Actor

LEAN = {"hips/flex": 0.65, "spine/flex": 0.3, "chest/flex": 0.2, "neck/flex": -0.35, "head/flex": -0.15}


def standing_hips(body: Body) -> float:
    """Their height on a reference body, whose knees are never quite straight."""
    return LEG + body.ankle_height - 0.004


def trunk_length(actor: "Actor") -> float:
    """From hips to shoulders, in reference metres."""
    joints = ("spine", "chest", "upper_chest", "shoulder.R", "upper_arm.R")
    return float(sum(actor.reference_body.offset(joint)[2] for joint in joints))


def lean_for(actor: "Actor", shoulders_above_hips: float, least: float) -> float:
    """In degrees."""
    return max(math.degrees(math.acos(np.clip(shoulders_above_hips / trunk_length(actor), 0, 1))), least)


def lean(cue: Cue, start: float, end: float, degrees: float) -> None:
    """Tips the trunk forward, and keeps the head up."""
    for control, share in LEAN.items():
        cue.move(control, start, end, share * degrees)
