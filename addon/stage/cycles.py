"""One seamless round of a motion, as poses whose last is the first again."""

from collections.abc import Generator
from dataclasses import replace

import numpy as np

from ..body import rotation
from ..body.body import Poses, moved
from ..body.plane import flat
from ..errors import Refusal
from ..mind.tree import Step
from ..motion.assemblies.assembly import Assembly, Library, of_kind, unfold
from ..motion.clips.clip import SAME_POSE, Clip, continuous, nudged, sample
from ..motion.clips.layers import runs_on
from ..motion.gait import reference_body
from ..motion.pose import pose
from ..world.steering import TICK
from .director import direct
from .stage import Part, Role, Stage

GAITS = ("walk", "run", "trot")
STRIDE = 0.25, 2.6  # the least and most reference seconds, as are the next four
BREATHS = 3.0, 5.0
SETTLING = 2.0
WIND_UP = 0.25  # by which a motion's anticipation and settling reach past its ends
LONGEST = 20.0
FINE = 120  # poses a second among which the best match is sought

Span = tuple[Part, float, float]  # a take, and the seconds at which its cycle begins and ends


def motion_cycle(
    role: Role, step: Step, library: Library, frame_rate: float, in_place: bool
) -> Generator[float, None, Poses]:
    """A stride of a gait, the part of a motion that repeats, or the whole of one that doesn't."""
    tempo, assembly = role.scale.tempo, of_kind(library, role.body.kind).get(step.motion)
    if assembly and assembly.mode == "once":
        part, first, last = yield from _whole(role, step, library, assembly)
    else:
        part, first, last = yield from _repeat(role, step, library, assembly)
    poses = pose(part.locomotion, np.linspace(first, last, max(round((last - first) * frame_rate), 2) + 1))
    ground, start = flat(poses.hips), complex(*role.mark.position[:2])
    way = complex(ground[-1] - ground[0])
    if abs(way) < 0.1 * role.scale.size:
        return closed(poses, 0j)
    forward = np.exp(1j * role.mark.heading)
    if step.motion in GAITS:
        way = (way / forward).real * forward
        poses = moved(poses, start - (ground - way * np.linspace(0, 1, len(ground)))[:-1].mean(), 0.0)
    poses = closed(poses, way)
    if not in_place:
        return poses
    course = part.locomotion.course
    place = course.at(course.place, np.linspace(first, last, len(ground)) / tempo) * role.scale.size
    return closed(moved(poses, place[0] - place, 0.0), 0j)


def clip_cycle(role: Role, clip: Clip, frame_rate: float, in_place: bool) -> Poses:
    """The middle one of three rounds, so that it has both halves of the seam."""
    shares = np.linspace(0, 1, max(round(clip.seconds * frame_rate), 2) + 1)
    poses = clip.played_by(reference_body(role.body), 3)
    poses = sample(Poses(poses.hips, continuous(poses.rotations)), (1 + shares) * clip.frames)
    way, turn = clip.travel
    poses = closed(moved(moved(poses, -way, 0.0), 0j, -turn), way, turn)
    if in_place:
        places = shares * way if runs_on(clip) else np.array([clip.root(share * clip.seconds)[0] for share in shares])
        poses = moved(moved(poses, -places, 0.0), 0j, -turn * shares)
    x, y, z = role.mark.position
    poses = Poses(poses.hips * role.scale.size + (0, 0, z), poses.rotations)
    return moved(poses, complex(x, y), role.mark.heading)


def closed(poses: Poses, way: complex, turn: float = 0.0) -> Poses:
    """What the last pose lacks of being the first, turned and carried by `way`, is shared out over all."""
    return nudged(poses, poses[-1:], moved(poses[:1], way, turn), np.linspace(0, 1, len(poses.hips)))


def _whole(role: Role, step: Step, library: Library, assembly: Assembly) -> Generator[float, None, Span]:
    tempo = role.scale.tempo
    part = yield from _act(role, step, library, LONGEST * tempo)
    if not part.history.outcomes:
        raise Refusal(f'"{step.name}" does not end by itself. Bake it, and export the baked frames')
    ended = max(tick for tick, _ in part.history.outcomes.values()) * TICK
    first, last = -WIND_UP * tempo, ended + (assembly.recovery + WIND_UP) * tempo
    before, after = pose(part.locomotion, np.array([first, last])).rotations
    if np.abs(rotation.dot(before, after)).min() < np.cos(SAME_POSE / 2):
        raise Refusal(f'"{step.name}" does not come back to the pose that it starts in. '
                      "Bake it with a step that does, and export the baked frames")
    return part, first, last


def _repeat(role: Role, step: Step, library: Library, assembly: Assembly | None) -> Generator[float, None, Span]:
    tempo, own = role.scale.tempo, of_kind(library, role.body.kind)
    least, most = STRIDE if step.motion in GAITS else BREATHS
    lead_in = SETTLING
    if assembly:
        opening, within = (sum(phase.seconds for phase in unfold(assembly.phases[span], own))
                          for span in (slice(assembly.loop[0]), slice(assembly.loop[0], assembly.loop[1] + 1)))
        least, most, lead_in = 0.85 * within, 1.15 * within, opening + 1
    if most > LONGEST:
        raise Refusal(f'"{step.name}" repeats only after {LONGEST:.0f} s. Bake it, and export the baked frames')
    sought = (lead_in * tempo, (lead_in + most + 3) * tempo)
    part = yield from _act(role, replace(step, seconds=sought[1] + LONGEST * tempo), library, sought[1])
    return part, *_best_match(part, *sought, least * tempo, most * tempo)


def _act(role: Role, step: Step, library: Library, seconds: float) -> Generator[float, None, Part]:
    part = next((yield from direct(Stage([replace(role, tree=step, enter_moving=True)], seconds, library=library))))
    if part.warnings:
        raise Refusal(f"{part.warnings[0]}. Bake it in a scene, and export the baked frames")
    return part


def _best_match(part: Part, start: float, end: float, least: float, most: float) -> tuple[float, float]:
    """Two moments, between `least` and `most` apart, at which the pose is most alike and going the same way."""
    rate = FINE / part.role.scale.tempo
    times = np.arange(start, end, 1 / rate)
    turns = continuous(pose(part.locomotion, times).rotations).reshape(len(times), -1)
    features = np.c_[turns, np.gradient(turns, axis=0) * 0.08 * FINE]
    gaps = range(max(round(least * rate), 2), max(round(most * rate), 3) + 1)
    misses = [rotation.length(features[gap:] - features[:-gap]) for gap in gaps]
    best = np.array([miss.min() for miss in misses])
    # Two strides may match a little better than one.
    chosen = int(np.argmax(best <= best.min() + 0.1 * (best.max() - best.min())))
    chosen += int(best[chosen:chosen + FINE // 8].argmin())
    first = int(misses[chosen].argmin())
    return float(times[first]), float(times[first + gaps[chosen]])
