"""Fetches a portable target and holds it, or takes what the character holds to any other target.

With empty hands it is mimed.
"""

from ...mind.tree import Step
from ..orders.order import NOWHERE
from ..orders.travel import travel_order
from ..play import Play, Script
from ..props.grips import needs_both_hands
from ..props.handling import fetch, held, shape
from ..reaching.walk import leave_furniture


def act(play: Play) -> Script:
    actor, step = play.actor, play.step
    named = actor.props.get(step.target)
    free_hands = len({"arm.L", "arm.R"} - set(actor.occupied))
    if named and named.prop.kind == "portable" and (
        named.holder is actor or free_hands > needs_both_hands(named, actor.size)
    ):
        yield from fetch(play, named)
        play.claimed = set()  # the thing itself keeps the hands now, and another step may use them for it
    else:
        if held(play) is None:
            play.claim()
            shape(play, play.cue(), "carry", "one hand", play.side)
        if play.target != NOWHERE and not play.legs_are_busy:
            if step.target not in actor.world.curves.spans:
                yield from leave_furniture(play, complex(actor.world.place[play.target]))
            walk = Step(tree=step.tree, name=step.name, motion="walk", target=step.target, end=step.end)
            yield from play.obey(travel_order(actor, walk, play.target, None))
            return
    alone = step.target is None and not play.legs_are_busy
    yield from play.until(actor.now + (step.seconds or alone * play.assembly.seconds * actor.tempo))
    while not step.seconds and play.legs_are_busy:
        yield None
