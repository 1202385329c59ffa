"""A gesture whose outstretched hand is aimed at the target."""

import numpy as np

from ...body import rotation
from ...body.easing import smoothstep
from ...motion.landmarks import arm_length, grip_point, hand_goal, landmark
from ..orders.order import NOWHERE
from ..play import Play, Script
from . import gesture

STRETCH = 0.96  # of the arm's length


def act(play: Play) -> Script:
    if play.target == NOWHERE:
        yield from gesture.act(play)
        return
    actor, body = play.actor, play.actor.reference_body
    play.claim(gesture.side_toward(play, actor.world.place[play.target]))
    yield from gesture.square_up(play)
    cue, side = play.cue(), play.side
    chest = sum(body.offset(joint) for joint in ("spine", "chest", "upper_chest"))
    shoulder = (chest + landmark(body, "shoulder", side, (0.04, 0, 0))[1]) * actor.size
    length = (STRETCH * arm_length(body, side) - grip_point(body, side)[2]) * actor.size
    inward = np.array([0, 0.6 if side == "R" else -0.6, -1])
    gathered = actor.now + play.seconds_of("gather")

    def aim() -> None:
        gesture.watch_target(play, cue)
        turn = rotation.about(rotation.Z, actor.heading)
        root = actor.world.position(actor.row) + rotation.rotate(turn, shoulder)
        way = rotation.rotate(rotation.inverse(turn), rotation.unit(actor.world.sight(play.target) - root))
        # An arm can't point behind its owner's back, as it would have to when walking past.
        way = rotation.unit(way + rotation.X * max(0.15 - way[0], 0) * 2)
        palm = rotation.rotate(rotation.between(rotation.X, way), inward)
        way, palm = rotation.rotate(turn, [way, palm])
        weight = float(smoothstep(actor.now - gathered, 0, 0.28 * actor.tempo / play.step.pace))
        cue.follow(f"hand.{side}@world", actor.now, hand_goal(root + length * way, palm, way), weight)

    yield from gesture.perform(play, cue, aim)
