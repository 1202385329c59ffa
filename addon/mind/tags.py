"""A tag stands for a target that is only known when its leaf runs."""

import random
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from ..body.plane import xy
from .memory import ASKER, NOTICED, SHARED, SUBJECT
from .surroundings import NOBODY

if TYPE_CHECKING:
    from .minds import Minds

PLACES = ("somewhere", "away", "home")  # kinds that mean a place, and no object
CHOOSING = ("nearest", "farthest", "random", "most", "least")  # kinds that choose among several
MOST_PAIRS = 20_000  # beyond this a k-d tree is faster than all the distances

_RECALLED = {"asker": ASKER, "subject": SUBJECT, "noticed": NOTICED}
_WORDS = {"self": "itself", "asker": "whoever asked", "subject": "what was asked about", "noticed": "what it noticed",
          "item": "the current item", "held": "what it holds", "somewhere": "somewhere", "away": "away", "home": "home"}
_NOUNS = {"people": "person", "portable": "portable thing", "collection": "member"}
_SUPERLATIVES = {"happiness": "happiest", "sadness": "saddest", "anger": "angriest", "fear": "most afraid",
                 "surprise": "most surprised", "disgust": "most disgusted"}


@dataclass(frozen=True)
class Tag:
    kind: Literal["nearest", "farthest", "random", "most", "least", "self", "asker", "subject", "noticed", "item",
                  "held", "remembered", "somewhere", "away", "home"]
    among: str = "people"  # or a kind of prop, or "collection"
    members: tuple[str, ...] = ()  # of the collection
    key: str = ""  # a feeling, or a key of memory
    radius: float = 0.0

    def __str__(self) -> str:
        if self.kind == "most" and self.key in _SUPERLATIVES:
            return f"the {_SUPERLATIVES[self.key]}"
        if self.kind in ("most", "least"):
            return f"the one with {self.kind} {self.key}"
        if self.kind in CHOOSING:
            return f"{'a' if self.kind == 'random' else 'the'} {self.kind} {_NOUNS.get(self.among, self.among)}"
        return _WORDS.get(self.kind) or f'remembered "{self.key}"'


Ref = str | Tag  # an object's name, or a tag


def is_kind(ref: Ref | None, kind: str) -> bool:
    return isinstance(ref, Tag) and ref.kind == kind


def is_steady(ref: Ref | None) -> bool:
    """Whether it means the same all through a tick, whatever trees do meanwhile."""
    return not isinstance(ref, Tag) or ref.kind in ("nearest", "farthest", "self", "home")


def pool(minds: "Minds", tag: Tag) -> np.ndarray:
    """The rows that it chooses among."""
    if tag not in minds.pools:
        world = minds.world
        rows = np.array([world.rows[name] for name in tag.members], int)
        rows = rows if tag.among == "collection" else world.members(tag.among)
        minds.pools[tag] = rows[rows < minds.count] if tag.kind in ("most", "least") else rows
    return minds.pools[tag]


def find(minds: "Minds", ref: Ref | None, rows: np.ndarray) -> np.ndarray:
    """The row that it means to each of `rows`, or NOBODY. No reference means the character itself."""
    if isinstance(ref, str):
        return np.full(len(rows), minds.world.rows[ref])
    if ref is None or ref.kind == "self":
        return rows
    if ref.kind in _RECALLED:
        return minds.memory.things(_RECALLED[ref.kind])[rows]
    if ref.kind == "remembered":
        things = minds.memory.things(ref.key)
        return np.where(things[rows] == NOBODY, things[SHARED], things[rows])
    if ref.kind == "held":
        return np.array([next(iter(minds.world.held(row)), NOBODY) for row in rows.tolist()], int)
    if ref.kind not in CHOOSING or not len(among := pool(minds, ref)):
        return np.full(len(rows), NOBODY)
    if ref.kind in ("most", "least"):
        levels = minds.feelings.column(ref.key)[among]
        best, second = [*among[np.argsort(-levels if ref.kind == "most" else levels, kind="stable")[:2]], NOBODY][:2]
        return np.where(rows == best, second, best)
    if ref.kind == "farthest":
        apart = np.abs(minds.world.place[rows, None] - minds.world.place[among])
        found = among[apart.argmax(axis=1)]
        return np.where(found == rows, NOBODY, found)
    return nearest(minds, rows, among, 1)[:, 0]


def find_one(minds: "Minds", ref: Ref | None, row: int) -> int:
    return int(find(minds, ref, np.array([row]))[0])


def nearest(minds: "Minds", rows: np.ndarray, among: np.ndarray, most: int) -> np.ndarray:
    """(rows, most): the nearest first, never the character itself, and NOBODY where there are too few."""
    place, count = minds.world.place, min(most + 1, len(among))
    if len(rows) * len(among) > MOST_PAIRS:
        from scipy.spatial import cKDTree

        points = xy(place)
        order = cKDTree(points[among], balanced_tree=False).query(points[rows], list(range(1, count + 1)))[1]
    else:
        apart = np.abs(place[rows, None] - place[among])
        if most == 1 and len(among) > 1:
            apart[rows[:, None] == among] = np.inf
            return among[apart.argmin(axis=1)][:, None]
        order = apart.argsort(axis=1, kind="stable")[:, :count]
    found = np.full((len(rows), most + 1), NOBODY)
    found[:, :count] = among[order]
    is_past_self = (found == rows[:, None]).cumsum(axis=1)[:, :most] > 0
    return np.where(is_past_self, found[:, 1:], found[:, :most])


def choose(minds: "Minds", tag: Tag, row: int, chance: random.Random) -> int:
    """As `find`, for one who is about to act on it, and so passes over what others use."""
    if tag.kind not in ("nearest", "farthest", "random"):
        return find_one(minds, tag, row)
    among = pool(minds, tag)
    among = among[np.argsort(np.abs(minds.world.place[among] - minds.world.place[row]), kind="stable")]
    order = among[::-1] if tag.kind == "farthest" else among
    free = (each for each in order.tolist() if each != row and minds.world.is_free(each, row))
    return chance.choice([*free] or [NOBODY]) if tag.kind == "random" else next(free, NOBODY)


def locate(minds: "Minds", tag: Tag, row: int, chance: random.Random) -> complex | None:
    """The place that one of PLACES means."""
    if tag.kind == "somewhere":
        return minds.world.somewhere(row, tag.radius, chance)
    if tag.kind == "away":
        threat = int(minds.memory.things(NOTICED)[row])
        return None if threat == NOBODY else minds.world.away(row, threat, tag.radius)
    return complex(minds.world.home[row])
