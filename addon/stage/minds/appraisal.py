"""What happens on the stage, as causes of feelings."""

from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from ...body.plane import xy
from ...mind.feelings import EMOTIONS, exposure
from ...mind.feelings.exposure import ANGER, FEAR
from ...mind.feelings.state import Stir
from ...motion.catalog import BUILT_IN
from ...world.steering import TICK
from ..partners.choice import partner_of
from ..play import Failure
from ..system import System

if TYPE_CHECKING:
    from ..actor import Act, Actor
    from ..director import Director

# Ticks between two looks. Causes are rates, so these change how soon one is felt and not how much.
THREATS_EVERY, NEIGHBOURS_EVERY = 2, 8
FAST = {"point": np.inf, "solid": 2.5, "person": 3.8}  # metres a second; an ordinary run frightens nobody
WITHIN_HEIGHT = 1.3  # reference metres above or below the hips
LOW = 0.3  # metres; scenery that is flatter hides nothing
WORTH_TELLING = 0.15  # the rise that gets a lasting cause a line in the story
MOST_PAIRS_TRIED = 4000  # past which a k-d tree is quicker

FEATS = {"catch": 2.0, "climb": 2.0, "dodge": 1.0, "kick": 1.0, "throw": 1.0, "pick_up": 0.5, "open": 0.5,
         "push": 1.0, "pull": 1.0, "handshake": 1.5}  # what it is a success to have done, and how great a one
HELP = {"give": "handed something over", "help_climb": "helped with a climb", "carry_together": "helped to carry"}
AIMED = {"scold": ("scolded", "scolded them"), "shake_head": ("refused", "said no"),
         "bark": ("startled", "barked at them")}  # the occasion for a gesture's target


