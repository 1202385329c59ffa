"""Someone who walks and gestures on Personae's own motions, and holds a pose or shakes a limb when asked."""

from functools import cache

import numpy as np

from ...body import rotation
from ...body.body import Body, Mark, Poses
from ...body.easing import smoothstep
from ...body.skeleton import INDEX
from ...mind.tree import Sequence, Step
from ...motion.gait import Scale
from ...motion.pose import pose
from ...progress import finish
from ...stage.director import direct
from ...stage.stage import Role, Stage
from ...world.targets import Target
from ..converter.performer import calibration_pose, performer_body

HEIGHT = 1.75
ROUTINE = (("wave", None), ("walk", "Away"), ("clap", None), ("walk", "Behind"), ("walk", "Home"), ("bow", None))
PLACES = {"Away": 2.2 + 0.4j, "Behind": -1.2 + 0j, "Home": 0j}
SECONDS, RATE = 19.0, 60
EASE = 0.8  # seconds from one thing to the next


@cache
def routine() -> tuple[Body, Poses]:
    """It ends as it begins."""
    body = performer_body(HEIGHT)
    steps = tuple(Step(tree="Performer", name=f"{motion} {to}", motion=motion, target=to) for motion, to in ROUTINE)
    role = Role("Performer", body, Scale.of(body, 1.0), Mark((0.0, 0.0, 0.0), 0.0),
                Sequence(tree="Performer", name="Routine", children=steps))
    targets = {name: Target("point", np.array([place]), np.zeros(1)) for name, place in PLACES.items()}
    part = next(finish(direct(Stage([role], SECONDS, targets))))
    times = np.arange(round(SECONDS * RATE) + 1) / RATE
    poses = pose(part.locomotion, times)
    return body, _mixed(poses, poses[:1], smoothstep(times, SECONDS - EASE, SECONDS))


class Performer:
    """Times are seconds of the caller's clock."""

    def __init__(self) -> None:
        self.body, self._routine = routine()
        self._stance, self._shaken = "STAND", ""
        self._since, self._from = -np.inf, self._routine[:1]

    def hold(self, now: float, stance: str, shaken: str = "") -> None:
        """Goes back to the start, and stands still but for the joint `shaken`. With no stance, it performs."""
        self._from, self._since = self.poses(np.array([now])), now
        self._stance, self._shaken = stance, shaken

    def poses(self, times: np.ndarray) -> Poses:
        poses = self._held(times) if self._stance else self._performed(np.maximum(times - self._since, 0))
        return _mixed(self._from, poses, smoothstep(times - self._since, 0, EASE))

    def _performed(self, seconds: np.ndarray) -> Poses:
        whole, share = np.divmod(seconds % SECONDS * RATE, 1)
        return _mixed(self._routine[whole.astype(int)], self._routine[whole.astype(int) + 1], share)

    def _held(self, times: np.ndarray) -> Poses:
        rotations = np.repeat(calibration_pose(self._stance)[None], len(times), axis=0)
        if self._shaken:
            joint = INDEX[self._shaken]
            rotations[:, joint] = rotation.multiply(
                rotations[:, joint], rotation.about(rotation.Y, 0.5 * np.sin(9 * times)))
        height = self.body.leg_length + self.body.ankle_height
        return Poses(np.tile((0.0, 0.0, height), (len(times), 1)), rotations)


def _mixed(start: Poses, end: Poses, share: np.ndarray) -> Poses:
    return Poses(start.hips + share[:, None] * (end.hips - start.hips),
                 rotation.mix(start.rotations, end.rotations, share[:, None]))
