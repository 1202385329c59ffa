"""Goes to the target, puts a hand on it for a moment, and takes the hand back."""

import numpy as np

from ..play import Play, Script
from ..reaching.reaching import Reach


def act(play: Play) -> Script:
    play.claim()
    with play.actor.legs_borrowed():
        yield from _touch(play)


def _touch(play: Play) -> Script:
    actor, world, reach = play.actor, play.actor.world, Reach(play)
    target = world.targets[play.target]

    def aim() -> np.ndarray:
        """A point itself; a solid where it is nearest to the chest; a person's near shoulder."""
        centre = world.position(play.target)
        if target.kind == "point":
            return centre
        turn = np.exp(1j * world.yaw[play.target])
        local, palm = (came_from - world.place[play.target]) / turn, 0.02 * actor.size
        if target.kind == "person":
            level, up = 0.2 * target.size * np.exp(1j * np.angle(local)), 0.48 * target.size
        else:
            half = target.half + palm * (1 + 1j)
            level = complex(np.clip(local.real, -half.real, half.real), np.clip(local.imag, -half.imag, half.imag))
            up = np.clip(actor.floor + 1.2 * actor.size - centre[2], -target.half_height, target.half_height + palm)
        return np.add(centre, ((level * turn).real, (level * turn).imag, up))

    came_from = actor.place
    yield from reach.approach(aim)
    cue = play.cue()

    def seconds(phase: str, slowness: float = 1.0) -> float:
        return (play.key(cue, play.phases(phase), actor.now) - actor.now) * slowness

    yield from reach.to(aim, seconds("reach", reach.slowness(aim())))
    yield from reach.follow(aim, max(seconds("touch"), play.step.seconds))
    yield from reach.back(seconds("return", reach.slowness(aim())))
