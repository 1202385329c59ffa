"""Gets up from a seat or the ground. One who stands already has nothing to do."""

from ..play import Play, Script


def act(play: Play) -> Script:
    play.claim()
    yield from play.until(play.actor.get_up(play.step.pace))
