"""Looks ahead through a tree of moves. Others are expected to follow their habits, or else to go on as they do."""

import numpy as np

from .model import advance
from .troupe import State, Team, Troupe, holds, must_reach, score

BEATS_TO_A_MOVE = 2
STANDING = 0.3  # m/s
STAKE = 8.0  # points for success, and against breaking a wish
WAVERING = 0.03  # points against each radian of turn, so that of equal moves the straightest wins
DAWDLING = 0.4  # points against staying at a stand with something to reach: to a search, putting it off costs little
EPISODES_AT_ONCE = 64  # more would not fit the processor's cache


class Planner:
    """For the troupe's first member."""

    def __init__(self, troupe: Troupe, state: State) -> None:
        self.team, self._others = Team(troupe, troupe.goals[0], np.array([0]), state), troupe.teams(state, without=0)
        moves = self.team.goal.moves
        self._wavering = WAVERING * np.abs([move.turn for move in moves])
        stands = np.array([move.gait == "stand" for move in moves])
        self._dawdling = DAWDLING * stands * must_reach(self.team.views(state))
        # Deeper in the tree, fine turns matter little: each gait straight on, and the fastest to either side.
        turn = min((move.turn for move in moves), key=lambda angle: abs(angle - 1))
        self._later = np.array([index for index, move in enumerate(moves)
                                if not move.turn or (move.gait == moves[-1].gait and abs(move.turn) == turn)])

    def priorities(self, state: State) -> np.ndarray:
        """(episodes, moves): the worth of the best line of play that starts with each move."""
        count = state.place.shape[1]
        parts = np.array_split(np.arange(count), -(-count // EPISODES_AT_ONCE))
        worth = np.concatenate([self._search(state.take(part)) for part in parts])
        is_idle = (state.speed[0] < STANDING) & ~holds(self.team.views(state), "reach")[0]
        return worth - self._wavering - self._dawdling * is_idle[:, None]

    def _search(self, state: State) -> np.ndarray:
        """Every first move keeps its own best line, which branches again at each level."""
        count, depth = state.place.shape[1], max(self.team.goal.depth, 1)
        worth, live = np.zeros(count, np.float32), np.ones(count, bool)
        for level in range(depth):
            options = self._later if level else np.arange(len(self._wavering))
            parents = np.repeat(np.arange(len(worth)), len(options))
            state, worth, live = state.take(parents), worth[parents], live[parents]
            bearing, speed = self.team.course(state, np.tile(options, len(parents) // len(options))[None])
            for _ in range(BEATS_TO_A_MOVE):
                state = self._beat(state, bearing, speed)
            views = self.team.views(state)
            broken, reached = ~holds(views, "never")[0], holds(views, "reach")[0]
            outcome = np.where(broken, -STAKE, STAKE * reached) * (not self.team.goal.endless)
            ends = outcome != 0
            worth = worth + live * (score(views)[0] + outcome) * np.where(ends, depth - level, 1) / depth
            live = live & ~ends
            if level:
                best = worth.reshape(-1, len(options)).argmax(axis=1) + np.arange(0, len(worth), len(options))
                state, worth, live = state.take(best), worth[best], live[best]
        return worth.reshape(count, -1)

    def _beat(self, state: State, own_bearing: np.ndarray, own_speed: np.ndarray) -> State:
        bearing, speed = state.heading.copy(), state.speed.copy()
        bearing[:1], speed[:1] = own_bearing, own_speed
        for team in self._others:
            is_slow = team.goal.brain and team.goal.brain.form == "neighbours"
            bearing[team.rows], speed[team.rows] = team.impulse(state) if is_slow else team.habit(state)
        return advance(self.team.troupe, state, bearing, speed)
