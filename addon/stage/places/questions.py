"""Where am I, what is here, and what can I do here."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

import numpy as np

from ...mind.minds import Minds
from ...mind.questions import Question
from ...mind.surroundings import NOBODY
from ...mind.tags import find
from ...motion.catalog import MOTIONS, Motion, entry_of
from ...world.places.place import plain
from .system import Places

if TYPE_CHECKING:
    from ..actor import Actor

NEEDS = {"sit": "seat", "pick_up": "portable", "kick": "portable", "open": "door"}  # any other target is a person


def actor_of(minds: Minds, row: int) -> "Actor":
    return cast("Actor", minds.actors[row])


def places_of(minds: Minds) -> Places | None:
    return actor_of(minds, 0).director.system(Places)


def nearest_here(minds: Minds, row: int, among: np.ndarray, place: int | None = None) -> int:
    """The nearest of these that is free and in the character's place, or in a `place` that holds that one."""
    places = places_of(minds)
    if places is None or (where := places.where())[row] < 0:
        return NOBODY
    place = where[row] if place is None else place
    here = [each for each in among.tolist() if each not in (row, NOBODY)
            and place in places.walkable.lineage(int(where[each])) and minds.world.is_free(each, row)]
    return min(here, key=lambda each: abs(minds.world.place[each] - minds.world.place[row]), default=NOBODY)


def motion_of(actor: "Actor", name: str) -> Motion | None:
    return entry_of(actor.library[name]) if name in actor.library else MOTIONS["idle"] if name == "idle" else None


def doable(minds: Minds, row: int, only: str = "") -> dict[str, int]:
    """The motions and lures' clips that the character can act where it is, each with its target's row or NOBODY."""
    places = places_of(minds)
    found: dict[str, int] = {}
    if places is None:
        return {}
    walkable = places.walkable
    for word, place in [(word, outer) for outer in walkable.lineage(int(places.where()[row]))
                        for word in walkable.places[outer].activities]:
        if entry := motion_of(actor_of(minds, row), plain(word).replace(" ", "_")):
            needs = entry.target == "required" or entry.name in NEEDS
            among = minds.world.members(NEEDS.get(entry.name, "people"))
            target = nearest_here(minds, row, among, place) if needs else NOBODY
            if target != NOBODY or not needs:
                found.setdefault(entry.name, target)
    found |= {lure.name: NOBODY for lure in places.lures_at(row)}
    return {name: target for name, target in found.items() if plain(only) in ("", plain(name))}


@dataclass(frozen=True, kw_only=True)
class InPlace(Question):
    word: str = ""  # a name, type or label; any place without one

    def ask(self, minds: Minds, rows: np.ndarray) -> np.ndarray:
        if (places := places_of(minds)) is None:
            return np.full(len(rows), NOBODY)
        where = places.where()[rows]
        return np.where(np.isin(where, places.walkable.named(self.word)) if self.word else where >= 0, rows, NOBODY)

    def words(self, minds: Minds, row: int, found: int) -> str:
        places = places_of(minds)
        return f"it is in {places.in_words(int(places.where()[row])) if places else 'no place'}"


@dataclass(frozen=True, kw_only=True)
class IsHere(Question):
    """The target, or without one any of the people or of a kind of prop."""

    among: str = "people"

    def ask(self, minds: Minds, rows: np.ndarray) -> np.ndarray:
        targets = find(minds, self.target, rows)
        return np.array([nearest_here(minds, row, targets[[at]] if self.target else minds.world.members(self.among))
                         for at, row in enumerate(rows.tolist())], int)

    def words(self, minds: Minds, row: int, found: int) -> str:
        if found != NOBODY:
            return f"{minds.world.names[found]} is here"
        return f"{self.target} is not here" if self.target else f'nothing of the kind "{self.among}" is here'


@dataclass(frozen=True, kw_only=True)
class CanDo(Question):
    activity: str = ""  # any without one

    def ask(self, minds: Minds, rows: np.ndarray) -> np.ndarray:
        return np.array([row if doable(minds, row, self.activity) else NOBODY for row in rows.tolist()], int)

    def words(self, minds: Minds, row: int, found: int) -> str:
        return f"here one can do: {', '.join(doable(minds, row)) or 'nothing'}"
