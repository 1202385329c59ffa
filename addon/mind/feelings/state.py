"""What the whole cast feels, tick by tick."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...world.steering import TICK
from .equations import EMOTIONS, LEAST, MOODS, RELATIONS, TRAITS, enhanced, inside, mood, remaining
from .occasions import OCCASIONS
from .temperament import Temperament

SPREAD = 0.12  # share of a stimulus that reaches the other emotions of its kind
DAMPING = 0.2  # a stimulus u multiplies the opposed emotions by exp(-DAMPING u)
RAISES = np.eye(len(EMOTIONS)) + SPREAD * (RELATIONS > 0)
LOWERS = DAMPING * (RELATIONS < 0)
FAINTEST_TOLD = 0.05  # what an occasion must leave of an emotion to get a line in the story
ROUNDING = 1e-6  # of a record's single precision



@dataclass(frozen=True)
class Stir:
    """A change of feeling and its cause, for the story log."""

    tick: int
    row: int
    emotion: str
    cause: str  # a clause: 'Tom refused to help'
    level: float  # just afterwards
    lowered: bool = False

    @property
    def text(self) -> str:
        return f"feels {'less ' if self.lowered else ''}{self.emotion} ({self.level:.2f})"


class Feelings:
    """Arrays with a row for each character. Call `update` at the start of every tick, from 0."""

    def __init__(self, temperaments: Sequence[Temperament], tick_seconds: float = TICK) -> None:
        self.tick_seconds, self.tick = tick_seconds, 0
        self.traits = np.array([each.traits for each in temperaments], float)
        self.sensitivity = np.array([each.sensitivity for each in temperaments])
        self.stirs: list[Stir] = []
        self._fading = np.array([each.fading for each in temperaments])
        self.resting = inside(np.array([each.resting for each in temperaments], float))
        self._keyed = {row: each.keyed for row, each in enumerate(temperaments) if each.keyed is not None}
        self._kept: dict[int, np.ndarray] = {}
        # Its layers: the level at the last stimulus and its time; the share of the resting level lost, and when.
        self._state = np.zeros((4, *self.resting.shape))
        self._state[0] = start = inside(np.array([each.start for each in temperaments], float))
        self.levels = np.maximum(start, self.resting)  # (cast, EMOTIONS), now; changed in place
        self.is_still = bool((self.levels == self.resting).all())  # no level has changed, or is about to
        self._record = np.empty((0, *self.levels.shape), np.float32)

    @property
    def moods(self) -> np.ndarray:
        """(cast, MOODS), now."""
        return mood(self.levels)

    def level(self, row: int, name: str) -> float:
        """Any of TRAITS, EMOTIONS and MOODS, now."""
        if name in EMOTIONS:
            return float(self.levels[row, EMOTIONS.index(name)])
        if name in MOODS:
            return float(mood(self.levels[row])[MOODS.index(name)])
        return float(self.traits[row, TRAITS.index(name)])

    def column(self, name: str) -> np.ndarray:
        """As `level`, for the whole cast."""
        if name in EMOTIONS:
            return self.levels[:, EMOTIONS.index(name)]
        return self.moods[:, MOODS.index(name)] if name in MOODS else self.traits[:, TRAITS.index(name)]

    def record(self, row: int) -> np.ndarray:
        """(ticks so far, EMOTIONS). Not to be written to."""
        if self.is_still:
            return np.broadcast_to(self.levels[row].astype(np.float32), (self.tick + 1, len(EMOTIONS)))
        return self._record[:self.tick + 1, row]

    def keep(self, row: int, record: np.ndarray) -> None:
        """Have this character feel as in an earlier take, for as long as `record` lasts."""
        self._kept[row] = record

    def update(self, tick: int) -> None:
        if self._kept and tick:
            self._hold_to_kept()
        self.tick = tick
        if not self.is_still:
            peak, stirred_at, dent, dented_at = self._state
            now = tick * self.tick_seconds
            floor = self.resting
            if dent.any():
                floor = np.maximum(floor * (1 - dent * remaining(self._fading, now - dented_at)), LEAST)
            np.maximum(peak * remaining(self._fading, now - stirred_at), floor, out=self.levels)
            self._make_room()
            self._record[tick] = self.levels
        self._obey_keys(list(self._keyed))

    def feel(self, row: int, emotion: str, strength: float, cause: str) -> None:
        """One stimulus, which the personality scales. A negative strength lowers the emotion by a factor."""
        strengths = np.zeros((1, len(EMOTIONS)))
        strengths[0, EMOTIONS.index(emotion)] = abs(strength)
        if strength < 0:
            self._change(np.array([row]), np.zeros_like(strengths), np.exp(-strengths))
        else:
            self.stimulate(np.array([row]), strengths)
        self.stirs.append(Stir(self.tick, row, emotion, cause, self.level(row, emotion), strength < 0))

    def appraise(self, row: int, occasion: str, cause: str, weight: float = 1.0) -> None:
        """Something of OCCASIONS has happened to this character."""
        felt = OCCASIONS[occasion]
        self.stimulate(np.array([row]), weight * np.array([[felt.get(name, 0.0) for name in EMOTIONS]]))
        foremost = max(felt, key=lambda name: felt[name] * self.sensitivity[row, EMOTIONS.index(name)])
        if (level := self.level(row, foremost)) >= FAINTEST_TOLD:
            self.stirs.append(Stir(self.tick, row, foremost, cause, level))

    def stimulate(self, rows: np.ndarray, strengths: np.ndarray, spreads: bool = True) -> None:
        """`strengths` is (rows, EMOTIONS), and rows are distinct. For a lasting cause, give its rate times the tick."""
        u = np.maximum(strengths, 0) * self.sensitivity[rows]
        self._change(rows, u @ RAISES if spreads else u, np.exp(-u @ LOWERS) if spreads else np.ones_like(u))

    def _change(self, rows: np.ndarray, u: np.ndarray, factor: np.ndarray) -> None:
        self._wake()
        now = self.tick * self.tick_seconds
        peak, stirred_at, dent, dented_at = self._state[:, rows]
        raised, lowered = u > 0, factor < 1
        levels = inside(self.levels[rows] * factor)
        levels = np.where(raised, enhanced(levels, u), levels)
        dented = 1 - factor * (1 - dent * remaining(self._fading[rows], now - dented_at))
        lowered &= self.resting[rows] > LEAST
        self._state[:, rows] = (
            np.where(raised, levels, peak * factor), np.where(raised, now, stirred_at),
            np.where(lowered, dented, dent), np.where(lowered, now, dented_at))
        self.levels[rows] = self._record[self.tick, rows] = levels
        if self._keyed:
            self._obey_keys([row for row in rows.tolist() if row in self._keyed])

    def _obey_keys(self, rows: list[int]) -> None:
        for row in rows:
            keyed = self._keyed[row][min(self.tick, len(self._keyed[row]) - 1)]
            self._set(row, keyed, ~np.isnan(keyed))

    def _hold_to_kept(self) -> None:
        """A replay feels as the earlier take did by itself, unless the personality has been changed since."""
        self._kept = {row: record for row, record in self._kept.items() if self.tick < len(record)}
        for row, record in self._kept.items():
            self._set(row, record[self.tick], np.abs(record[self.tick] - self.levels[row]) > ROUNDING)

    def _set(self, row: int, levels: np.ndarray, chosen: np.ndarray) -> None:
        """Outright, and so that they fade from there."""
        if chosen.any():
            self._wake()
            levels, now = inside(levels[chosen]), np.full(chosen.sum(), self.tick * self.tick_seconds)
            self._state[:, row, chosen] = levels, now, np.maximum(1 - levels / self.resting[row, chosen], 0), now
            self.levels[row, chosen] = self._record[self.tick, row, chosen] = levels

    def _wake(self) -> None:
        if self.is_still or self.tick >= len(self._record):
            self.is_still = False
            self._make_room()
            self._record[:self.tick + 1] = self.levels

    def _make_room(self) -> None:
        if self.tick >= len(self._record):
            earlier, self._record = self._record, np.empty((2 * self.tick + 256, *self.levels.shape), np.float32)
            self._record[:len(earlier)] = earlier
