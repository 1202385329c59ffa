"""Where one crowd's members go next: on errands of their own, or as they are ordered. Metres and seconds."""

from collections.abc import Callable, Collection

import numpy as np

from ...body.plane import flat
from ...errors import Refusal
from .area import DRAWS, likely_points, usual_places
from .plan import CrowdOrder, CrowdPlan
from .throng import Throng

FEWEST_GOALS, MOST_GOALS, MOST_OPEN_GOALS = 100, 500, 4000  # each costs a search of the whole set
BIG_SET = 200  # cells
CHOICES = 10
ERRAND = 6.0, 70.0  # its length, between these
SHORTEST = 4.0
ONWARD, ONWARD_AT_FIRST = 0.8, 8.0  # the weight of not turning. A group that starts sideways treads on its own heels
REST, PASSES_ON = (2.0, 9.0), 0.35  # an instanced member's stay, and the share of goals where it makes none
WAITS_FOR_FRIENDS, GIVES_UP = 7.0, 6.0
ALONE, EACH_FRIEND = 0.35, 0.2  # how far from a goal is near enough
RESPECT, TARGET_MOVED, SAFE = 1.2, 1.5, 9.0  # round an order's target
RUNS, HURRIES = 2.5, 1.4  # times the pace of one who flees, keyed and instanced
SLOWEST_TO_OBEY = 1.0

Locate = Callable[[str], tuple[np.ndarray, float]]  # the foot and the radius of a target, now


