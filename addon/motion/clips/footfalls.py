"""The steps that a travelling clip takes. The walk under it takes the same, so that a fade moves no planted foot.

Reference units.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...body import rotation
from ...body.body import Body, Poses, moved
from ...body.skeleton import SIDES
from ..course import Course
from ..cue import Cue
from ..gait import Scale
from ..legs.ascent import Ascent, Foothold
from ..legs.beat import Beat
from .clip import yaw_of
from .feet import blurred, leg_frames, planting
from .layers import ClipCue, last_played, runs_on

SWING = 0.4  # of a first step, whose lifting the clip does not show
SETTLING = 0.1  # from the strike of a heel until its foot counts as planted
HIDDEN = 1.5  # seconds into a clip from which nothing of the walk under it shows
BRISKER = 0.88  # of its own step: a walk that is held back to fall in would lunge
LEAD_IN = 6  # steps in which a walk falls in with the clip that follows it


def clip_steps(body: Body, scale: Scale, course: Course, floor: np.ndarray, cues: Sequence[Cue]) -> tuple[
        list[Ascent], list[Beat]]:
    """Each step as given to the footstep planner, and the beats that lead up to each clip's first."""
    steps, beats = [], []
    for cue in cues:
        if isinstance(cue, ClipCue) and "legs" in cue.parts and runs_on(cue.clip):
            holds = _footholds(body, scale, course, cue)
            if len(holds) < 2 or (period := holds[1].land - holds[0].land) < SWING / 2:
                continue
            given = [hold for hold in holds if hold.land > cue.start / scale.tempo + HIDDEN]
            until = (given[0] if given else holds[-1]).land
            strike, side = holds[0].land - SETTLING, holds[0].side
            own = BRISKER * float(np.interp(strike - 1, course.times, course.style["step_time"]))
            beats += [Beat(strike - (LEAD_IN + 1) * own, own, side, strike - own / 2),
                      Beat(strike - period, period, side, until)]
            # A late first lift leaves the planner the time for its own last step.
            given[:1] = [replace(hold, lift=hold.land - period / 3) for hold in given[:1]]
            steps += [Ascent(hold.lift, hold.land, float(np.interp(hold.land, course.times, floor)), (hold,))
                      for hold in given]
    return steps, beats


def _footholds(body: Body, scale: Scale, course: Course, cue: ClipCue) -> list[Foothold]:
    clip, played = cue.clip, last_played(cue, course.times[-1] * scale.tempo)
    rounds = max(math.ceil(played / clip.seconds - 1e-6), 1)
    poses = moved(clip.played_by(body, rounds), cue.place / scale.size, cue.heading)
    clock = np.linspace(0, rounds * clip.seconds, len(poses.hips))
    times, holds = (cue.start + clock / cue.pace) / scale.tempo, []
    for side, planted in enumerate(blurred(planting(body, poses), 0.03).T > 0.5):
        stances = np.flatnonzero(np.diff(np.r_[False, planted, False])).reshape(-1, 2)
        for number, (first, end) in enumerate(stances.tolist()):
            if first > 0 and clock[first] < played:
                lift = times[stances[number - 1, 1]] if number else times[first] - SWING
                place, yaw = _flattest(body, SIDES[side], poses[first:end])
                heading = np.interp(times[first], course.times, course.heading)
                holds.append(Foothold(side, float(lift), float(times[first]), place,
                                      float(heading + rotation.wrap(yaw - heading))))
    return sorted(holds, key=lambda hold: hold.land)


def _flattest(body: Body, side: str, stance: Poses) -> tuple[complex, float]:
    (_, _, ankles, _), (_, _, turns, _) = leg_frames(body, side, stance)
    row = ankles[:, 2].argmin()
    return complex(*ankles[row, :2]), float(yaw_of(turns[row]))
