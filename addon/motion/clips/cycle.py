"""A clip taken apart as one stride of a walk or run, for one body. Reference units."""

from dataclasses import dataclass, replace

import numpy as np

from ...body import rotation
from ...body.body import Body, Poses, moved
from ...body.easing import smoothstep
from ...body.rotation import X
from ...body.skeleton import SIDES
from ...errors import Refusal
from ..gait import ANKLE_SETBACK, Table, styles
from .clip import Clip, continuous, sample, yaw_of
from .feet import RATE, leg_frames, slide, soles

POINTS = 48  # in a stance, in a swing, and in the whole stride
DOWN = 0.02  # a sole this near to its lowest is on the ground
SLOWEST, FASTEST_WALK = 0.15, 2.2
LIFTING = 0.03  # seconds for a foot to be off the ground before it sets out, and over its spot before it is down


@dataclass(frozen=True, eq=False)
class Tread:
    """One foot's stance and then its swing, as the carrier of `FootPath` would have it."""

    lands: float  # shares of the stride
    duty: float
    pitch: np.ndarray  # (2 POINTS + 1,)
    toe: np.ndarray
    progress: np.ndarray  # (POINTS + 1,), through the swing
    aside: np.ndarray
    clearance: np.ndarray
    spot: complex  # where it stands, from where the body is as it lands


@dataclass(frozen=True, eq=False)
class Cycle:
    poses: Poses  # (POINTS + 3): on the spot, from one frame before the stride to one after it
    joints: np.ndarray
    seconds: float
    speed: float
    treads: tuple[Tread, ...]
    width: float  # between the feet, in widths of the hips

    @classmethod
    def of(cls, clip: Clip, body: Body) -> "Cycle":
        clip = _one_stride(clip)
        frames, (way, turn) = clip.frames, clip.travel
        rounds = np.arange(3 * frames + 1) / frames
        places = np.interp(rounds, range(4), [place for place, _ in clip.marks(3)])
        heading = turn * rounds + (np.angle(way) - turn / 2 if abs(way) > 0.2 else 0.0)
        poses = moved(moved(clip.played_by(body, 3), -places, 0.0), 0j, -heading)
        poses = moved(poses, -complex(*poses.hips[frames:2 * frames, :2].mean(axis=0)), 0.0)
        poses = Poses(poses.hips, continuous(poses.rotations))

        feet = soles(body, poses[frames:2 * frames + 1])
        backward = [-slide(feet[:, foot]).real * frames / clip.seconds for foot in (0, 1)]
        lowest = feet[:-1, :, :, 2].min(axis=2).T
        down = [(low < low[back > 0].min(initial=1) + DOWN) & (back > 0.05)
                for low, back in zip(lowest, backward, strict=True)]
        speed = float(np.median(np.concatenate(backward)[np.concatenate(down)])) if all(map(np.any, down)) else 0.0
        speed = abs(way) / clip.seconds if abs(way) > 0.2 and speed else speed
        if 0 < speed < FASTEST_WALK:  # captured soles are seldom level: one that is low and still is down too
            down = [on | ((low < low.min() + 3 * DOWN) & (np.abs(back / speed - 1) < 0.25))
                    for on, low, back in zip(down, lowest, backward, strict=True)]
        stances = [_longest(on & (back > 0.55 * speed)) for on, back in zip(down, backward, strict=True)]
        apart, counts = (stances[1][0] - stances[0][0]) / frames % 1, sorted(count for _, count in stances)
        if speed < SLOWEST or not 0.3 < apart < 0.7 or counts[0] < max(0.07 * frames, 0.45 * counts[1]):
            raise Refusal(f'"{clip.name}" is no walk or run: its feet don\'t take turns to step forward. '
                          "Choose an action with at least one whole stride")
        if abs(way) <= 0.2:  # on the spot, it goes as fast as the ground passes under a whole stance
            speed = float(np.mean([np.roll(back, -first)[:count].mean()
                                   for back, (first, count) in zip(backward, stances, strict=True)]))
        treads = tuple(_tread(body, side, poses, first / frames, count / frames, speed, clip.seconds)
                       for side, (first, count) in zip(SIDES, stances, strict=True))
        hips_apart = body.offset("thigh.L")[1] - body.offset("thigh.R")[1]
        return cls(sample(poses, frames * (1 + np.arange(-1, POINTS + 2) / POINTS)), clip.joints, clip.seconds, speed,
                   treads, (treads[0].spot - treads[1].spot).imag / hips_apart)

    def table(self, gait: str) -> Table:
        """The gait's figures, changed so that footsteps fall as the clip's do at its own speed."""
        table = dict(styles()[gait])
        step_time, lead = self.seconds / 2, np.mean([tread.spot.real for tread in self.treads]) + ANKLE_SETBACK
        own = {"step_time": step_time, "duty": np.mean([tread.duty for tread in self.treads]), "width": self.width,
               "lead": lead / (self.speed * step_time)}
        for figure, value in own.items():
            usual, column = np.interp(self.speed, table["speed"], table[figure]), np.array(table[figure])
            column = column * value / usual if figure == "step_time" else column + value - usual
            if figure == "duty":
                column = np.clip(column, 0.1, 0.75)
            if self.speed >= table["speed"][1]:  # stepping on the spot is not the clip's business
                column[0] = table[figure][0]
            table[figure] = column.tolist()
        return table