class Errands:
    """Arrays have an entry for each member."""

    def __init__(self, plan: CrowdPlan, rows: np.ndarray, throng: Throng, locate: Locate) -> None:
        self.plan, self.rows, self._throng, self._locate = plan, rows, throng, locate
        self._rng, count = np.random.default_rng(plan.seed), len(rows)
        _, self._party, sizes = np.unique(plan.parties, return_inverse=True, return_counts=True)
        self._company = sizes[self._party]
        self.is_keyed = np.arange(count) < len(plan.keyed)
        self.leaves_at = np.zeros(count)  # infinite for a keyed member who has arrived, until its tree goes on
        self.is_called = np.zeros(count, bool)  # it has an order that it has not set out on
        self.notes: list[str] = []
        self._is_out = np.zeros(count, bool)
        self._order = np.full(count, -1)
        self._orders = sorted(plan.orders, key=lambda order: order.at)
        self._lots = self._rng.random((len(self._orders), len(sizes))).astype(np.float32)
        self._lag = SLOWEST_TO_OBEY * self._rng.random(len(sizes))[self._party]
        self._aimed: dict[int, np.ndarray] = {}
        self._goals = {words: self._draw_goals(words) for words in dict.fromkeys(
            [plan.goals, *((order.place,) for order in self._orders if order.kind == "GO" and not order.target)])}

    def update(self, now: float, keyed_rides: Collection[str]) -> None:
        self._hear_orders(now)
        self._arrive(now)
        throng, party = self._throng, self._party
        ready = throng.steered[self.rows] & ~throng.travelling[self.rows] & (self.leaves_at <= now)
        is_whole = (np.bincount(party, ~ready) == 0)[party]
        due = ready & (is_whole | self.is_called | (self.leaves_at + WAITS_FOR_FRIENDS < now))
        for index in np.unique(self._order[due]).tolist():
            for keyed, kinds in (True, keyed_rides), (False, throng.rides):
                if len(members := np.flatnonzero(due & (self._order == index) & (self.is_keyed == keyed))):
                    self._set_out(members, index, kinds)

    def is_at_leisure(self, member: int) -> bool:
        """It has come to the end of an errand, and not of an order."""
        order = self._order_of(self._order[member])
        return bool(np.isinf(self.leaves_at[member])) and _is_errand(order)

    def _order_of(self, index: int) -> CrowdOrder:
        return self._orders[index] if index >= 0 else CrowdOrder(0, "ROAM")

    def _hear_orders(self, now: float) -> None:
        throng = self._throng
        free = ~throng.riding[self.rows]
        for index, order in enumerate(self._orders):
            if order.at > now:
                break
            heard = (self._order < index) & (self._lots[index, self._party] < order.share)
            heard &= (order.at <= 0) | (order.at + self._lag <= now)
            if order.target and order.kind in ("GO", "FLEE"):
                foot = self._locate(order.target)[0]
                if np.linalg.norm(foot - self._aimed.setdefault(index, foot)) > TARGET_MOVED:
                    self._aimed[index] = foot
                    near = np.abs(throng.crowd.place[self.rows] - flat(foot)) < SAFE
                    heard |= (self._order == index) & (near | (order.kind == "GO"))
            heard &= free
            self._order[heard], self.leaves_at[heard] = index, now
            self.is_called[heard], self._is_out[heard] = True, False
            throng.halt(self.rows[heard])

    def _arrive(self, now: float) -> None:
        throng, crowd, rows = self._throng, self._throng.crowd, self.rows
        left, stalled = crowd.left[rows], crowd.stalled[rows]
        there = left < ALONE + EACH_FRIEND * self._company
        for index in self._aimed:
            if (order := self._orders[index]).kind == "GO":
                bound = self._order == index
                edge = RESPECT + self._locate(order.target)[1]
                pack = np.sqrt(edge**2 + 0.25 * np.count_nonzero(bound & ~crowd.going[rows])) + 1
                there |= bound & ((left < edge + 0.4) | ((stalled > 0.3) & (left < pack)))
        stuck = (stalled > GIVES_UP) & ~throng.riding[rows]
        throng.halt(rows[(there & throng.is_on_last_leg()[rows]) | (stuck & crowd.going[rows])])
        arrived = self._is_out & ~throng.travelling[rows]
        self._is_out &= ~arrived
        chance = self._rng.random(self._party.max() + 1)[self._party]
        rest = np.where(chance < PASSES_ON, 0, np.interp(chance, (PASSES_ON, 1), REST))
        roams = np.array([_is_errand(self._order_of(index)) for index in range(-1, len(self._orders))])[self._order + 1]
        leaves_at = np.where(roams & ~self.is_keyed, now + rest, np.inf)
        self.leaves_at[arrived] = np.where(stuck & (left > SHORTEST), now, leaves_at)[arrived]

    def _set_out(self, members: np.ndarray, index: int, kinds: Collection[str]) -> None:
        throng, order, rows = self._throng, self._order_of(index), self.rows[members]
        self.is_called[members], self._is_out[members] = False, True
        haste = np.where(self.is_keyed[members], RUNS, HURRIES) if order.kind == "FLEE" else 1
        throng.pace[rows] = self.plan.speeds[members] * haste
        if order.kind == "STOP":
            return
        _, first, party = np.unique(self._party[members], return_index=True, return_inverse=True)
        here, reach = throng.crowd.place[rows[first]], 0.0
        if order.kind == "GO" and order.target:
            foot, radius = self._locate(order.target)
            goals, reach = np.tile(foot, (len(first), 1)), radius + RESPECT
        else:
            pool = self._goals[(order.place,) if order.kind == "GO" else self.plan.goals]
            options = pool[self._rng.integers(len(pool), size=(len(first), CHOICES))]
            appeal = self._appeal(flat(options), here[:, None], throng.crowd.heading[rows[first], None], order)
            goals = options[np.arange(len(first)), appeal.argmax(axis=1)]
        lost = throng.send(rows, goals[party], first[party], kinds, reach)
        if lost.any() and order.kind == "GO":
            note = (f'{self.plan.name}: some can\'t reach "{order.target or order.place}", and go as near as they can. '
                    "Use Places > Test Route to find the break")
            self.notes += [note] * (note not in self.notes)

    def _appeal(self, goals: np.ndarray, here: np.ndarray, heading: np.ndarray, order: CrowdOrder) -> np.ndarray:
        away = np.abs(goals - here)
        if order.kind == "FLEE":
            return np.abs(goals - flat(self._locate(order.target)[0])) - 0.7 * away
        # On a small floor the farthest goal would always win, and all would meet in its middle.
        wanted = ERRAND[0] * (ERRAND[1] / ERRAND[0]) ** self._rng.random(here.shape)
        wanted = np.minimum(wanted, away.max(axis=1, keepdims=True) * self._rng.uniform(0.3, 1, here.shape))
        onward = np.cos(np.angle(goals - here) - heading)
        onward *= ONWARD if self._throng.crowd.steps else ONWARD_AT_FIRST
        return onward - np.abs(away - wanted) / wanted - 1e3 * (away < SHORTEST)

    def _draw_goals(self, words: tuple[str, ...]) -> np.ndarray:
        walkable = self._throng.walkable
        most = MOST_GOALS if len(walkable.floors.tag) > BIG_SET else MOST_OPEN_GOALS
        count = int(np.clip(4 * len(self.rows), FEWEST_GOALS, most))
        try:
            goals = likely_points(walkable, DRAWS * count, usual_places(walkable, words), self._rng)[:count]
        except Refusal as refusal:
            raise Refusal(f'For the crowd "{self.plan.name}", {str(refusal)[0].lower()}{str(refusal)[1:]}') from None
        # Where there is something to do draws twice as many.
        busy = np.array([bool(walkable.activities(place)) for place in walkable.place_at(goals).tolist()])
        return np.r_[goals, goals[busy]] / walkable.size


def _is_errand(order: CrowdOrder) -> bool:
    return order.kind == "ROAM" or (order.kind == "GO" and not order.target)
