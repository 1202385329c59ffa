"""Association rules: which events come about by themselves, when things coincide."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from ...body.plane import flat, raised
from ...errors import Refusal
from ...mind.plans.casting import NoPlan, castings
from ...mind.plans.event import Casting, Event, Rule
from ...mind.surroundings import NOBODY
from ...mind.tree import Branch, Condition, Node, Selector
from ...world.steering import TICK

if TYPE_CHECKING:
    from .system import Events

MOST_WATCHED = 20_000  # ways to fill the roles of one event
NOTED = "\0event"  # marks an outcome, kept with the bake, that is the start of an event
# Reference metres and seconds.
FOREWARNING = 0.6
BODY_RADIUS, BODY_HEIGHT = 0.4, 1.85
FLYING = 2.0  # a second


def watched_castings(event: Event) -> list[Casting]:
    try:
        found = list(islice(castings(event, {}), MOST_WATCHED + 1))
    except NoPlan as reason:
        raise Refusal(f"Nothing can be baked, since {reason}. {reason.remedy}") from None
    if len(found) > MOST_WATCHED:
        raise Refusal(f'The roles of event "{event.name}" can be filled in more than {MOST_WATCHED:,} ways. '
                      "Fill them from smaller collections")
    return found


class Watch:
    """Over every way to fill one event's roles. Each starts it when its rules come to hold, not while they do."""

    def __init__(self, events: "Events", event: Event) -> None:
        self._events, self.event, self._world = events, event, events.director.world
        self._castings = watched_castings(event)
        self._rows = {role.name: np.array([self._world.rows[each.cast[role.name]] for each in self._castings], int)
                      for role in event.roles}
        self._is_spent = np.zeros(len(self._castings), bool)
        self._seen: list[np.ndarray] = []  # everything's position on the last ticks
        self._earlier = self._recall()

    def due(self, tick: int) -> Iterator[Casting]:
        """Start each before asking for the next. In frames that are kept, it is those that the earlier take had."""
        yield from self._earlier.get(tick, ())
        for casting in self._arising():
            if not any(tick < actor.resume_tick for actor in self._events.actors_of(casting)):
                self._note(casting, tick)
                yield casting

    def _note(self, casting: Casting, tick: int) -> None:
        for actor in self._events.actors_of(casting)[:1]:
            actor.outcomes[NOTED + json.dumps([self.event.name, casting.players, tick])] = tick, True

    def _recall(self) -> dict[int, list[Casting]]:
        by_players = {each.players: each for each in self._castings}
        earlier: dict[int, list[Casting]] = {}
        for actor in self._events.actors.values():
            for key in actor.role.history.outcomes if actor.role.history else ():
                name, players, tick = json.loads(key.removeprefix(NOTED)) if key.startswith(NOTED) else (None, (), 0)
                if name == self.event.name and tick < actor.resume_tick and tuple(players) in by_players:
                    earlier.setdefault(tick, []).append(by_players[tuple(players)])
                    self._note(earlier[tick][-1], tick)
        return earlier

    def _arising(self) -> Iterator[Casting]:
        holding, events = self._holding(), self._events
        self._is_spent &= holding
        for index in np.flatnonzero(holding & ~self._is_spent):
            casting = self._castings[index]
            others = [other for other in events.pending() if other.event is self.event]
            is_done = bool(casting.effects) and all(map(events.holds, casting.effects))
            if is_done or any(set(other.players) == set(casting.players) for other in others):
                self._is_spent[index] = True
            elif not any(set(events.actors_of(other)) & set(events.actors_of(casting)) for other in others):
                self._is_spent[index] = True
                yield casting

    def _holding(self) -> np.ndarray:
        holding, world, rules = np.ones(len(self._castings), bool), self._world, self.event.rules
        if any(rule.test == "incoming" for rule in rules):
            self._seen = [*self._seen[-2:], raised(world.place, world.height)]
        for rule in rules:
            if rule.test == "near" or (rule.condition and rule.other and not rule.invert):  # sight needs nearness
                apart = world.distance(world.place[self._rows[rule.role]], self._rows[rule.other])
                holding &= (apart <= rule.distance) != rule.invert
            elif rule.test == "incoming":
                holding &= self._incoming(self._rows[rule.role], self._rows[rule.other]) != rule.invert
            elif rule.test == "after":
                holding &= (self._events.now >= rule.moment - 1e-6) != rule.invert
        one_by_one = [rule for rule in rules if rule.test in ("fact", "during", "condition")]
        for index in np.flatnonzero(holding) if one_by_one else ():
            holding[index] = all(self._holds(rule, self._castings[index]) != rule.invert for rule in one_by_one)
        return holding

    def _holds(self, rule: Rule, casting: Casting) -> bool:
        events = self._events
        if rule.fact:
            return events.holds(rule.fact.filled(casting.cast))
        player = casting.cast[rule.role]
        if rule.condition:
            return self._passes(self._world.rows[player], casting.filled(rule.condition))
        return any(each.casting.event.name == rule.other and player in each.casting.players
                   for each in events.occurrences)

    def _passes(self, row: int, node: Node) -> bool:
        """A Selector needs one of its conditions, and any other branch all of them."""
        if isinstance(node, Branch):
            return (any if isinstance(node, Selector) else all)(self._passes(row, child) for child in node.children)
        assert isinstance(node, Condition)
        if node.question:
            return (node.question.ask(self._events.director.minds, np.array([row]))[0] != NOBODY) != node.invert
        return ((self._events.now >= node.value - 1e-6) == (node.test == "after")) != node.invert

    def _incoming(self, people: np.ndarray, things: np.ndarray) -> np.ndarray:
        """Judged from how the things have moved, as the eye does, so that a dragged or keyed one counts too."""
        if len(self._seen) < 3:
            return np.zeros(len(people), bool)
        director, (first, second, now) = self._events.director, self._seen
        size, tempo = director.movers.size[people], director.movers.tempo[people]
        velocity, gained = (now - second) / TICK, (now - 2 * second + first)[things, 2] / TICK**2
        offset, closing = (flat(each[things] - each[people]) for each in (now, velocity))
        soon = -(offset * closing.conj()).real / np.maximum(np.abs(closing) ** 2, 1e-12)
        falling = np.clip(gained, -director.props.gravity, 0)
        height = now[things, 2] + velocity[things, 2] * soon + falling * soon * (soon + TICK) / 2
        height -= np.asarray(director.slopes.heights)[people]
        radius = self._world.half[things].real
        return ((np.hypot(*velocity[things, :2].T) > FLYING * size / tempo) & (soon > 0) & (soon < FOREWARNING * tempo)
                & (np.abs(offset + soon * closing) < BODY_RADIUS * size + radius)
                & (height > 0) & (height < BODY_HEIGHT * size + radius))


def reasons(casting: Casting) -> str:
    """Its rules, as they hold."""
    return " and ".join(dict.fromkeys(_in_words(rule, casting) for rule in casting.event.rules))


def _in_words(rule: Rule, casting: Casting) -> str:
    who, other, no = casting.cast.get(rule.role), casting.cast.get(rule.other), "not " * rule.invert
    if rule.fact:
        return str(rule.fact.filled(casting.cast))
    if rule.condition and other:
        return f"{who} {'does not see' if rule.invert else 'sees'} {other}"
    if rule.condition:
        return f'"{rule.condition.tree}" is {no}true of {who}'
    return {"near": f"{who} is {no}near {other}", "incoming": f"{other} is {no}about to hit {who}",
            "during": f'{who} is {no}in "{rule.other}"', "after": f"its time has {no}come"}[rule.test]
