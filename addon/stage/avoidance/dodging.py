"""Veers and slows the cast for each other, for locked characters and for loose things. Places are x + yi."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from ...body.arrays import some
from ...body.plane import crosses, nearest_to_zero, unit
from ...body.rotation import wrap
from ...world.avoidance.veering import FAR_OFF, FORESIGHT, Neighbours, crowding, time_to_touch, veer, walling
from ...world.avoidance.walls import Nearby
from ...world.steering import TICK
from ..play import Play
from .bodies import Bodies
from .narrows import Passage
from .scenery import Scenery
from .skirting import skirt

if TYPE_CHECKING:
    from ..director import Director

# Reference metres and seconds.
HEEDED = 10
SPACE, THINGS_SPACE = 0.42, 0.25  # at which a passer-by begins to matter. They pass at about half of it
STEPPED_OVER, OVERHEAD = 0.2, 1.7
NEAR_GOAL = 0.8  # a script minds the things round its goal itself
STANDS_OFF = 0.15
WAITS_BEHIND = 0.9
PROBE, WALL_CARE = 0.9, 3.0  # nothing pushes the cast back out of a wall, so it minds them more than a crowd
SQUEEZES_AFTER, PUSHES_AFTER = 2.5, 6.0


class Dodging:
    def __init__(self, director: "Director", scenery: Scenery) -> None:
        self._director, self._scenery, self._bodies = director, scenery, Bodies(director)
        self._orders, self._movers, self._world = director.orders, director.movers, director.world
        self._stuck = np.zeros(len(director.actors))  # seconds for which something that stands has held it up
        self.has_company = len(self._bodies.row) > 1

    def update(self, walking: np.ndarray, ticks: int) -> None:
        """Decides for the next so many ticks."""
        orders, movers, bodies = self._orders, self._movers, self._bodies
        veered = orders.veer.copy()
        orders.veer[:], orders.safe_speed[:] = 0, np.inf
        orders.leeway[:] = np.maximum(orders.leeway - 0.5 * ticks * TICK * movers.unit_speed, 0)
        self._stuck *= walking
        if not self.has_company or not walking.any():
            return
        place, velocity, counts = bodies.now()
        rows = np.flatnonzero(walking)
        pace = np.maximum(movers.speed, np.minimum(orders.cruise, 3 * movers.unit_speed))[rows]
        apart = np.abs(place[:, None] - place[rows]) - bodies.radius[:, None]
        seen = apart < (pace + np.abs(velocity)[:, None]) * FORESIGHT * movers.tempo[rows] + movers.size[rows]
        seen &= counts[:, None] & self._matters(rows)
        orders.keep_off[:] = 0
        if not (busy := seen.any(axis=0)).any():
            return
        if not busy.all():
            rows, seen, apart = rows[busy], seen.compress(busy, axis=1), apart.compress(busy, axis=1)
        aim, room = (each[rows] for each in orders.way())
        aim, size = unit(aim), movers.size[rows]
        self._leave_to_scripts(rows, seen)
        self._stop_short(rows, seen, place, velocity, aim, room)
        swing = self._skirt(rows, seen, apart, velocity, aim * np.minimum(room, 20 * size))
        heeded, seen = _nearest(seen, apart)
        way, goal = aim * np.exp(1j * swing), aim * np.minimum(room, 1e3 * size)
        near = self._neighbours(rows, heeded, seen, place[heeded] - place[rows], velocity[heeded], way, goal)
        self._choose(rows, near, way, room, swing, veered[rows], ticks * TICK)

    def _neighbours(self, rows: np.ndarray, heeded: np.ndarray, seen: np.ndarray, offset: np.ndarray,
                    velocity: np.ndarray, way: np.ndarray, goal: np.ndarray) -> Neighbours:
        """The heeded discs in each walker's reference units, with its `way` along x. `goal` is from the walker."""
        orders, bodies, size, stuck = self._orders, self._bodies, self._movers.size[rows], self._stuck[rows]
        is_person, unit_speed = bodies.is_person[heeded], self._movers.unit_speed[rows]
        squeeze = np.interp(stuck, (SQUEEZES_AFTER, PUSHES_AFTER), (1, 0.6))
        touch = (bodies.radius[heeded] + bodies.radius[rows]) / size * squeeze
        if some(seen & ~is_person):  # discs bulge out of a thing's box, and must not cover a goal beside it
            to_goal = np.abs(offset - goal) / size
            touch = np.where(is_person, touch, np.clip(to_goal - 0.1, 0.7 * touch, touch))
        offset = offset * way.conj() / size
        # Whoever comes from behind must look out. Two who start in one spot simply walk apart.
        seen &= (offset.real > -0.5 * touch) & ((np.abs(offset) > 0.5 * touch) | ~is_person) & (stuck < PUSHES_AFTER)
        return Neighbours(np.where(seen, offset, FAR_OFF), velocity * way.conj() / unit_speed, touch,
                          np.where(is_person, SPACE * orders.space[rows], THINGS_SPACE))

    def _choose(self, rows: np.ndarray, near: Neighbours, way: np.ndarray, room: np.ndarray, swing: np.ndarray,
                veered: np.ndarray, seconds: float) -> None:
        """Each one's veer and safe speed. `swing` leads round a resting thing, and `veered` was the last choice."""
        orders, movers, stuck = self._orders, self._movers, self._stuck[rows]
        size, unit_speed = movers.size[rows], movers.unit_speed[rows]
        own, left = movers.speed[rows] / unit_speed, np.maximum(room - orders.keep_off[rows], 0) / size
        left = np.where(orders.following[rows] | (orders.exit_speed[rows] > 0), left + 0.5 * own, left)
        pace = np.minimum(own + 0.8, np.where(orders.following[rows], own + 0.3, orders.cruise[rows] / unit_speed))
        pace = np.maximum(pace, np.maximum(own, 0.1))
        heading = wrap(movers.heading[rows] - np.angle(way))
        cost = crowding(near, pace, np.minimum(left / pace, FORESIGHT))
        facing, is_astray = np.exp(1j * heading), (cost[len(cost) // 2] > 0) | (orders.leeway[rows] > 0) | (stuck > 0)
        safe, is_held_up = _safe_speed(near, facing, pace, left)
        if walls := self._walls(rows, is_astray):
            walls = walls.seen(way * size)
            cost = cost + WALL_CARE * walling(walls, np.minimum(left, PROBE * np.maximum(own, 1)))
            _slow_for_walls(safe, walls, facing, pace)
        angle = swing + veer(cost, heading) + (_edge_away(walls, facing) if walls else 0.0)
        angle = np.where(np.abs(angle) + np.abs(veered) > 0.01, 0.6 * angle + 0.4 * veered, 0)
        orders.veer[rows] = angle
        orders.leeway[rows] = np.where(np.abs(angle) > 0.02, 2 * size, orders.leeway[rows])
        orders.safe_speed[rows] = safe * unit_speed
        self._lose_patience(rows, is_held_up & (own < 0.25), own > 0.5, seconds)

    def wait_before(self, passages: Mapping[int, Passage], walking: np.ndarray) -> None:
        """There is no way round someone who stands in a narrow passage, so none is looked for."""
        orders, movers, bodies = self._orders, self._movers, self._bodies
        place, velocity, _ = bodies.now()
        stands = bodies.is_person & ~np.isin(bodies.row, np.flatnonzero(walking))
        for row, passage in passages.items():
            size = movers.size[row]
            to_passage = nearest_to_zero(passage.entry - place, np.array(passage.exit - passage.entry))
            inside = np.abs(to_passage) < 0.35 * size
            inside &= ((place - movers.place[row]) * np.conj(passage.way)).real > 0
            inside &= stands & (np.abs(velocity) < 0.3 * size)
            inside &= self._matters(np.array([row]))[:, 0]
            if inside.any() and self._stuck[row] < PUSHES_AFTER:
                room = max(np.abs(place[inside] - movers.place[row]).min() / size - WAITS_BEHIND, 0)
                orders.veer[row], orders.safe_speed[row] = 0, np.sqrt(1.2 * room) * movers.unit_speed[row]

    def _matters(self, rows: np.ndarray) -> np.ndarray:
        """(discs, rows): it is at the walker's level, and is neither the walker, its target, nor round it."""
        bodies, world, size = self._bodies, self._world, self._movers.size[rows]
        middle, floor = world.height[bodies.row], np.array(self._director.slopes.heights)[rows]
        top, bottom = (middle + bodies.half_height)[:, None], (middle - bodies.half_height)[:, None]
        matters = (top > floor + STEPPED_OVER * size) & (bottom < floor + OVERHEAD * size)
        matters &= (bodies.row[:, None] != rows) & (bodies.row[:, None] != self._orders.target[rows])
        if len(things := np.flatnonzero(~bodies.is_person)):
            matters[things] &= world.distance(self._movers.place[rows], bodies.row[things, None]) > 0
        return matters

    def _leave_to_scripts(self, rows: np.ndarray, seen: np.ndarray) -> None:
        director, bodies = self._director, self._bodies
        for column, row in enumerate(rows.tolist()):
            actor = director.actors[row]
            if isinstance(actor.legs, Play):
                partners = [each.row for each in director.meetings.party(actor)]
                at_goal = self._world.distance(self._orders.point[row], bodies.row) < NEAR_GOAL * actor.size
                its_own = np.isin(bodies.row, [actor.legs.target, *partners])
                its_own &= bodies.is_person | (bodies.radius < 0.3 * actor.size)
                seen[:, column] &= ~(its_own | (at_goal & ~bodies.is_person))

    def _stop_short(self, rows: np.ndarray, seen: np.ndarray, place: np.ndarray, velocity: np.ndarray,
                    way: np.ndarray, room: np.ndarray) -> None:
        """Where the goal is taken, or will be by someone nearer to it, the walk ends at the first free spot before."""
        orders, bodies, size = self._orders, self._bodies, self._movers.size[rows]
        closing = room < 4 * size
        if not closing.any():
            return
        own_room = np.where(closing, room, 0)
        rests, first = place.copy(), (np.abs(velocity) < 0.2 * size[:, None]).T
        stops = closing & (orders.exit_speed[rows] == 0) & ~orders.following[rows]
        rests[rows[stops]] += (way * own_room)[stops]
        first[rows] = stops[:, None] & ((room[:, None] < room) | ((room[:, None] == room) & (rows[:, None] < rows)))
        offset = (rests[:, None] - place[rows]) * way.conj()
        clear = bodies.radius[:, None] + bodies.radius[rows] + STANDS_OFF * size
        clear *= np.where(bodies.is_person, 1, 0.7)[:, None]
        depth = np.sqrt(np.maximum(clear**2 - offset.imag**2, 0)) * (seen & first & closing)
        stop = own_room
        for _ in range(4):
            stop = np.where(np.abs(offset.real - stop) < depth, offset.real - depth - 1e-6, stop).min(axis=0)
        orders.keep_off[rows] = own_room - stop

    def _skirt(self, rows: np.ndarray, seen: np.ndarray, apart: np.ndarray, velocity: np.ndarray,
               way: np.ndarray) -> np.ndarray:
        """For each, the angle that leads round the nearest resting thing in its way."""
        bodies, swing = self._bodies, np.zeros(len(rows))
        if bodies.is_person.all():
            return swing
        resting = seen & ~bodies.is_person[:, None] & (np.abs(velocity)[:, None] < 0.2 * self._movers.size[rows])
        for column in np.flatnonzero(resting.any(axis=0) & (way != 0)).tolist():
            actor, discs = self._director.actors[rows[column]], np.flatnonzero(resting[:, column])
            things = dict.fromkeys(bodies.row[discs[apart[discs, column].argsort()]].tolist())
            angles = (skirt(actor, thing, complex(way[column]), self._scenery.around(actor)) for thing in things)
            swing[column] = next(filter(None, angles), 0.0)
        return swing

    def _walls(self, rows: np.ndarray, wanted: np.ndarray) -> Nearby | None:
        if self._scenery.is_bare:
            return None
        found = []
        for column in np.flatnonzero(wanted).tolist():
            actor = self._director.actors[rows[column]]
            if layout := self._scenery.around(actor):
                near = layout.walls.near(np.array([actor.place]), np.array([actor.floor]))
                found.append(Nearby(near.who + column, near.start, near.along))
        if not any(len(each.who) for each in found):
            return None
        return Nearby(*(np.concatenate([getattr(each, name) for each in found]) for name in ("who", "start", "along")))

    def _lose_patience(self, rows: np.ndarray, held_up: np.ndarray, under_way: np.ndarray, seconds: float) -> None:
        before = self._stuck[rows]
        pushing = before >= PUSHES_AFTER
        rate = np.where(held_up | pushing, 1, -2 * under_way) / self._movers.tempo[rows]
        stuck = np.maximum(before + rate * seconds, 0)
        self._stuck[rows] = np.where(stuck > PUSHES_AFTER + 2.5, 0, stuck)
        for row in rows[~pushing & (stuck >= PUSHES_AFTER)]:
            actor = self._director.actors[row]
            if step := getattr(actor.legs, "step", None):
                actor.warn(step, f"finds no room to pass at ({actor.place.real:.1f}, {actor.place.imag:.1f}) after "
                           f"{actor.now:.1f} s, and pushes through. Widen the way, or move what stands in it")


def _nearest(seen: np.ndarray, apart: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(HEEDED at most, walkers): the discs that each sees, nearest first, and which of those places are filled."""
    left, walkers = np.where(seen, apart, np.inf).T.copy(), np.arange(seen.shape[1])
    counts = np.count_nonzero(seen, axis=0)
    heeded = np.empty((min(max(counts.max(), 1), HEEDED), len(walkers)), int)
    for discs in heeded:  # quicker than sorting them all
        left[walkers, left.argmin(axis=1, out=discs)] = np.inf
    return heeded, np.arange(len(heeded))[:, None] < counts


def _edge_away(walls: Nearby, facing: np.ndarray) -> np.ndarray:
    """The angle by which to turn off a wall, such as a door's jamb, that the next step would brush."""
    own = walls.seen(facing)
    nearest = nearest_to_zero(own.start - 0.5, own.along)
    push = -unit(nearest).imag * np.maximum(1 - np.abs(nearest) / 0.38, 0)
    left, right = np.zeros((2, len(facing)))
    np.maximum.at(left, own.who, push)
    np.minimum.at(right, own.who, push)
    return left + right


def _safe_speed(near: Neighbours, facing: np.ndarray, pace: np.ndarray,
                left: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From which it can stop in time as it now faces, and whether something that stands is close in front."""
    ahead = (near.offset * facing.conj()).real > 0
    seconds = np.where(ahead, time_to_touch(near, facing * pace), np.inf)
    seconds = np.where(seconds * pace < left + 0.1, seconds, np.inf)
    speed = (pace * seconds / (0.7 + 0.3 * pace)).min(axis=0)
    stands = (np.abs(near.offset) < near.touch + 0.6) & (np.abs(near.velocity) < 0.3) & (near.offset.real > 0)
    return speed, stands.any(axis=0)


def _slow_for_walls(speed: np.ndarray, walls: Nearby, facing: np.ndarray, pace: np.ndarray) -> None:
    runs_in = crosses((facing * (0.25 + 0.5 * pace))[walls.who], walls.start, walls.along)
    free = np.abs(nearest_to_zero(walls.start, walls.along))[runs_in] - 0.22
    np.minimum.at(speed, walls.who[runs_in], 2.5 * np.maximum(free, 0))
