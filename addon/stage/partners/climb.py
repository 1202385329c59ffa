"""The two ways to help someone onto a ledge: a hand from above, and a boost from below."""

import cmath
import math
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ...body import rotation
from ...body.easing import smoothstep
from ...body.plane import raised
from ...body.rotation import Z
from ...motion.blend import sample
from ...motion.cue import Cue
from ...motion.landmarks import hand_goal
from ...world.steering import TICK
from ..climbing.ledges import FOOT_OF_IT, Ledge, approach
from ..climbing.up import climb
from ..furniture.approach import take_place
from ..furniture.leaning import LEAN, trunk_length
from ..orders.order import shuffle
from ..play import Failure, Play, Script, both
from ..reaching.reaching import Reach, arms_cue
from .hands import Pair, arm, claim, clasp, shoulder_height

if TYPE_CHECKING:
    from ..actor import Actor

# Reference metres.
BESIDE = 0.3  # that each of the two needs between their lines
FROM_RIM = 0.2  # of a body's middle, on a ledge's sides and back
AT_RIM, BACKED_OFF = 0.42, 1.15  # where the helper stands above, at first and at last
BEHIND = 0.24  # that each of the two needs between their hips, in a boost
HIP_FLESH = 0.07  # outside the hip joint
FOLLOW_THROUGH = 0.25  # reference seconds


def pull_up(climber: Play, helper: Play, ledge: Ledge, name: str) -> Script:
    """The helper stands above, to the climber's right, and backs off as the climber comes up."""
    one, other = climber.actor, helper.actor
    ledge, stand, backed, facing = _places_at(ledge, one, other, name)
    half_turned = facing + math.remainder(cmath.phase(-ledge.inward) - facing, math.tau) / 2
    for play in (climber, helper):
        claim(play, "R")
    pair = Pair(climber, helper)
    yield from both(approach(climber, ledge), take_place(helper, stand, facing))

    body, hand = _Climbing(climber), arms_cue(climber, "R")
    reach = Reach(helper, "R", f'the hand of "{one.role.name}"')
    reach.watching = False

    def span() -> np.ndarray:
        """From the climber's shoulder to where the helper's would pull from."""
        pulls_from = other.place + cmath.rect(0.15 * other.size, other.heading - 1)
        return raised(pulls_from, shoulder_height(other) - 0.35 * arm(other)) - body.shoulder()

    def goals() -> list[np.ndarray]:
        way, length = rotation.unit(span()), float(rotation.length(span()))
        point = body.shoulder() + way * min(0.92 * arm(one), length * arm(one) / (arm(one) + arm(other)))
        return clasp(one, other, "R", point, math.atan2(way[1], way[0]), 0.75 * math.asin(way[2]))

    def key(share: float) -> None:
        goal = _rising_hand(goals()[0], body.shoulder(), arm(one), ledge.inward, float(smoothstep(share)))
        hand.follow("hand.R@world", one.now, goal, float(smoothstep(share, 0, 0.5)))
        reach.part_way(goals()[1], share)
        climber.watch(pair.cues[0], raised(other.place, shoulder_height(other)))
        helper.watch(pair.cues[1], body.shoulder() + 0.2 * one.size * Z)

    def ramp(start: float, end: float, seconds: float) -> Script:
        began = one.now
        while one.now < began + seconds:
            key(start + (end - start) * (one.now - began) / seconds)
            yield None

    def pull() -> Script:
        while not body.is_up() and rotation.length(span()) > 0.42 * (arm(one) + arm(other)):
            if body.hips()[2] > ledge.top + 0.1 * one.size and body.has_left_floor():
                other.take_legs(helper, shuffle(backed, half_turned))
            key(1.0)
            yield None
        yield from ramp(1, 1, pair.key("let go"))
        yield from ramp(1, 0, pair.key("lower"))
        key(0.0)

    reach.check(goals()[1])
    yield from ramp(0, 1, pair.key("reach", slowness=reach.slowness(goals()[1])))
    yield from ramp(1, 1, pair.key("clasp"))
    climber.side = "L"  # the foot that leads
    going_up = body.start(climb(climber, ledge, free_hand="R"))
    climber.side = "R"
    yield from both(going_up, pull())


def _places_at(ledge: Ledge, one: "Actor", other: "Actor", name: str) -> tuple[Ledge, complex, complex, float]:
    """Where the first climbs, where the other stands at first and at last, and the way that it faces."""
    face = ledge.face
    apart, margin = BESIDE * (one.size + other.size), FROM_RIM * max(one.size, other.size)
    if 2 * face.half_width < apart + 1.8 * margin or face.depth < (AT_RIM + FROM_RIM) * other.size:
        raise Failure(f'finds no room for two on "{name}". Widen it')
    left = 1j * ledge.inward
    middle = face.abreast(one.place - left * apart / 2, apart / 2 + 1.5 * margin)
    ledge = replace(ledge, edge=middle + left * apart / 2)
    stand = middle - left * apart / 2 + AT_RIM * other.size * ledge.inward
    backed = stand + ledge.inward * (min(BACKED_OFF * one.size, face.depth - margin) - AT_RIM * other.size)
    facing = cmath.phase(ledge.edge - 0.3 * apart * left - stand)
    return ledge, stand, backed, facing


