"""When each clip shows on each part of the body, and how much. Reference units, on the course's samples."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ...body import rotation
from ...body.body import Body, Poses, moved
from ...body.easing import smoothstep
from ...body.rotation import Z
from ...body.skeleton import INDEX
from .. import signals
from ..blend import Blend
from ..course import Course
from ..cue import Cue
from ..gait import Scale
from .clip import TRAVELLING, Clip, continuous, sample
from .feet import soles
from .stride import Stride

UPPER = ("trunk", "head", "arm.L", "arm.R")
STEPS, HURRY = 1.6, 0.6  # times the blend
BEYOND = 4  # samples that a layer has on either side, for the splines through them
MOST_TWIST = np.radians(45)  # of the clip's hips, that the spine makes up for when the legs are not the clip's



@dataclass(eq=False, kw_only=True)
class ClipCue(Cue):
    """`recovery` is its time to fade in, too."""

    clip: Clip
    pace: float
    length: float = math.inf  # in the clip's own seconds, if it is known to end with a round
    place: complex = 0j  # of its mark in the world
    heading: float = 0.0


@dataclass(frozen=True, eq=False)
class Layer:
    weights: dict[str, np.ndarray]  # by part. That of the legs is an even ramp, which each foot has its own part of
    joints: np.ndarray
    poses: Callable[[signals.Sampler], Poses]
    stepwise: np.ndarray | float = 0.0  # 1 where its stance is stepped into or out of, a foot at a time
    first: int = 0  # the sample at which its own begin. It has none far from where it shows


def plan_layers(
    body: Body, scale: Scale, course: Course, floor: np.ndarray, strides: Sequence[Stride], cues: Sequence[Cue],
    mixed: Blend,
) -> list[Layer]:
    seconds = course.times * scale.tempo
    clips = sorted((cue for cue in cues if isinstance(cue, ClipCue) and cue.parts), key=lambda cue: cue.start)
    if not strides and not clips:
        return []
    # A gesture adds to a clip's trunk, but takes its head or arm.
    free = {part: 1 - mixed.taken(part, len(seconds)) * (part != "trunk") for part in UPPER}
    free["head"] = free["head"] * (1 - course.attention)
    layers = [Layer({part: stride.weight * free[part] for part in UPPER}, stride.cycle.joints, _striding(stride))
              for stride in strides]
    last, ground = seconds[-1], signals.smooth(floor, 0.15)
    slowest = STEPS * max((cue.recovery for cue in clips), default=0)
    for number, cue in enumerate(clips):
        # Its own two fades and its heir's take no longer than three of the slowest.
        first, stop = np.searchsorted(seconds, (cue.start, cue.end + 3 * slowest + 0.1)).tolist()
        span = slice(max(first - BEYOND, 0) if cue.start > 0 else 0, stop + BEYOND)
        own, weights = seconds[span], {}
        enters, leaves = _stands_still(cue, last)
        stepwise = enters + (leaves - enters) * smoothstep(own - cue.start - _fades(cue, "legs", last)[0], 0, 0.05)
        for part, need in cue.parts.items():
            ramp = _ramp(cue, part, clips[number + 1:], own, last)
            for earlier in clips[:number] if need == "optional" else ():
                if earlier.parts.get(part) == "essential" and earlier.end > cue.start:
                    ramp = ramp * (1 - _ramp(earlier, part, [], own, last))
            weights[part] = ramp if part == "legs" else smoothstep(ramp) * free[part][span]
        runs_out = _runs_out(cue, last) and not any(_heir(cue, part, clips[number + 1:]) for part in cue.parts)
        playing = _playing(cue, body, scale, own, ground[span], runs_out)
        layers.append(Layer(weights, cue.clip.joints, playing, stepwise, span.start))
    return layers


def _striding(stride: Stride) -> Callable[[signals.Sampler], Poses]:
    return lambda read: stride.poses(read(stride.phase), read(stride.vigour))


def _ramp(cue: ClipCue, part: str, later: Sequence[ClipCue], seconds: np.ndarray, last: float) -> np.ndarray:
    """A clip that another follows stays until that has faded in, or the stand would show between them."""
    # A short clip holds its last pose until the feet have arrived.
    end = max(min(cue.end, last), cue.start + _fades(cue, part, last)[0])
    fade_in, fade_out = _fades(cue, part, last)
    if heir := _heir(cue, part, later):
        end = max(heir.start + _fades(heir, part, last)[0], end)
    elif _runs_out(cue, last):
        end -= fade_out
    # A clip that opens the shot is there from its first frame.
    entered = np.clip((seconds - cue.start) / fade_in, 0, 1) if cue.start > 0 else 1.0
    return entered * np.clip(1 - (seconds - end) / fade_out, 0, 1)


def _heir(cue: ClipCue, part: str, later: Sequence[ClipCue]) -> ClipCue | None:
    return next((other for other in later if part in other.parts and abs(other.start - cue.end) < 0.1), None)


def _runs_out(cue: ClipCue, last: float) -> bool:
    """It ends in mid-stride with nothing to go on with, as a captured walk does, and so fades in its last moments."""
    return (not cue.clip.is_loop and cue.end < last and abs((cue.end - cue.start) * cue.pace - cue.length) < 0.1
            and cue.length > 2 * cue.recovery * cue.pace and runs_on(cue.clip))


def _played(cue: ClipCue, last: float) -> float:
    """How far it gets by its end, in its own seconds."""
    return min((min(cue.end, last) - cue.start) * cue.pace, cue.length)


def last_played(cue: ClipCue, last: float) -> float:
    """How far a clip that `runs_on` is seen, in its own seconds."""
    played = _played(cue, last)
    return played if _runs_out(cue, last) else played + cue.recovery * cue.pace


def _fades(cue: ClipCue, part: str, last: float) -> tuple[float, float]:
    """Two steps take longer than a plain fade, and a clip that starts in mid-movement must be caught up with sooner."""
    enters, leaves = _stands_still(cue, last)
    if part == "legs":
        return cue.recovery * (STEPS if enters else HURRY), cue.recovery * (STEPS if leaves else 1)
    return min(cue.recovery * (1 if enters else HURRY), max(cue.clip.seconds / cue.pace / 2, 0.25)), cue.recovery


def _stands_still(cue: ClipCue, last: float) -> tuple[bool, bool]:
    """Whether its feet stay on the floor as it fades in, and are there as it ends."""
    clip, played = cue.clip, _played(cue, last)
    ending = (played - 1e-6) % clip.seconds
    enters, leaves = (
        soles(clip.body, clip.at(np.linspace(start, end, 5)))
        for start, end in ((0, min(cue.recovery * cue.pace, clip.seconds)), (max(ending - 0.1, 0), ending)))

    def still(feet: np.ndarray) -> bool:
        return bool(np.ptp(feet[:, :, 1], axis=0).max() < 0.06 and feet[..., 2].min(axis=2).max() < 0.06)

    return still(enters), still(leaves)


def _playing(
    cue: ClipCue, body: Body, scale: Scale, seconds: np.ndarray, ground: np.ndarray, runs_out: bool
) -> Callable[[signals.Sampler], Poses]:
    clip = cue.clip
    played = _played(cue, seconds[-1])
    clock = (seconds - cue.start) * cue.pace
    if runs_out:
        clock = np.minimum(clock, played)
    elif runs_on(clip) and (min(cue.end, seconds[-1]) - cue.start) * cue.pace < cue.length + 0.1:
        clock = np.minimum(clock, played + 2 * cue.recovery * cue.pace)
    elif played < cue.length:
        clock = np.minimum(clock, played) + 0.2 * np.tanh(np.maximum(clock - played, 0) / 0.2)
    else:
        clock = np.minimum(clock, played)
    rounds = max(math.ceil(clock[-1] / clip.seconds - 1e-6), 1)
    poses = clip.played_by(body, rounds)
    if "legs" in cue.parts:
        poses = moved(poses, cue.place / scale.size, cue.heading)
    else:
        poses = _twisted_at_the_waist(poses, clip.marks(rounds)[-1][1])
    poses = Poses(poses.hips, continuous(poses.rotations))

    # Each joint's sign is settled once for each fade, or one that passes half a turn in it would jump.
    first, last = np.where(poses.rotations[[0, round(played / clip.seconds * clip.frames)], :, :1] < 0, -1, 1)

    def at(read: signals.Sampler) -> Poses:
        posed = sample(poses, np.clip(read(clock) / clip.seconds, 0, rounds) * clip.frames)
        signs = np.where(read(clock)[:, None, None] < 0.75 * played, first, last)
        return Poses(posed.hips + read(ground)[:, None] * Z, posed.rotations * signs)

    return at


def runs_on(clip: Clip) -> bool:
    """It travels from its first moment to its last, as a walk with root motion does."""
    moments = np.array([0, 0.1, 0.9, 1]) * clip.seconds
    places = np.array([clip.root(moment)[0] for moment in moments])
    return bool((np.abs(np.diff(places))[::2] > TRAVELLING * 0.1 * clip.seconds).all())


def _twisted_at_the_waist(poses: Poses, turned: float) -> Poses:
    """So that the chest faces as in the clip, on hips that face ahead."""
    rotations = moved(poses, 0j, -np.linspace(0, turned, len(poses.hips))).rotations
    hips = np.where(rotations[:, :1, :1] < 0, -rotations[:, :1], rotations[:, :1])[:, 0]
    share = MOST_TWIST / np.maximum(2 * np.arccos(np.clip(hips[:, 0], 0, 1)), MOST_TWIST)
    spine = rotations[:, INDEX["spine"]]
    spine[:] = rotation.multiply(rotation.mix(rotation.IDENTITY, hips, share), spine)
    return Poses(poses.hips, rotations)
