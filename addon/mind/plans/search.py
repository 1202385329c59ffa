"""Chains events backward from a goal: the last brings the goal about, the one before it what that needs, and so on."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from itertools import count

from .casting import NoPlan, providers, relevant
from .event import Casting, Event
from .facts import Fact, IsTrue, listed

LONGEST_PLAN = 64  # events
CAREFUL_TRIES = 5_000  # chains tried in search of the cheapest plan
HASTY_TRIES = 20_000  # and after that, of any
SPLIT = "Split the goal into several Achieve nodes"

Wants = frozenset[Fact]
Offers = dict[Fact, list[Casting]]


def plan(
    events: Collection[Event], goal: Wants, holds: IsTrue, planner: str = "", failed: Collection[Casting] = (),
    remoteness: Callable[[str], float] = lambda _name: 0.0,
) -> list[Casting]:
    """The events to act, first to last, leaving out those that have `failed`. Raises NoPlan."""
    offers = relevant(events, goal, planner, failed, remoteness)
    least, likely = (_costs(offers, holds, join) for join in (max, sum))
    if lacking := sorted(goal - least.keys()):
        raise _why_lacking(lacking[0], offers, least, lambda fact: list(providers(events, fact, planner)))
    offers = {fact: [each for each in castings if each.needs <= least.keys()] for fact, castings in offers.items()}
    share = {fact: min(each.event.cost / len(each.effects) for each in offers[fact]) if cost else 0.0
             for fact, cost in least.items()}

    def at_least(wants: Wants) -> float:
        return max(max((least[fact] for fact in wants), default=0.0), math.fsum(share[fact] for fact in wants))

    def hopefully(wants: Wants) -> float:
        return 2 * math.fsum(likely[fact] for fact in wants)

    for estimate, tries in ((at_least, CAREFUL_TRIES), (hopefully, HASTY_TRIES)):
        if (found := _chain(goal, offers, estimate, tries)) is not None:
            return found
    raise NoPlan(f"no plan was found among {CAREFUL_TRIES + HASTY_TRIES:,} chains of events", SPLIT)


def flaw(castings: Iterable[Casting], goal: Wants, holds: IsTrue) -> Fact | None:
    """The first fact that would be missing if these events were acted from now on."""
    made: set[Fact] = set()
    for casting in (*castings, None):
        for fact in sorted(casting.needs if casting else goal):
            if fact not in made and (fact.opposite in made or not holds(fact)):
                return fact
        if casting:
            made = made - casting.undoes | casting.effects
    return None


def useful(castings: list[Casting], goal: Wants, holds: IsTrue) -> list[Casting]:
    """A sound plan without the events whose work is done already."""
    for index in reversed(range(len(castings))):
        if flaw(shorter := castings[:index] + castings[index + 1:], goal, holds) is None:
            castings = shorter
    return castings


def _costs(offers: Offers, holds: IsTrue, join: Callable[[list[float]], float]) -> dict[Fact, float]:
    """Of each fact that could be had if no event undid anything. `join` gives the cost of several needs."""
    castings = list(dict.fromkeys(each for offered in offers.values() for each in offered))
    waiting, users = {each: len(each.needs) for each in castings}, defaultdict(list)
    for casting in castings:
        for need in casting.needs:
            users[need].append(casting)
    heap = [(0.0, fact) for fact in offers if holds(fact)]
    heap += [(each.event.cost, fact) for each in castings if not each.needs for fact in each.effects]
    heapq.heapify(heap)
    costs: dict[Fact, float] = {}
    while heap:
        cost, fact = heapq.heappop(heap)
        if fact in costs or fact not in offers:
            continue
        costs[fact] = cost
        for casting in users[fact]:
            waiting[casting] -= 1
            if not waiting[casting]:
                for effect in casting.effects:
                    heapq.heappush(heap, (casting.event.cost + join([costs[need] for need in casting.needs]), effect))
    return costs


def _chain(goal: Wants, offers: Offers, estimate: Callable[[Wants], float], tries: int) -> list[Casting] | None:
    """Best first. `estimate` is zero just where all that is wanted holds. None once the tries are used up."""
    serial = count()
    heap: list[tuple] = [(0.0, estimate(goal), 0, 0.0, goal, ())]
    best, clash, was_cut = {goal: 0.0}, "", False
    while heap:
        _, left, _, cost, wants, chain = heapq.heappop(heap)
        if not left:
            return list(chain)
        if cost > best[wants]:
            continue
        if len(chain) == LONGEST_PLAN:
            was_cut = True
            continue
        # Built from the end, so that facts which sort first are seen to first.
        for casting in dict.fromkeys(each for fact in sorted(wants, reverse=True) for each in offers[fact]):
            if (number := next(serial)) > tries:
                return None
            kept = wants - casting.effects
            if spoilt := wants & casting.undoes or kept & {need.opposite for need in casting.needs}:
                clash = clash or f'"{casting}" rules out {listed(spoilt)}'
                continue
            before, total = kept | casting.needs, cost + casting.event.cost
            if total < best.get(before, math.inf):
                best[before], left = total, estimate(before)
                heapq.heappush(heap, (round(total + left, 9), left, number, total, before, (casting, *chain)))
    if was_cut:
        raise NoPlan(f"it would take more than {LONGEST_PLAN} events", SPLIT)
    raise NoPlan(f"its events undo each other: {clash}", "Add an event that restores that fact")


def _why_lacking(
    fact: Fact, offers: Offers, costs: dict[Fact, float], all_offers: Callable[[Fact], list[Casting]]
) -> NoPlan:
    """Follows needs down to a fact that no event brings about."""
    ways: dict[Fact, str] = {fact: ""}  # and the event that needs it
    facts = [fact]
    for each in facts:  # grows on the way
        if not offers[each]:
            needed = f', which "{ways[each]}" needs' if ways[each] else ""
            if failed := all_offers(each):
                return NoPlan(f'nothing provides {each}{needed}, now that "{failed[0]}" has failed')
            return NoPlan(f"nothing provides {each}{needed}", "Make it an effect of an event, or a starting fact")
        for casting in offers[each]:
            for need in sorted(casting.needs - costs.keys() - ways.keys()):
                ways[need] = str(casting)
                facts.append(need)
    return NoPlan(f"nothing provides {facts[-1]} but events that need each other first", "Make it a starting fact")