class Appraisal(System):
    def __init__(self, kept: Mapping[str, np.ndarray], director: "Director") -> None:
        """`kept` has, by name, the records of an earlier take, which hold until the stage's `resume_at`."""
        self._director, self.feelings, stage = director, director.feelings, director.stage
        for name, record in kept.items():
            self.feelings.keep(director.world.rows[name], record[:stage.resume_tick])
        self._untold = np.zeros_like(self.feelings.levels)  # risen by lasting causes since the story spoke of them
        self._names = director.world.names
        self._size = director.movers.size
        self._is_calm = not (self.feelings.levels > exposure.UNNOTICED).any()
        self._fast = np.array([FAST[target.kind] for target in director.world.targets]) / stage.metres_per_unit
        self._fast[:len(stage.roles)] = FAST["person"] * director.movers.unit_speed
        is_flat = not len(stage.ground) or np.ptp(stage.ground[..., 2]) * stage.metres_per_unit < LOW
        self._is_open = is_flat and not any(prop.kind == "door" for prop in stage.props.values())

    def sense(self, tick: int) -> None:
        if tick % NEIGHBOURS_EVERY == 0 and not (self.feelings.is_still and self._is_calm):
            self._feel_neighbours()
        if tick % THREATS_EVERY == 0:
            self._feel_threats()

    def step_ended(self, actor: "Actor", act: "Act") -> None:
        """Getting somewhere and making a gesture are no achievements."""
        step, row, name = act.step, actor.row, actor.role.name
        label = step.entry.label if step.entry else step.motion
        if act.failed:
            self.feelings.appraise(row, "failure", f"{label} failed")
        elif step.motion in BUILT_IN or act.play is None:
            return
        elif step.motion in FEATS:
            self.feelings.appraise(row, "success", f"{label} succeeded", FEATS[step.motion])
        elif step.motion in HELP:
            try:
                other = partner_of(act.play)
            except Failure:
                return
            self.feelings.appraise(other.row, "helped", f"{name} {HELP[step.motion]}")
            self.feelings.appraise(row, "helping", f"it helped {other.role.name}")
        elif step.motion in AIMED and 0 <= act.play.target < len(actor.cast):
            occasion, deed = AIMED[step.motion]
            self.feelings.appraise(act.play.target, occasion, f"{name} {deed}")

    def _feel_neighbours(self) -> None:
        feelings, movers = self.feelings, self._director.movers
        levels, offered = feelings.levels, exposure.catching(feelings.levels, feelings.resting)
        # Only one who feels more than the calmest can stir anybody.
        stirring = (offered > levels.min(axis=0) + exposure.UNNOTICED).any(axis=1)
        angry = levels[:, ANGER] > exposure.MENACING
        sources, rows = self._pairs(np.flatnonzero(stirring | angry), exposure.EARSHOT * self._size.max())
        if not len(rows):
            return
        offset = (movers.place[rows] - movers.place[sources]) / self._size[rows]
        rates = exposure.contagion(offered[sources], levels[rows], np.abs(offset))
        # What is caught has spread among the neighbour's own emotions already, and goes no further.
        self._expose(sources, rows, rates, NEIGHBOURS_EVERY, "it was catching from {}", spreads=False)
        sources, rows, offset = (each[angry[sources]] for each in (sources, rows, offset))
        rates = np.zeros((len(rows), len(EMOTIONS)))
        rates[:, FEAR] = exposure.menace(levels[sources, ANGER], movers.heading[sources], levels[rows, FEAR], offset)
        self._expose(sources, rows, rates, NEIGHBOURS_EVERY, "{} was angry and close")

    def _feel_threats(self) -> None:
        world, actors = self._director.world, self._director.actors
        speed = np.abs(world.velocity)
        fast = np.flatnonzero(speed > self._fast)
        if not len(fast):
            return
        radius = np.abs(world.half)
        reach = (speed[fast] * exposure.WARNING + radius[fast]).max() + exposure.NEAR_MISS * self._size.max()
        sources, rows = self._pairs(fast, reach)
        size = self._size[rows]
        rates = exposure.alarm((world.place[rows] - world.place[sources]) / size, world.velocity[sources] / size,
                               radius[sources] / size)
        for pair in np.flatnonzero(rates[:, FEAR]):
            source, actor = sources[pair], actors[rows[pair]]
            clear = abs(world.height[source] - world.height[actor.row]) - world.targets[source].half_height
            thing = self._director.props.get(self._names[source])
            expected = any(act.step.motion in ("catch", "kick") for act in actor.acts) and thing is not None
            if clear > WITHIN_HEIGHT * actor.size or expected or (thing and thing.holder):
                rates[pair] = 0
        self._expose(sources, rows, rates, THREATS_EVERY, "{} was coming fast")

    def _pairs(self, sources: np.ndarray, reach: float) -> tuple[np.ndarray, np.ndarray]:
        """Each source, a row of the world, beside each other character within reach of it."""
        there, here = self._director.world.place[sources], self._director.movers.place
        if len(there) * len(here) <= MOST_PAIRS_TRIED:
            which, rows = np.nonzero(np.abs(there[:, None] - here) <= reach)
        else:
            from scipy.spatial import cKDTree  # half a second, which a small cast is spared

            one, other = (cKDTree(xy(each), balanced_tree=False) for each in (there, here))
            near = one.sparse_distance_matrix(other, reach, output_type="ndarray")
            which, rows = near["i"], near["j"]
        others = sources[which] != rows
        return sources[which[others]], rows[others]

    def _expose(
        self, sources: np.ndarray, rows: np.ndarray, rates: np.ndarray, ticks: int, cause: str, spreads: bool = True
    ) -> None:
        """Each emotion answers its strongest source alone, so that a crowd is no more catching than one of it."""
        pairs, columns = np.divmod(np.flatnonzero(rates > 0), len(EMOTIONS))
        if not self._is_open:
            seen = self._strongest_in_view(sources[pairs], rows[pairs], columns, rates[pairs, columns])
            pairs, columns = pairs[seen], columns[seen]
        if not len(pairs):
            return
        feelings, sources, rows, rates = self.feelings, sources[pairs], rows[pairs], rates[pairs, columns]
        order = np.argsort(rates, kind="stable")  # of repeated assignments, the last stays
        strongest, culprits = np.zeros(feelings.levels.shape), np.zeros(feelings.levels.shape, int)
        strongest[rows[order], columns[order]], culprits[rows[order], columns[order]] = rates[order], sources[order]
        exposed = np.unique(rows)
        before = feelings.levels[exposed]
        feelings.stimulate(exposed, strongest[exposed] * ticks * TICK, spreads)
        self._untold[exposed] += (feelings.levels[exposed] - before) * (strongest[exposed] > 0)
        for row, column in np.argwhere(self._untold > WORTH_TELLING).tolist():
            self._untold[row, column] = 0.0
            said = cause.format(self._names[culprits[row, column]])
            feelings.stirs.append(Stir(feelings.tick, row, EMOTIONS[column], said, float(feelings.levels[row, column])))

    def _strongest_in_view(
        self, sources: np.ndarray, rows: np.ndarray, columns: np.ndarray, rates: np.ndarray
    ) -> list[int]:
        """For each row and column, the index of its strongest source that no wall hides. Weaker ones cost no ray."""
        is_in_view = cache(self._director.minds.world.is_in_view)
        found: dict[tuple[int, int], int] = {}
        order = np.argsort(-rates, kind="stable")
        for index, (source, row, column) in zip(order, np.c_[sources, rows, columns][order].tolist(), strict=True):
            if (row, column) not in found and is_in_view(row, source):
                found[row, column] = index
        return list(found.values())
