"""An event as it is authored, once: roles, what it needs and brings about, and what its roles do."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from ..learning.goal import Goal
from ..questions import Question
from ..tree import Branch, Condition, Node
from .facts import Fact

OWN_PRIORITY = 0  # of the steps of a character's own tree
ROLE = "\0"  # no object's name has it
NAMING = ("target", "partner", "destination", "inflictor", "of", "about")  # the fields that name an object


@dataclass(frozen=True, eq=False)
class EventRole:
    name: str
    candidates: tuple[str, ...]  # the objects that may fill it
    is_planner: bool = False  # only whoever has the goal fills it
    stand_in: str = ""  # an object that the event's trees name, and that stands for whoever fills it


@dataclass(frozen=True, eq=False)
class Deed:
    """What one role does. Where `node` names an object, `ROLE` and a role's name may stand instead."""

    role: str
    node: Node
    together: bool = False  # it starts with the deed before


def beats(deeds: Iterable[Deed]) -> list[list[Deed]]:
    """Those that start together. A beat starts when all of the one before has ended."""
    found: list[list[Deed]] = []
    for deed in deeds:
        if not (deed.together and found):
            found.append([])
        found[-1].append(deed)
    return found


@dataclass(frozen=True, eq=False)
class Rule:
    """One thing that must coincide with the others for an event to come about by itself."""

    test: Literal["near", "incoming", "fact", "during", "after", "condition"]
    role: str = ""  # of whom it is asked
    condition: Node | None = None  # a tree's own kind, which may name roles as a deed does
    fact: Fact | None = None
    other: str = ""  # the role that it is near, sees or is about to be hit by, or the event that it takes part in
    distance: float = 0.0
    moment: float = 0.0
    invert: bool = False


@dataclass(frozen=True, eq=False)
class Event:
    name: str
    roles: tuple[EventRole, ...] = ()
    needs: tuple[Fact, ...] = ()
    effects: tuple[Fact, ...] = ()
    deeds: tuple[Deed, ...] = ()
    start: Literal["plan", "coincidence", "reflex"] = "plan"
    rules: tuple[Rule, ...] = ()
    early: frozenset[Fact] = frozenset()  # effects that come as it starts, and not as it ends
    priority: int = 1
    cost: float = 1.0

    @property
    def acting(self) -> set[str]:
        """The roles that do or sense something, which only a character that is being directed can fill."""
        sensing = (rule.role for rule in self.rules if rule.test in ("condition", "incoming"))
        return {*sensing, *(deed.role for deed in self.deeds)}


@dataclass(frozen=True, eq=False)
class Repertoire:
    """All that a scene knows."""

    events: tuple[Event, ...] = ()
    facts: tuple[Fact, ...] = ()  # at the start


@dataclass(frozen=True)
class Casting:
    """An event with its roles filled."""

    event: Event
    players: tuple[str, ...] = ()  # in the order of the roles

    @cached_property
    def cast(self) -> dict[str, str]:
        return {role.name: player for role, player in zip(self.event.roles, self.players, strict=True)}

    @cached_property
    def needs(self) -> frozenset[Fact]:
        return frozenset(fact.filled(self.cast) for fact in self.event.needs)

    @cached_property
    def effects(self) -> frozenset[Fact]:
        return frozenset(fact.filled(self.cast) for fact in self.event.effects)

    @cached_property
    def undoes(self) -> frozenset[Fact]:
        return frozenset(fact.opposite for fact in self.effects)

    def must_precede(self, later: "Casting") -> bool:
        """Whether the two touch each other's facts, so that a plan's order of them must be kept."""
        return bool(self.effects & later.needs or self.needs & later.undoes or self.effects & later.undoes)

    def filled(self, node: Node) -> Node:
        """With the players in place of the roles and their stand-ins."""
        names = {role.stand_in: self.cast[role.name] for role in self.event.roles if role.stand_in}
        return _renamed(node, names | {ROLE + role: player for role, player in self.cast.items()})

    def __str__(self) -> str:
        chosen = [self.cast[role.name] for role in self.event.roles if len(role.candidates) > 1 and not role.is_planner]
        return f'{self.event.name} ({", ".join(chosen)})' if chosen else self.event.name


@dataclass(frozen=True, eq=False, kw_only=True)
class Achieve(Node):
    """Makes a fact hold, by whatever events lead to it. Its subject and object are `target` and `partner`."""

    words: str
    target: str | None = None
    partner: str | None = None
    is_own: bool = False  # the subject is the character itself
    true: bool = True
    patience: float = 0.0  # seconds to wait for the world to change, while there is no plan

    def goal(self, character: str) -> Fact:
        return Fact(self.words, character if self.is_own else self.target or "", self.partner or "", self.true)


def _renamed(node: Node, names: Mapping[str, str]) -> Node:
    def renames(owner: object) -> dict:
        return {field: names[value] for field in NAMING if (value := getattr(owner, field, "")) in names}

    changes = renames(node)
    if isinstance(node, Condition) and isinstance(node.test, Question):
        changes["test"] = replace(node.test, **renames(node.test))
    if isinstance(node, Goal):
        changes["wishes"] = tuple(replace(wish, subjects=tuple(names.get(each, each) for each in wish.subjects),
                                          place=wish.place and names.get(wish.place, wish.place))
                                  for wish in node.wishes)
    if isinstance(node, Branch):
        changes["children"] = tuple(_renamed(child, names) for child in node.children)
    return replace(node, **changes) if changes else node
