"""The motions that a tree's leaves can ask for. Menus, tooltips and node fields follow from these entries."""

from dataclasses import dataclass
from typing import Literal

from .assembly_file import shipped


@dataclass(frozen=True)
class Motion:
    name: str  # stored in files and given to `add_step`
    label: str
    description: str
    settings: tuple[str, ...] = ()  # the fields of a Step that it reads, besides its target and pins
    target: Literal["none", "optional", "required", "curve"] = "none"
    needs_legs: bool = True  # two such motions can't run side by side


MOTIONS = {
    motion.name: motion
    for motion in (
        Motion(
            "walk",
            "Walk",
            "Walk to an object, along a curve, or straight ahead without a target",
            ("speed", "seconds", "distance", "ending"),
            "optional",
        ),
        Motion(
            "run",
            "Run",
            "Run to an object, along a curve, or straight ahead without a target",
            ("speed", "seconds", "distance", "ending"),
            "optional",
        ),
        Motion(
            "follow",
            "Follow",
            "Keep up with a moving object or character, and run when it gets away",
            ("speed", "seconds", "distance"),
            "required",
        ),
        Motion(
            "follow_curve",
            "Follow Curve",
            "Go along a curve from its first point to its last",
            ("speed", "ending"),
            "curve",
        ),
        Motion(
            "face",
            "Face",
            "Turn to face an object. Beside a walk or run, only the head and chest turn",
            ("seconds",),
            "required",
            needs_legs=False,
        ),
        Motion("turn", "Turn", "Turn on the spot by an angle", ("angle",)),
        Motion("stop", "Stop", "Slow down and come to a stand"),
        Motion("idle", "Idle", "Stand, breathe and shift weight", ("seconds",)),
        *(
            Motion(
                each.name,
                each.label,
                each.description,
                ("seconds",),
                each.target,
                each.parts.get("legs") == "essential",
            )
            for each in shipped().values()
            if each.category != "Shape"
        ),
    )
}
