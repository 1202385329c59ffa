"""One decision of a whole crowd: whom each walker heeds, and the velocity that it wishes for."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ...body.plane import crosses, nearest_to_zero, raised, unit
from ..arrays import summed
from .company import keep_together
from .contact import Contacts
from .precedence import JAMMED, precedence, take_turns
from .veering import FAR_OFF, FORESIGHT, WALL_SPACE, Neighbours, crowding, time_to_touch, veer, walling
from .walls import Nearby

if TYPE_CHECKING:
    from .crowd import Crowd

HEEDED = 9  # neighbours
DECISIONS_TO_A_LOOK = 3
SIGHT, LOOK_AHEAD = 8.0, 0.5  # metres, and seconds to the point that neighbours are sought round
OTHER_FLOOR = 1.4
STANDING_GAP = 0.08
MERGE = 0.7  # m/s that the one further on may add where two converge. This sets the flow through a door
TIME_GAP = 0.5  # seconds to the one in front. This sets the speed at each density
SHOULDERS = 1.0  # times the distance of touch, within which to either side another is in front
ELBOW, ELBOW_RANGE = 0.6, 0.12  # how hard one edges away from another at a touch, and the metres in which that fades
SQUEEZE = 0.3  # m/s of one who has the right of way, or has waited too long
PRESS, FIRM = 0.5, 0.15  # m/s of one whose stream has its turn, and how easily it is pushed meanwhile
LONGEST_WAIT = 1.5
HEMMED_IN = 0.75  # between two close walls one follows more warily, so a passage lets fewer through than a door
PROBE = 0.7
TRUST = 0.4  # the share of the speed of the one in front that is counted on
STEADINESS = 0.5  # the share of its last veer that a walker keeps
CALM = 0.8  # m/s: much slower than this, one faces the goal and steps aside instead of turning


class Decider:
    def __init__(self, crowd: "Crowd") -> None:
        count = len(crowd.place)
        self._crowd, self._decisions = crowd, 0
        self._heeded = np.tile(np.arange(count), (HEEDED, 1))  # a walker's own row stands for nobody
        self._way = np.ones(count, np.complex64)
        self._veer = np.zeros(count, np.float32)
        self.behind_idle = np.zeros(count, bool)  # it is close behind someone who is going nowhere

    def forget(self) -> None:
        self._decisions = 0

    def decide(self, rows: np.ndarray, way: np.ndarray, speed: np.ndarray,
               walls: Nearby) -> tuple[np.ndarray, np.ndarray, Contacts]:
        """For each of `rows`, which would go `way` at `speed`: the velocity to take, and the direction to face."""
        crowd, pairs = self._crowd, self._look(rows, walls)
        way, beside_wall = _along_walls(way, walls)
        self._keep_company(rows, way, speed, beside_wall)
        self._way[rows] = 0
        self._way[rows[speed > 0]] = way[speed > 0]
        speed, back = speed.astype(np.float32), way.conj().astype(np.complex64)
        heeded = self._heeded.take(rows, axis=1)  # unlike [:, rows], this keeps each row's entries side by side
        near, their_way = self._neighbours(rows, heeded, back)

        left = crowd.left[rows].astype(np.float32)
        chosen = self._choose(rows, heeded, near, their_way, way, speed, left, walls)
        aside = _elbow_room(near) * np.minimum(left, 1)
        self._veer[rows] += (1 - STEADINESS) * (np.clip(chosen + aside, -1.55, 1.55) - self._veer[rows])
        turn = np.exp(1j * self._veer[rows])

        safe = self._safe_speed(rows, heeded, near, their_way, turn, speed)
        speed = np.minimum(speed, np.where(_is_hemmed_in(way, walls) & (safe < speed), HEMMED_IN * safe, safe))
        wish, yields = turn * speed, 1.0 - crowd.held
        if (jammed := np.flatnonzero(crowd.stalled[rows] > JAMMED)).size:
            rank = precedence(crowd.waypoints.place[crowd.waypoints.last] - crowd.place, crowd.time)
            aside, presses = take_turns(near.offset[:, jammed], their_way[:, jammed],
                                        rank[heeded[:, jammed]] - rank[rows[jammed]])
            wish[jammed] = np.where(aside != 0, aside, np.where(presses, PRESS * unit(1 + turn[jammed]), wish[jammed]))
            yields[rows[jammed[presses]]] = FIRM
        contacts = Contacts(pairs, crowd.place, crowd.radius, yields, self._walls_within_reach(rows, walls))
        return way * wish, way * (wish + CALM * np.exp(-speed)), contacts

    def _keep_company(self, rows: np.ndarray, way: np.ndarray, speed: np.ndarray, beside_wall: np.ndarray) -> None:
        """Changes the `way` and `speed` of those who walk in a group."""
        crowd = self._crowd
        if (members := np.flatnonzero((crowd.group[rows] >= 0) & (speed > 0))).size:
            own = rows[members]
            way[members], together = keep_together(crowd.group[own], crowd.place[own], way[members], crowd.speed[own],
                                                   ~beside_wall[members])
            speed[members] *= together / crowd.speed[own]

    def _walls_within_reach(self, rows: np.ndarray, walls: Nearby) -> Nearby:
        """Those that may be touched before the next decision, by the rows of the whole crowd."""
        who, reach = rows[walls.who], self._crowd.radius + 0.25 * self._crowd.speed + 0.2
        close = np.abs(nearest_to_zero(walls.start, walls.along)) < reach[who]
        return Nearby(who[close], walls.start[close], walls.along[close])

    def _choose(self, rows: np.ndarray, heeded: np.ndarray, near: Neighbours, their_way: np.ndarray, way: np.ndarray,
                speed: np.ndarray, left: np.ndarray, walls: Nearby) -> np.ndarray:
        crowd = self._crowd
        # Those who are going my way are queued behind, not gone round, unless they are slow by their own choice.
        pace = np.minimum(np.abs(crowd.velocity[rows]).astype(np.float32) + 0.5, speed)
        their_pace = np.minimum(crowd.speed.astype(np.float32)[heeded], pace)
        expected = near.velocity + np.clip(their_way.real + 0.3, 0.3, 1) * (their_way * their_pace - near.velocity)
        foresight = np.minimum(left / np.maximum(pace, 0.1), FORESIGHT)
        cost = crowding(replace(near, velocity=expected), pace, foresight)
        cost += walling(walls.seen(way), np.minimum(left, PROBE))
        return veer(cost, (crowd.heading[rows] - np.angle(way)).astype(np.float32))

    def _safe_speed(self, rows: np.ndarray, heeded: np.ndarray, near: Neighbours, their_way: np.ndarray,
                    turn: np.ndarray, speed: np.ndarray) -> np.ndarray:
        ahead, distance = near.offset * turn.conj(), np.abs(near.offset) + 1e-6
        beside = np.minimum(np.abs(ahead.imag) / (SHOULDERS * near.touch), 1)
        beside *= beside
        gap = np.maximum(distance - near.touch - STANDING_GAP, 0) + 0.05 * beside * beside
        limit = np.where(ahead.real > 0, gap / (TIME_GAP * (1.001 - beside * beside)), np.inf)
        limit += TRUST * np.maximum((near.velocity * turn.conj()).real, 0)
        limit = np.minimum(limit, speed * np.minimum(0.3 + time_to_touch(near, turn * speed), 1))
        # Of two who are in each other's way, the one further on goes first. Face to face, both squeeze by.
        idle = their_way == 0
        behind = (near.offset * (1 + their_way).conj()).real / distance
        goes_first = ~idle & (behind < 0.3 * np.maximum(-their_way.real, 0))
        limit += np.float32(MERGE) * goes_first * np.minimum(1 + their_way.real, 1)
        # That can go round in a ring. Then whoever has least left to go is first.
        crowd = self._crowd
        is_nearer = crowd.left[rows] < crowd.left[heeded]
        impatient = (crowd.stalled[rows] > LONGEST_WAIT) & (their_way.real < np.where(is_nearer, 0.98, 0.5))
        self.behind_idle[rows] = (idle & (distance < 2 * near.touch) & (near.offset.real > 0)).any(axis=0)
        return np.maximum(limit, np.float32(SQUEEZE) * (goes_first | impatient)).min(axis=0)

    def _neighbours(self, rows: np.ndarray, heeded: np.ndarray, back: np.ndarray) -> tuple[Neighbours, np.ndarray]:
        crowd = self._crowd
        offset = (crowd.place[heeded] - crowd.place[rows]).astype(np.complex64) * back
        offset[(heeded == rows) | ~crowd.present[heeded]] = FAR_OFF
        radius, space = crowd.radius.astype(np.float32), crowd.space.astype(np.float32)
        friends = (crowd.group[heeded] == crowd.group[rows]) & (crowd.group[rows] >= 0)
        near = Neighbours(offset, crowd.velocity.astype(np.complex64)[heeded] * back, radius[heeded] + radius[rows],
                          np.where(friends, np.float32(0.05), space[rows]))
        return near, self._way[heeded] * back

    def _look(self, rows: np.ndarray, walls: Nearby) -> np.ndarray:
        """Returns the pairs that may soon touch, and now and then finds whom each heeds."""
        from scipy.spatial import cKDTree

        crowd = self._crowd
        place, height = crowd.place[rows], crowd.height[rows]
        tree = cKDTree(raised(place, height), balanced_tree=False, compact_nodes=False)
        if self._decisions % DECISIONS_TO_A_LOOK == 0 and len(rows):
            focus = place + crowd.velocity[rows] * LOOK_AHEAD
            found = tree.query(raised(focus, height), HEEDED + 1, distance_upper_bound=SIGHT)[1].T
            own = np.arange(len(rows))
            found = np.where(found[:-1] == own, found[-1], found[:-1])
            found = np.where(found < len(rows), found, own)
            unseen = np.abs(height[found] - height) > OTHER_FLOOR
            nth, pair = np.nonzero(crosses(place[found[:, walls.who]] - place[walls.who], walls.start, walls.along))
            unseen[nth, walls.who[pair]] = True
            self._heeded[:, rows] = rows[np.where(unseen, own, found)]
        self._decisions += 1
        return rows[tree.query_pairs(2 * crowd.radius.max(initial=0) + 0.35, output_type="ndarray")]


def _elbow_room(near: Neighbours) -> np.ndarray:
    """The angle by which each edges away from those who all but touch it."""
    distance = np.abs(near.offset) + 1e-6
    push = ELBOW * np.exp(np.minimum(near.touch - distance, 0) / ELBOW_RANGE) / distance
    return -(push * near.offset.imag).sum(axis=0)


def _along_walls(way: np.ndarray, walls: Nearby) -> tuple[np.ndarray, np.ndarray]:
    """Turns each way off the walls that it would scrape. Also returns who is that near one."""
    nearest = nearest_to_zero(walls.start, walls.along)
    depth = np.clip((WALL_SPACE + 0.08 - np.abs(nearest)) / 0.18, 0, 1)
    toward = unit(nearest)
    push = -toward * depth * (0.9 * np.maximum((way[walls.who] * toward.conj()).real, 0) + 0.1)
    weight = np.bincount(walls.who, depth, len(way))
    return unit(way + summed(walls.who, push * depth, len(way)) / np.maximum(weight, 1e-9)), weight > 0


def _is_hemmed_in(way: np.ndarray, walls: Nearby) -> np.ndarray:
    """Whether walls run close along both sides of the next step."""
    own = walls.seen(way)
    aside = nearest_to_zero(own.start - 0.4, own.along)
    beside = (np.abs(aside.real) < 0.3 * np.abs(aside.imag)) & (np.abs(aside) < 0.85)
    beside &= np.abs(own.along.real) > np.abs(own.along.imag)
    return walls.any(beside & (aside.imag > 0), len(way)) & walls.any(beside & (aside.imag < 0), len(way))
