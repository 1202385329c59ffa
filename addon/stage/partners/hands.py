"""Where the hands of two bodies meet, and how both keep time and each other's eye meanwhile."""

import cmath
import math
from typing import TYPE_CHECKING

import numpy as np

from ...body import rotation
from ...body.plane import raised
from ...body.rotation import Z
from ...motion import parts
from ...motion.landmarks import ARM, arm_length, hand_goal
from ..play import Failure, Play
from ..reaching.reaching import Reach

if TYPE_CHECKING:
    from ..actor import Actor

# Reference metres.
HANDY = 0.45  # from the hips to a hand held out, with the elbow near the side
STOOPING = 0.56  # the same for a hand held low
PALM_AHEAD, PALM_OFF = 0.012, 0.009  # a hand's grip point, from the middle of its palm's skin
CROSSED = math.radians(24)  # by which each of two clasped hands points down past the other
INWARD = math.radians(14)  # by which a forearm points across the body


class Pair:
    """Two plays that keep time together. Index 0 is the one who asked."""

    def __init__(self, host: Play, guest: Play) -> None:
        self.plays, self.actors = (host, guest), (host.actor, guest.actor)
        self.cues = host.cue(), guest.cue()

    def key(self, phase: str, others: str = "", slowness: float = 1.0) -> float:
        """Keys a phase on both, or `others` on the second, for the same time. Returns those seconds."""
        host = self.plays[0]
        tempo = sum(actor.tempo for actor in self.actors) / 2
        seconds = sum(each.seconds for each in host.phases(phase)) * tempo * slowness / host.step.pace
        for play, cue, name in zip(self.plays, self.cues, (phase, others or phase), strict=True):
            play.key(cue, play.phases(name), host.actor.now, seconds)
        return seconds

    def meet_eyes(self, reaches: tuple[Reach | None, ...] = (None, None)) -> None:
        for play, cue, other, reach in zip(self.plays, self.cues, self.actors[::-1], reaches[::-1], strict=True):
            play.watch(cue, eyes_of(other, reach))

    def finish(self) -> None:
        """Hands the bodies back, while the step itself goes on."""
        for play in self.plays:
            for cue in play.cues:
                cue.end = min(cue.end, play.actor.now)


def claim(play: Play, side: str) -> None:
    """As `Play.claim`, but a Failure says whose part is busy."""
    try:
        play.claim(side)
    except Failure:
        part = min(parts.essential(play.chart) & play.actor.busy_parts(play))
        name = play.actor.role.name
        raise Failure(f'needs the {parts.PARTS[part]} of "{name}", {play.actor.why_taken(part)}') from None


def free_side(*plays: Play) -> str:
    """The hand that the first asks for, or the other if it doesn't mind and any of them has that one full."""
    first = plays[0]
    busy = set[str]().union(*(play.actor.busy_parts(play) for play in plays))
    other = "L" if first.side == "R" else "R"
    swaps = first.step.side == "auto" and f"arm.{first.side}" in busy and f"arm.{other}" not in busy
    return other if swaps else first.side


def slowness(reaches: tuple[Reach, ...], goals: np.ndarray) -> float:
    """Of whoever must stoop most. One bends to a person with more care than to a thing."""
    return max(reach.slowness(goals) for reach in reaches) ** 2


def arm(actor: "Actor") -> float:
    return arm_length(actor.reference_body, "R") * actor.size


def shoulder_height(actor: "Actor") -> float:
    body = actor.role.body
    trunk = sum(body.offset(joint)[2] for joint in ("spine", "chest", "upper_chest", "shoulder.R", "upper_arm.R"))
    return actor.floor + body.leg_length + body.ankle_height + float(trunk)


def eyes_of(actor: "Actor", reach: Reach | None = None) -> np.ndarray:
    """Where its eyes are, with any bending that a reach asks of it."""
    def keyed(control: str) -> float:
        keys = reach.cue.controls.get(control) if reach and reach.cue else None
        return keys.weights[-1] * float(keys.values[-1][0]) if keys else 0.0

    hips = actor.world.position(actor.row)
    height = shoulder_height(actor) + 0.22 * actor.size - hips[2]
    lean = math.radians(keyed("hips/flex") + 0.85 * keyed("spine/flex") + 0.6 * keyed("chest/flex"))
    ahead = cmath.rect(height * math.sin(lean) + (keyed("hips/forward") + 0.06) * actor.size, actor.heading)
    return np.add(hips, (ahead.real, ahead.imag, height * math.cos(lean) + keyed("hips/up") * actor.size))


def handy_height(one: "Actor", other: "Actor") -> float:
    """Between their elbows, but not above the shorter one's shoulder."""
    elbows = [shoulder_height(actor) - 0.62 * arm(actor) for actor in (one, other)]
    return min(sum(elbows) / 2, *(shoulder_height(actor) - 0.1 * arm(actor) for actor in (one, other)))


def handy_distance(actor: "Actor", height: float) -> float:
    below = (shoulder_height(actor) - height) / arm(actor)
    return float(np.interp(below, (0.1, 0.6, 0.95, 1.4), (STOOPING, HANDY, HANDY - 0.03, STOOPING))) * arm(actor) / ARM


def between(one: "Actor", other: "Actor") -> np.ndarray:
    """The point that is handy for both, where they stand."""
    height = handy_height(one, other)
    near, far = handy_distance(one, height), handy_distance(other, height)
    place = one.place + (other.place - one.place) * near / (near + far)
    return raised(place, height)


def clasp(one: "Actor", other: "Actor", side: str, point: np.ndarray, heading: float, tilt: float) -> list[np.ndarray]:
    """A `hand_goal` for each, palm to palm at a point. The first one's arm is along `heading`, and `tilt` upward."""
    inward = 1 if side == "R" else -1
    level = cmath.rect(1, heading + inward * INWARD)
    forward, goals = raised(level), []
    for actor, way in ((one, 1), (other, -1)):
        palm, pitch = np.cross(Z, way * forward) * inward, way * tilt - CROSSED
        fingers = rotation.unit(way * forward * math.cos(pitch) + Z * math.sin(pitch))
        larger = 1 - min(arm(one), arm(other)) / arm(actor)  # a small hand lies in a large one's fingers
        offset = (PALM_AHEAD - 0.04 * larger) * fingers + PALM_OFF * palm
        goals.append(hand_goal(point + offset * arm(actor) / ARM, palm, fingers, 12))
    return goals


def forearm_tilt(one: "Actor", other: "Actor", height: float) -> float:
    """Of the line between their elbows, from the first."""
    def rise(actor: "Actor") -> float:
        return float(np.clip((height - shoulder_height(actor)) / arm(actor) + 0.6, -0.5, 0.5))

    return 0.6 * (rise(one) - rise(other))