def _rising_hand(goal: np.ndarray, shoulder: np.ndarray, length: float, inward: complex, eased: float) -> np.ndarray:
    """The climber's hand comes up in front of its chest, clear of the wall, with the elbow clear of the ribs."""
    low = shoulder + length * raised((0.3 - 0.2j) * inward, -1.0)
    near = shoulder + length * raised((0.7 - 0.3j) * inward, -0.2)
    goal[:3] = (1 - eased) ** 2 * low + 2 * eased * (1 - eased) * near + eased**2 * goal[:3]
    hanging = np.concatenate([raised(1j * inward), raised(0.6 * inward, -0.8)])
    goal[3:9] = hanging + eased * (goal[3:9] - hanging)
    return goal


def boost(climber: Play, helper: Play, ledge: Ledge) -> Script:
    """The helper stands behind, takes the climber by the hips, and heaves for as long as it can reach."""
    one, other = climber.actor, helper.actor
    for side in "LR":
        claim(helper, side)
    claim(climber, "R")
    pair, heading = Pair(climber, helper), cmath.phase(ledge.inward)
    stand = ledge.edge + (FOOT_OF_IT * one.size - BEHIND * (one.size + other.size)) * ledge.inward
    yield from approach(climber, ledge)
    yield from take_place(helper, stand, heading, ledge.row)
    body, reach = _Climbing(climber), Reach(helper, "LR", f'the hips of "{one.role.name}"')
    width = one.role.body.offset("thigh.L")[1] + HIP_FLESH * one.size

    def grips() -> np.ndarray:
        middle = body.hips() + raised(-0.05 * one.size * ledge.inward, 0.02 * one.size)
        rise = (middle[2] - shoulder_height(other)) / arm(other) + 0.5
        return np.array([hand_goal(middle + raised(width * left), raised(-left), raised(ledge.inward, rise), 30)
                         for left in (1j * ledge.inward, -1j * ledge.inward)])

    def heave() -> Script:
        """The hands leave while they still have room to follow through."""
        last, seconds = reach.goals, FOLLOW_THROUGH * other.tempo
        while True:
            reach.hold(grips())
            last, onward = reach.goals, (reach.goals - last) / TICK * seconds / 2
            is_high = last[0, 2] > shoulder_height(other)
            if body.is_up() or (is_high and reach.shortfall(last + onward) > -0.06 * other.size):
                break
            yield None
        began = other.now
        pair.key("wait", "let go")
        yield from reach.follow(lambda: last + onward * (1 - max(1 - (other.now - began) / seconds, 0) ** 2), seconds)
        yield from reach.back(pair.key("wait", "lower"))

    yield from reach.to(grips, pair.key("wait", "brace", reach.slowness(grips())))
    yield from both(body.start(climb(climber, ledge)), heave())


class _Climbing:
    """Where a climb's keys put the body on the present tick."""

    def __init__(self, play: Play) -> None:
        self._play, self._actor = play, play.actor
        self._cue: Cue | None = None
        self._standing, self._heading = play.actor.world.position(play.actor.row), play.actor.heading

    def start(self, climb: Script) -> Script:
        before = len(self._play.cues)
        next(climb)
        self._cue = self._play.cues[before]
        return climb

    def keyed(self, control: str, free: np.ndarray) -> np.ndarray:
        keys, now = self._cue.controls.get(control) if self._cue else None, self._actor.now
        if not keys:
            return free
        weight, value = sample(keys, np.array([now]))
        return free + weight[0] * (value[0] - free) if now < keys.times[1] else value[0]  # it ends where it is keyed to

    def hips(self) -> np.ndarray:
        return self.keyed("hips@world", self._standing)

    def shoulder(self) -> np.ndarray:
        actor = self._actor
        lean = math.radians(self.keyed("hips/flex", np.zeros(1))[0] / LEAN["hips/flex"])
        trunk, right = trunk_length(actor) * actor.size, actor.role.body.offset("shoulder.R")[1]
        aside = right + actor.role.body.offset("upper_arm.R")[1]
        return self.hips() + raised(complex(trunk * math.sin(lean), aside) * cmath.rect(1, self._heading),
                                   trunk * math.cos(lean))

    def has_left_floor(self) -> bool:
        return bool(self.hips()[2] > self._standing[2] + 0.02 * self._actor.size)

    def is_up(self) -> bool:
        return self._cue is not None and self._actor.now > self._cue.end - 0.3 * self._actor.tempo
