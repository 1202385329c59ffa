"""Taking a portable thing up, and holding it from step to step."""

import cmath
import math

import numpy as np

from ...body import rotation
from ...motion.cue import Cue
from ...motion.landmarks import landmark
from ...motion.parts import PARTS, essential
from ..play import Failure, Play, Script
from ..reaching.reaching import Reach, arms_cue
from ..reaching.walk import step_back
from .grips import ARMFUL, grips, is_flat, is_low, lay_in_hand, level_hand, needs_both_hands, stand_in_hand, upright
from .props import GRIP_DEPTH, Thing

# Reference metres and seconds.
LET_GO = 0.3  # in which an arm forgets its carrying pose
RAISING = 0.55
OVER_TABLE, MOST_LIFT = 0.05, 0.3
LOAD_ROOM = {1: 0.45, 2: 0.6}  # to turn round in, by the number of hands that hold the load


def portable(play: Play) -> Thing:
    """The step's target."""
    thing = play.actor.props.get(play.step.target)
    if thing is None or thing.prop.kind != "portable":
        raise Failure(f'can\'t take "{play.step.target}", which is not portable. Choose a mesh, and mark it Portable')
    return thing


def hands_on(play: Play, thing: Thing) -> str:
    """The sides with which the character holds it: "", "L", "R" or "LR"."""
    return "".join(side for side in "LR" if play.actor.occupied.get(f"arm.{side}") is thing)


def held(play: Play) -> Thing | None:
    """What the character holds: in the hand that the step asks for, or else what it took last."""
    things = [thing for thing in play.actor.props.held_by(play.actor).values()
              if play.step.side == "auto" or play.side in hands_on(play, thing)]
    return max(things, key=lambda thing: thing.messages[-1].time, default=None)


def use_holding_hand(play: Play, thing: Thing) -> None:
    """Claims the play's parts, on the side where the thing is."""
    play.side, arms = thing.side, {f"arm.{side}" for side in hands_on(play, thing)}
    wanted = essential(play.chart) | arms
    others = [act.play.claimed for act in play.actor.acts if act.play and act.play is not play]
    if busy := wanted & (play.actor.busy_parts(play) - arms).union(*others):
        raise Failure(f"needs the {PARTS[min(busy)]}, which something else is using")
    play.claimed = wanted


def fetch(play: Play, thing: Thing, sides: str | None = None) -> Script:
    """Goes to the thing and picks it up, unless it is held already. A walk beside the play waits for that."""
    if thing.holder is play.actor:
        use_holding_hand(play, thing)
        return
    actor, sides = play.actor, claim_hands(play, thing, sides)
    with actor.legs_borrowed():
        reach = Reach(play, sides, f'"{thing.name}"')
        if len(sides) == 2 and not thing.prop.is_round:
            reach.square = float(actor.world.yaw[thing.row])

        def aim() -> np.ndarray:
            heading = actor.heading if reach.cue else cmath.phase(thing.placement.place - actor.place)
            return grips(actor, thing, thing.placement, sides, heading)

        yield from reach.approach(aim)
        fingers, slowness = arms_cue(play, sides), reach.slowness(aim())
        yield from reach.to(aim, shape(play, fingers, "pick_up", "reach", sides) * slowness)
        grasp = "grasp flat" if is_flat(thing, actor.size) else "grasp"
        yield from reach.follow(aim, shape(play, fingers, "pick_up", grasp, sides))
        reach.check(aim())
        seconds = shape(play, fingers, "pick_up", "lift", sides) * slowness
        take(play, thing, reach, seconds)
        held_high = raise_load(play, thing, reach, reach.goals[0, 2])
        yield from reach.back(seconds)
        for cue in filter(None, (fingers, reach.cue)):
            cue.end = actor.now
        thing.expect(reach.in_world(reach.homes[sides.index(thing.side)]))
        if (held_high or play.walks_on) and not actor.seated:
            yield from step_back(play, reach.room, LOAD_ROOM[len(sides)])
        if held_high:
            held_high.end = actor.now


def claim_hands(play: Play, thing: Thing, sides: str | None = None) -> str:
    """One hand for a small thing, and both for a big one."""
    actor = play.actor
    if np.sort(2 * thing.prop.half)[1] > ARMFUL * actor.size:
        raise Failure(f'can\'t lift "{thing.name}", which is too big for one. Use Push, Pull or Carry Together')
    _check_free(play, thing)
    sides = sides or ("LR" if needs_both_hands(thing, actor.size) else "")
    play.claim(sides if len(sides) == 1 else None)
    if len(sides) < 2:
        return play.side
    if busy := {"arm.L", "arm.R"} & actor.busy_parts(play):
        raise Failure(f'needs both hands for "{thing.name}", but something else is using the {PARTS[min(busy)]}')
    play.claimed |= {"arm.L", "arm.R"}
    return sides


