"""Waits until a moving target is about to hit, and ducks to the side that it will miss."""

import cmath

from ...world.steering import TICK
from ..orders import NOWHERE
from ..play import Play, Script
from . import gesture

WARNING = 0.45  # reference seconds before it would hit
DANGER = 0.9  # reference metres; what passes further off is only watched
PATIENCE = 4.0  # seconds to wait for a target to come, unless the step sets its own


def act(play: Play) -> Script:
    actor = play.actor
    passes: complex | None = None
    if play.target != NOWHERE and actor.world.targets[play.target].kind != "person":
        give_up, offset = actor.now + (play.step.seconds or PATIENCE), actor.world.place[play.target] - actor.place
        while actor.now < give_up and passes is None:
            yield None
            offset, before = actor.world.place[play.target] - actor.place, offset
            velocity = (offset - before) / TICK
            if abs(velocity) > actor.speed + 0.5 * actor.size:
                soon = -(offset / velocity).real
                if 0 < soon < WARNING * actor.tempo and abs(offset + soon * velocity) < DANGER * actor.size:
                    passes = offset + soon * velocity
        if passes is None:
            return
    on_right = passes is not None and (passes * cmath.exp(-1j * actor.heading)).imag < 0
    play.claim("L" if on_right and play.step.side == "auto" else None)
    yield from gesture.perform(play, play.cue())
