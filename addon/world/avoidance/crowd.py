"""A crowd in arrays, in metres and seconds. Places on the ground are complex: x + yi.

Walkers decide a few times a second, and move in between. Every array has an entry for each walker, and `speed`,
`radius`, `space`, `group`, `held` and `drift` may be written at any time.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ...body.plane import flat, raised, unit
from ...body.rotation import wrap
from ..steering import SLOW_DOWN, TURN_RATE
from .contact import Contacts
from .decision import Decider
from .veering import RADIUS, SPACE
from .walls import WallGrid
from .waypoints import Waypoints

STEP = 1 / 12
STEPS_TO_A_DECISION = 2
FREE_SPEED = 1.34
RESPONSE, TURN_RESPONSE = 0.22, 0.25  # seconds
SPEED_UP, BRAKE = 1.6, 3.0  # m/s²
SIDEWAYS, BACKWARD = 0.35, 0.15  # m/s
ARRIVED, LEFT = 0.12, 0.5  # metres from the goal, for one who stays and for one who leaves
CROWDED_GOAL, PATIENCE = 3.0, 2.0  # one who gets no nearer in so many seconds, this near its goal, stays where it is

Router = Callable[[np.ndarray, np.ndarray], np.ndarray]  # from a start and a goal (3,) to a path (k, 3)
Floor = Callable[[np.ndarray, np.ndarray], np.ndarray]  # from places, and heights near the ground's, to the ground's


class Crowd:
    def __init__(self, points: ArrayLike, walls: ArrayLike = (), speed: ArrayLike = FREE_SPEED,
                 router: Router | None = None, floor: Floor | None = None) -> None:
        """Walkers stand at `points` (n, 3), among `walls` (m, 2, 3).

        The `router` is asked for one who has been pushed out of sight of its path. Without a `floor`, heights go evenly
        from each point of a path to the next, which won't do where one can be pushed off to the side of stairs.
        """
        points = np.asarray(points, float).reshape(-1, 3)
        count = len(points)
        self.place, self.height = flat(points), points[:, 2].copy()
        self.heading, self.velocity = np.zeros(count), np.zeros(count, complex)
        self.speed = np.broadcast_to(speed, count).astype(float)  # that each would like
        self.radius, self.space = np.full(count, RADIUS), np.full(count, SPACE)
        self.group = np.full(count, -1)  # those with the same number, from 0, keep together
        self.present = np.ones(count, bool)
        self.held = np.zeros(count, bool)  # it stands, is not pushed, and keeps its path for later
        self.drift = np.zeros(count, complex)  # the velocity of the ground under it, as on an escalator
        self.going, self.leaves = np.zeros((2, count), bool)
        self.left = np.zeros(count)  # metres to the end of its path
        self.stalled = np.zeros(count)  # seconds since it last got nearer
        self.steps = 0
        self.walls, self.waypoints = WallGrid(np.asarray(walls)), Waypoints(self.place, self.height)
        self._router, self._floor = router, floor
        self._least_left, self._turn = np.zeros((2, count))
        self._wish, self._bearing = np.zeros(count, complex), np.zeros(count)
        self._decided_at = self.place.copy()
        self._decider = Decider(self)
        self._contacts: Contacts | None = None

    @property
    def time(self) -> float:
        return self.steps * STEP

    @property
    def points(self) -> np.ndarray:
        return raised(self.place, self.height)

    def send(self, rows: ArrayLike, paths: Sequence[ArrayLike], leave: ArrayLike = False) -> None:
        """Each goes along its path (k, 3), or straight to its goal (3,). At the end it stands, or else leaves."""
        rows = np.atleast_1d(rows)
        if not len(rows):
            return
        starts = raised(self.place[rows], self.height[rows])
        self.waypoints.give(rows, starts, [np.asarray(path, float).reshape(-1, 3) for path in paths])
        self.going[rows], self.leaves[rows], self.stalled[rows], self._least_left[rows] = True, leave, 0, np.inf
        self.left[rows] = self.waypoints.beyond[self.waypoints.first[rows]]

    def send_by(self, row: int, places: Sequence[complex]) -> None:
        """It passes these places first, and then takes up its path again beyond them."""
        paths = self.waypoints
        rest = np.arange(paths.next[row], paths.last[row] + 1)
        is_beyond = np.abs(paths.place[rest] - places[-1]) < np.abs(paths.place[rest] - self.place[row])
        rest = rest[is_beyond.argmax() if is_beyond.any() else -1:]
        way = np.r_[places, paths.place[rest]]
        heights = np.r_[np.full(len(places), self.height[row]), paths.height[rest]]
        self.send(row, [np.c_[way.real, way.imag, heights]], self.leaves[row])

    def remove(self, rows: ArrayLike) -> None:
        rows = np.asarray(rows)
        self.present[rows], self.going[rows], self.velocity[rows], self._wish[rows] = False, False, 0, 0
        self._contacts = None

    def put(self, rows: ArrayLike, points: ArrayLike, heading: ArrayLike = 0.0) -> None:
        """Sets walkers down anywhere, whether or not they were removed. They stand until they are sent."""
        rows, points = np.atleast_1d(rows), np.asarray(points, float).reshape(-1, 3)
        self.remove(rows)
        self.place[rows] = self._decided_at[rows] = flat(points)
        self.height[rows], self.heading[rows], self.present[rows] = points[:, 2], heading, True
        self._decider.forget()

    def set_off(self) -> None:
        """Has everyone who was sent already under way, as on the first frame of a shot."""
        self._decide()
        self.heading = np.where(self.going, self._bearing, self.heading)
        self.velocity = self._wish.copy()

    def step(self) -> None:
        if self._contacts is None or self.steps % STEPS_TO_A_DECISION == 0:
            self._decide()
        assert self._contacts
        turn = np.clip(wrap(self._bearing - self.heading) / TURN_RESPONSE, -TURN_RATE, TURN_RATE)
        self._turn += 0.6 * (turn - self._turn)
        self.heading += self._turn * STEP

        # Feet go forward far better than any other way, so one turns first.
        forward = np.exp(1j * self.heading)
        own = self._wish * forward.conj()
        aside = np.clip(own.imag, -SIDEWAYS, SIDEWAYS)
        ahead = np.maximum(own.real * np.minimum(2 * SIDEWAYS / (np.abs(own.imag) + 1e-9), 1), -BACKWARD)
        change = ((ahead + 1j * aside) * forward - self.velocity) * (STEP / RESPONSE)
        most = np.where((change * forward.conj()).real > 0, SPEED_UP * STEP, BRAKE * STEP)
        self.velocity += change * (most / np.maximum(np.abs(change), most))

        before, self.place = self.place, self.place + (self.velocity + self.drift) * STEP
        self._contacts.resolve(before, self.place)
        self.velocity += 0.5 * ((self.place - before) / STEP - self.drift - self.velocity)
        self.steps += 1

    def _decide(self) -> None:
        rows, paths = np.flatnonzero(self.present), self.waypoints
        place = self.place[rows]
        if self._floor:
            self.height[rows] = self._floor(place, self.height[rows])
        else:
            moved = np.abs(place - self._decided_at[rows]) * self.going[rows]
            self.height[rows] = paths.height_at(rows, place, self.height[rows], moved)
        self._decided_at[rows] = place
        walls = self.walls.near(place, self.height[rows])
        lost = paths.advance(rows, place, walls) & self.going[rows]
        if self._router:
            self._reroute(rows[lost & (self.stalled[rows] > PATIENCE / 2)], self._router)
        aim = paths.place[paths.next[rows]] - place
        self.left[rows] = (np.abs(aim) + paths.beyond[paths.next[rows]]) * self.going[rows]
        self._note_progress()

        walking = (self.going & ~self.held)[rows]
        stoppable = np.where(self.leaves[rows], np.inf, np.sqrt(SLOW_DOWN[0] * self.left[rows]))
        speed = np.minimum(self.speed[rows], stoppable) * walking
        way = np.where(walking & (aim != 0), unit(aim), np.exp(1j * self.heading[rows]))
        wish, facing, self._contacts = self._decider.decide(rows, way, speed, walls)
        self._wish[rows], self._bearing[rows] = wish, np.where(walking, np.angle(facing), self.heading[rows])

    def _note_progress(self) -> None:
        nearer = (self.left < self._least_left - 0.1) | self.held | ~self.going
        self._least_left = np.where(nearer, self.left, self._least_left)
        self.stalled = np.where(nearer, 0, self.stalled + STEP * STEPS_TO_A_DECISION)
        gives_up = (self.stalled > PATIENCE) & (self.left < CROWDED_GOAL) & self._decider.behind_idle
        arrived = self.going & np.where(self.leaves, self.left < LEFT, (self.left < ARRIVED) | gives_up)
        self.going &= ~arrived
        gone = arrived & self.leaves
        self.present &= ~gone
        self.velocity[gone] = 0

    def _reroute(self, rows: np.ndarray, router: Router) -> None:
        paths = self.waypoints
        for row, last in zip(rows, paths.last[rows], strict=True):
            start, goal = raised(self.place[row], self.height[row]), raised(paths.place[last], paths.height[last])
            self.send(row, [router(start, goal)], self.leaves[row])
