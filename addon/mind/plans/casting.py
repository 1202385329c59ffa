"""Fills events' roles, and gathers the events that bear on a goal."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import count, islice

from .event import Casting, Event
from .facts import Fact

MOST_CASTINGS = 2000  # ways to fill the events that bear on one goal
MOST_TRIES = 100_000  # to fill one event's roles


class NoPlan(Exception):
    """The message says why, as a clause: 'nothing provides "Ann has Key"'."""

    def __init__(self, why: str, remedy: str = "") -> None:
        super().__init__(why)
        self.remedy = remedy


def castings(event: Event, given: Mapping[str, str], planner: str | None = None) -> Iterator[Casting]:
    """Every way to fill the roles that `given` leaves open. Nobody fills two."""
    options = []
    for role in event.roles:
        asked = {given.get(role.name), planner if role.is_planner else None} - {None}
        options.append([each for each in role.candidates if asked <= {each}])
    order = sorted(range(len(options)), key=lambda index: len(options[index]))  # a dead end shows at once

    tries = count()

    def fill(chosen: dict[int, str]) -> Iterator[Casting]:
        if next(tries) > MOST_TRIES:
            raise NoPlan(f'the roles of "{event.name}" have too many candidates in common', "Give each its own")
        if len(chosen) == len(order):
            yield Casting(event, tuple(chosen[index] for index in range(len(order))))
            return
        index = order[len(chosen)]
        for player in options[index]:
            if player not in chosen.values():
                yield from fill(chosen | {index: player})

    return fill({})


def providers(events: Iterable[Event], fact: Fact, planner: str) -> Iterator[Casting]:
    for event in events:
        for effect in event.effects:
            shape = effect.words, effect.true, bool(effect.subject), bool(effect.object)
            if shape == (fact.words, fact.true, bool(fact.subject), bool(fact.object)):
                given = {effect.subject: fact.subject, effect.object: fact.object}
                yield from (each for each in castings(event, given, planner) if fact in each.effects)


def relevant(
    events: Collection[Event], goal: Iterable[Fact], planner: str, failed: Collection[Casting],
    remoteness: Callable[[str], float],
) -> dict[Fact, list[Casting]]:
    """For each fact that the goal may come to depend on, the events that bring it about, nearest players first."""
    found: dict[Fact, list[Casting]] = {}
    known: dict[Casting, Casting] = {}  # each is kept once, since it remembers its facts
    by_words: dict[str, dict[Event, None]] = {}
    for event in events:
        for effect in event.effects:
            by_words.setdefault(effect.words, {})[event] = None
    facts = sorted(goal)
    for fact in facts:  # grows on the way
        if fact in found:
            continue
        offered = islice(providers(by_words.get(fact.words, ()), fact, planner), MOST_CASTINGS + 1)
        offers = [known.setdefault(each, each) for each in offered]
        if len(known) > MOST_CASTINGS:
            raise NoPlan(f"its events' roles can be filled in more than {MOST_CASTINGS:,} ways",
                         "Give the roles fewer candidates")
        found[fact] = sorted((each for each in dict.fromkeys(offers) if each not in failed),
                             key=lambda each: sum(map(remoteness, each.players)))
        facts += [need for each in found[fact] for need in sorted(each.needs) if need not in found]
    return found