def take(play: Play, thing: Thing, reach: Reach, seconds: float) -> None:
    """The hands are on it. Within `seconds` it sits in them as it is carried, and their home is the carrying pose."""
    actor, sides = play.actor, reach.sides
    _check_free(play, thing)
    thing.hold(actor, play.side, reach.goals[sides.index(play.side)], both=len(sides) == 2)
    if len(sides) == 1:
        settle = lay_in_hand if is_low(thing, actor.size) and thing.prop.grip is None else stand_in_hand
        settle(thing, actor.size, seconds)
    keep(play, thing, sides, closing_after=0.3 * seconds * is_flat(thing, actor.size))
    start_from_carrying(play, thing, reach)


def keep(play: Play, thing: Thing, sides: str, closing_after: float = 0.0) -> None:
    """Starts the carrying pose, which lasts until the thing leaves the hands."""
    actor = play.actor
    cue = _carrying(play, thing, sides)
    for control, keys in cue.controls.items():
        if "/" in control:
            keys.times = [time + closing_after for time in keys.times]
    actor.cues.append(cue)
    thing.on_leaving.append(lambda: setattr(cue, "end", actor.now))


def start_from_carrying(play: Play, thing: Thing, reach: Reach) -> None:
    controls = _carrying(play, thing, reach.sides).controls
    for home, side in zip(reach.homes, reach.sides, strict=True):
        if keys := controls.get(f"hand.{side}@upper_chest"):
            home[:] = keys.values[-1] + np.pad(reach.chest, (0, 7))


def raise_load(play: Play, thing: Thing, reach: Reach, height: float) -> Cue | None:
    """Where the hands would carry it below `height`, as a child's do at a table, holds it above that instead."""
    actor = play.actor
    lift = min((height - actor.floor) / actor.size + OVER_TABLE - reach.homes[0, 2], MOST_LIFT)
    if lift < OVER_TABLE / 2:
        return None
    cue = arms_cue(play, reach.sides)
    cue.recovery = RAISING * actor.tempo
    thing.raised_by.append(cue)
    reach.homes[:, 2] += lift
    for side, home in zip(reach.sides, reach.homes, strict=True):
        cue.move(f"hand.{side}@upper_chest", actor.now, actor.now + cue.recovery, home - np.pad(reach.chest, (0, 7)))
    return cue


def shape(play: Play, cue: Cue, motion: str, phase: str, sides: str) -> float:
    """Keys a phase of a library motion on each of the sides, from now. Returns how long it takes."""
    now, leading = play.actor.now, play.side
    source = play.assembly if play.assembly.script == motion else play.actor.library[motion]
    phases = [each for each in source.phases if each.name == phase]
    seconds = sum(each.seconds for each in phases) * play.actor.tempo / play.step.pace
    for side in sides:
        play.side = side
        play.key(cue, phases, now, seconds)
    play.side = leading
    return seconds


def _carrying(play: Play, thing: Thing, sides: str) -> Cue:
    """The pose of the motion `carry`, with the hands as far apart and ahead as the thing needs."""
    actor = play.actor
    cue = Cue(actor.reference_body, {f"arm.{side}": "essential" for side in sides}, actor.now, LET_GO * actor.tempo)
    shape(play, cue, "carry", "both hands" if len(sides) == 2 else "one hand", sides)
    if len(sides) == 1:
        return cue
    turn = upright(thing, thing.placed_by(level_hand(thing.side)).turn)
    depth, width = (thing.prop.skin(turn, axis) / actor.size for axis in (rotation.X, rotation.Y))
    for side in sides:
        keys = cue.controls.get(f"hand.{side}@upper_chest")
        for goal in keys.values if keys else ():
            goal[0] = max(goal[0], landmark(actor.reference_body, "chest", side, (0.06, 0, 0))[1][0] + depth)
            goal[1] = math.copysign(width - GRIP_DEPTH, goal[1])
    return cue


def _check_free(play: Play, thing: Thing) -> None:
    if thing.holder and thing.holder is not play.actor:
        raise Failure(f'can\'t take "{thing.name}", which {thing.holder.role.name} holds. Use Give')
