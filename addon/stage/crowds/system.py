"""Steps the crowds beside the cast. Each sees the other, and keyed members walk as the arrays steer them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ...body.plane import flat
from ...world.avoidance.crowd import STEP
from ...world.avoidance.veering import RADIUS
from ...world.routes.route import Link
from ...world.steering import BREAK_INTO_RUN, TICK, Wish
from ...world.walkable import Walkable
from ..places.system import Places
from ..system import System
from .area import with_floor
from .errands import Errands
from .passing import Passing
from .plan import CrowdPlan
from .throng import Throng
from .trails import AFOOT, AWAY, CARRIED, SAMPLE, STEPS_TO_A_SAMPLE, Trails

if TYPE_CHECKING:
    from ..director import Director

STEPS_TO_AN_UPDATE = 4
FOLLOWS = 0.4  # the share of the way to its steered place that a keyed member goes on each tick
STRAYED = 0.4  # metres from a kept take
SETTLED = 0.08  # m/s
CAST_RADIUS = 1.2  # times a member's: the cast is given a wider berth


class Crowds(System):
    """The throng's rows are the roles, the other people among the targets, and then the instanced members."""

    def __init__(self, plans: Sequence[CrowdPlan], director: "Director") -> None:
        stage, places = director.stage, director.system(Places)
        walkable = with_floor(places.walkable if places else Walkable(stage.ground, 1 / stage.metres_per_unit),
                              np.array([plan.centre for plan in plans]), np.array([plan.side for plan in plans]))
        self._director, self._metre, world = director, walkable.size, director.world
        self._people = world.people
        self._roles = roles = len(director.stage.roles)
        marks = np.concatenate([self._feet(self._people), *(plan.marks / self._metre for plan in plans)])
        self.throng = throng = Throng(walkable, marks)
        crowd, first = throng.crowd, len(self._people)
        crowd.heading[:] = np.concatenate([director.movers.heading, np.zeros(first - roles),
                                           *(plan.headings for plan in plans)])
        sizes = np.array([world.targets[row].size for row in self._people]) / self._metre
        crowd.radius[:first] = CAST_RADIUS * RADIUS * np.clip(sizes, 0.8, 3)
        self.errands: list[Errands] = []
        self.instanced: list[slice] = []
        self.members: dict[int, tuple[Errands, int]] = {}  # by role
        self.links: dict[int, Link] = {}  # that keyed members have come to
        for plan in plans:
            self._enrol(plan, slice(first, first + len(plan.marks)))
            first += len(plan.marks)
        self._passing = Passing(director, crowd, len(self._people), self._metre)
        self._before = crowd.place[:roles].copy(), crowd.heading[:roles].copy()
        self._shown = crowd.place[:roles].copy(), crowd.heading[:roles].copy()
        self._samples: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []

    def _enrol(self, plan: CrowdPlan, instanced: slice) -> None:
        throng, crowd = self.throng, self.throng.crowd
        keyed = [self._director.world.rows[name] for name in plan.keyed]
        rows = np.r_[np.array(keyed, int), np.arange(instanced.start, instanced.stop)]
        errands = Errands(plan, rows, throng, self._locate)
        _, party, sizes = np.unique(plan.parties, return_inverse=True, return_counts=True)
        crowd.group[rows] = np.where(sizes[party] > 1, party + crowd.group.max() + 1, -1)
        crowd.radius[keyed] = np.maximum(crowd.radius[keyed] / CAST_RADIUS, RADIUS)
        throng.steered[instanced] = plan.kept_until < np.inf
        self.members |= {row: (errands, member) for member, row in enumerate(keyed)}
        self.errands.append(errands)
        self.instanced.append(instanced)

    def take_over(self, row: int) -> None:
        """The arrays steer this role from now on."""
        self._mirror()
        crowd = self.throng.crowd
        for place, heading in self._before, self._shown:
            place[row], heading[row] = crowd.place[row], crowd.heading[row]
        self.throng.steered[row] = True

    def settle(self, tick: int) -> None:
        crowd = self.throng.crowd
        needed_until = np.inf if self.members else self._director.stage.seconds + 4 * SAMPLE  # feet look ahead
        while crowd.time < min((tick + 1 / FOLLOWS - 1) * TICK, needed_until):
            self._step()
        self._lead(tick)

    def steer(self, wish: Wish) -> Wish:
        return self._passing.amend(wish)

    def trails(self, index: int, samples: int) -> Trails:
        """Of one crowd's instanced members."""
        rows = self.instanced[index]
        own = slice(rows.start - len(self._people), rows.stop - len(self._people))
        return Trails(*(np.array([each[own] for each in column])
                        for column in zip(*self._samples[:samples], strict=True)))

    def _step(self) -> None:
        throng, crowd = self.throng, self.throng.crowd
        self._mirror()
        self._replay()
        if crowd.steps % STEPS_TO_AN_UPDATE == 0:
            self._update()
        if crowd.steps == 0:
            throng.set_speeds()
            crowd.held = ~throng.steered | throng.waiting
            crowd.set_off()
            self._replay()
        if crowd.steps % STEPS_TO_A_SAMPLE == 0:
            self._sample()
        self._before = crowd.place[:self._roles].copy(), crowd.heading[:self._roles].copy()
        throng.step()

    def _update(self) -> None:
        throng, director = self.throng, self._director
        places = director.system(Places)
        for errands in self.errands:
            if len(errands.rows):
                errands.update(throng.crowd.time, places.rides if places else ())
        for link, rows in throng.reach_links().items():
            self.links |= {row: link for row in rows if row < self._roles}
            if instanced := [row for row in rows if row >= self._roles]:
                throng.rides[link.kind](np.array(instanced), link)
        for row, (errands, member) in self.members.items():
            if self.is_done(row) if throng.steered[row] else errands.is_called[member]:
                director.actors[row].wake()

    def is_done(self, row: int) -> bool:
        """A keyed member stands at the end of its errand, or has come to a link."""
        errands, member = self.members[row]
        return row in self.links or (errands.is_at_leisure(member) and abs(self.throng.crowd.velocity[row]) < SETTLED)

    def _feet(self, rows: np.ndarray) -> np.ndarray:
        return self._director.world.feet()[rows] / self._metre

    def _locate(self, name: str) -> tuple[np.ndarray, float]:
        world = self._director.world
        return self._feet(np.array([world.rows[name]]))[0], abs(world.half[world.rows[name]]) / self._metre

    def _mirror(self) -> None:
        """Puts whoever is not steered where the director has it."""
        throng, crowd, director = self.throng, self.throng.crowd, self._director
        rows = np.flatnonzero(~throng.steered[:len(self._people)])
        feet, roles = self._feet(self._people[rows]), rows[rows < self._roles]
        crowd.place[rows], crowd.height[rows] = flat(feet), feet[:, 2]
        crowd.velocity[rows] = director.world.velocity[self._people[rows]] / self._metre
        crowd.heading[roles] = director.movers.heading[roles]

    def _replay(self) -> None:
        throng, crowd = self.throng, self.throng.crowd
        for errands, rows in zip(self.errands, self.instanced, strict=True):
            if (kept := errands.plan.kept) is not None and crowd.time <= errands.plan.kept_until:
                now, after = np.minimum(crowd.steps // STEPS_TO_A_SAMPLE + np.arange(2), len(kept.points) - 1)
                point, move = kept.points[now] / self._metre, (kept.points[after] - kept.points[now]) / self._metre
                point = point + move * (crowd.steps % STEPS_TO_A_SAMPLE / STEPS_TO_A_SAMPLE)
                crowd.place[rows], crowd.height[rows], crowd.heading[rows] = flat(point), point[:, 2], kept.heading[now]
                crowd.velocity[rows] = flat(move) / SAMPLE * (kept.state[after] != AWAY) * (kept.state[now] != AWAY)
                crowd.present[rows] = np.where(throng.steered[rows], crowd.present[rows], kept.state[now] == AFOOT)

    def _sample(self) -> None:
        throng, crowd, rows = self.throng, self.throng.crowd, slice(len(self._people), None)
        state = np.where(throng.carried[rows] | (crowd.present[rows] & (crowd.drift[rows] != 0)), CARRIED,
                         np.where(crowd.present[rows], AFOOT, AWAY))
        heading = crowd.heading[rows].astype(np.float32)
        if self._samples:  # one who is put down may have been given any heading
            heading -= np.float32(2 * np.pi) * np.round((heading - self._samples[-1][1]) / np.float32(2 * np.pi))
        self._samples.append(((crowd.points[rows] * self._metre).astype(np.float32), heading, state.astype(np.int8)))

    def _lead(self, tick: int) -> None:
        """Moves the steered roles after their agents."""
        director, crowd, movers = self._director, self.throng.crowd, self._director.movers
        rows = np.flatnonzero(self.throng.steered[:self._roles])
        share = 1 - (crowd.time - (tick + 1 / FOLLOWS - 1) * TICK) / STEP
        (place, heading), (place_before, heading_before) = self._shown, self._before
        move = FOLLOWS * (place_before[rows] + share * (crowd.place[rows] - place_before[rows]) - place[rows])
        turn = FOLLOWS * (heading_before[rows] + share * (crowd.heading[rows] - heading_before[rows]) - heading[rows])
        if tick == 0:
            move, turn, heading[rows] = crowd.velocity[rows] * TICK, 0 * turn, heading_before[rows]
        else:
            place[rows] += move
            heading[rows] += turn
        is_kept = np.array([tick < director.actors[row].resume_tick for row in rows], bool)
        strayed = rows[is_kept & (np.abs(movers.place[rows] / self._metre - place[rows]) > STRAYED)]
        place[strayed] = place_before[strayed] = crowd.place[strayed] = movers.place[strayed] / self._metre
        rows, move, turn = rows[~is_kept], move[~is_kept], turn[~is_kept]
        movers.place[rows], movers.heading[rows] = place[rows] * self._metre, heading[rows]
        movers.turn[rows] = turn / TICK
        movers.speed[rows] = np.maximum((move * np.exp(-1j * heading[rows])).real, 0) * self._metre / TICK
        if tick == 0:
            movers.run[rows] = movers.speed[rows] > BREAK_INTO_RUN * movers.unit_speed[rows]