def ankle_over(body: Body, side: str, pitch: np.ndarray, toe: np.ndarray) -> np.ndarray:
    """(n, 3) from the spot under a flat foot's ankle, as the foot rolls about its heel, its ball or its tip."""
    ahead, _, drop = body.offset(f"toe.{side}")
    # In the foot's upright plane, as forward + up·i.
    ankle, heel, tip = 1j * body.ankle_height, -body.heel_length, ahead + body.toe_length
    ball = ankle + ahead + 1j * drop
    on_toes = tip + (ball - tip) * np.exp(-1j * np.maximum(pitch - toe, 0)) + (ankle - ball) * np.exp(-1j * pitch)
    rolled = np.where(pitch > 0, on_toes, heel + (ankle - heel) * np.exp(-1j * pitch))
    return np.stack([rolled.real, np.zeros(len(pitch)), rolled.imag], axis=-1)


def _one_stride(clip: Clip) -> Clip:
    """The clip, or from a longer one the stride nearest to its middle."""
    times = np.linspace(0, clip.seconds, clip.frames + 1)
    poses = clip.at(times)
    left, right = (leg_frames(clip.body, side, poses)[0][2][:, :2] @ (1, 1j) for side in SIDES)
    ahead = ((left - right) * np.exp(-1j * yaw_of(poses.rotations[:, 0]))).real
    clear = np.flatnonzero(np.abs(ahead) > 0.08)
    passes = clear[1:][(ahead[clear[1:]] > 0) & (ahead[clear[:-1]] < 0)]
    if len(passes) < 2 or (len(passes) == 2 and clip.is_loop and np.ptp(passes) > 0.8 * clip.frames):
        return clip
    first, last = passes[len(passes) // 2 - 1:][:2]
    stride = poses[first:last + 1]
    stride = moved(moved(stride, -complex(*stride.hips[0, :2]), 0.0), 0j, -float(yaw_of(stride.rotations[0, 0])))
    return replace(clip, poses=stride, seconds=float(times[last] - times[first]), cyclic=True)


def _longest(down: np.ndarray) -> tuple[int, int]:
    """The start and length of the longest run, round the end. Gaps of a few frames are closed."""
    reach = range(-RATE // 30, RATE // 30 + 1)
    wide = np.any([np.roll(down, gap) for gap in reach], axis=0)
    down = np.all([np.roll(wide, gap) for gap in reach], axis=0)
    starts = np.flatnonzero(down & ~np.roll(down, 1)).tolist()
    return max(((start, int(np.argmin(np.roll(down, -start)))) for start in starts), key=lambda run: run[1],
               default=(0, 0))


def _tread(body: Body, side: str, poses: Poses, lands: float, duty: float, speed: float, seconds: float) -> Tread:
    """`poses` holds three rounds."""
    shares = np.linspace(0, 1, POINTS + 1)
    since = np.r_[shares[:-1] * duty, duty + shares * (1 - duty)]
    places, turns = leg_frames(body, side, sample(poses, (1 + lands + since) * (len(poses.hips) - 1) / 3))
    forward = rotation.rotate(turns[2], X)
    pitch = np.unwrap(np.arctan2(-forward[:, 2], np.copysign(np.hypot(*forward[:, :2].T), forward[:, 0])))
    level = np.unwrap(np.arctan2(-forward[:, 2], forward[:, 0]))
    pitch += smoothstep(np.abs(level), 0.5, 1.0) * (level - pitch)  # a foot turned out is not steeper for it
    bent = rotation.rotate(rotation.multiply(rotation.inverse(turns[2]), turns[3]), X)
    toe = np.clip(np.arctan2(bent[:, 2], bent[:, 0]), 0, np.maximum(pitch, 0))
    carrier = places[2] - ankle_over(body, side, pitch, toe)
    carrier[:, 0] += speed * seconds * since
    swing = carrier[POINTS:]
    progress = (swing[:, 0] - swing[0, 0]) / (swing[-1, 0] - swing[0, 0])
    _, aside, up = (swing - swing[0] - shares[:, None] * (swing[-1] - swing[0])).T
    lifting = LIFTING / (seconds * (1 - duty))
    progress *= smoothstep(shares, 0, lifting)
    progress += (1 - progress) * smoothstep(shares, 1 - lifting, 1)
    arch = np.sin(np.pi * shares)
    clearance = np.maximum(up, 0) + 0.009 * (smoothstep(arch, 0, 0.5) + smoothstep(arch, 0, 2 * lifting))
    spot = complex(*carrier[[0, POINTS], :2].mean(axis=0))
    return Tread(lands, duty, pitch, toe, progress, aside * arch, clearance, spot)
