"""Acts a Clip step: on the parts that are free, and with the character carried along by the clip's own travel."""

import cmath
import math
import random
from typing import TYPE_CHECKING

from ..mind.clip_step import ClipStep
from ..motion.assemblies.assembly import Assembly
from ..motion.clips.clip import Clip
from ..motion.clips.layers import ClipCue, runs_on
from ..world.steering import TICK
from .orders.order import Order
from .play import Play, Script

if TYPE_CHECKING:
    from .actor import Actor


class ClipPlay(Play):
    def __init__(self, actor: "Actor", step: ClipStep, clip: Clip, chance: random.Random) -> None:
        super().__init__(
            actor, step, Assembly("clip", clip.name, "", (), step.entry.parts if step.entry else {}), chance
        )
        self.clip, self.blend, self.hold = clip, max(step.blend, TICK), step.hold

    def script(self) -> Script:
        actor, step, clip, chart = self.actor, self.step, self.clip, dict(self.chart)
        if chart.get("legs") == "essential":
            yield from self.until(actor.get_up(step.pace))
        self.claim("R")
        if self.legs_are_busy:
            chart.pop("legs", None)
        if "legs" in chart:
            self.claimed.add("legs")
            chart["legs"] = "essential"
            if not runs_on(clip):
                yield from self.halt()
        cue = ClipCue(actor.reference_body, chart, actor.now, self.blend, clip=clip, pace=step.pace, place=actor.place,
                      heading=actor.heading)
        self.cues.append(cue)
        actor.cues.append(cue)

        timed, length = step.end is not None or step.seconds > 0, max(step.times, 1) * clip.seconds
        rides = not timed and not step.times and actor.legs is not None and (clip.is_loop or self.hold)
        if self.hold or not (timed or rides):
            cue.length = length
        if timed:
            ends = actor.now + step.seconds if step.end is None else step.end
        else:
            ends = math.inf if rides or self.hold else actor.now + max(length / step.pace, self.blend)
        carries = "legs" in chart and any(clip.travel)
        if carries:
            actor.take_legs(self, Order())
        while True:
            if carries:
                self._carry(cue)
            if actor.now > ends - TICK / 2 or (rides and actor.legs is None):
                return
            yield None if carries or rides else ends

    def _carry(self, cue: ClipCue) -> None:
        actor, movers = self.actor, self.actor.orders.movers
        played = min((actor.now - cue.start) * cue.pace, cue.length)
        before = min(max(actor.now - TICK - cue.start, 0) * cue.pace, cue.length)
        (place, heading), (earlier, _) = self.clip.root(played), self.clip.root(before)
        movers.place[actor.row] = cue.place + place * cmath.rect(actor.size, cue.heading)
        movers.heading[actor.row] = cue.heading + heading
        movers.speed[actor.row] = max(((place - earlier) * cmath.rect(actor.size, -heading)).real / TICK, 0)
