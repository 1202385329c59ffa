import heapq
import random

import pytest

from personae.addon.mind.plans import search
from personae.addon.mind.plans.casting import NoPlan
from personae.addon.mind.plans.event import Casting, Event, EventRole
from personae.addon.mind.plans.facts import Fact


def facts(text):
    return tuple(Fact(word.lstrip("-"), true=not word.startswith("-")) for word in text.split())


def event(name, needs, effects, **options):
    return Event(name, needs=facts(needs), effects=facts(effects), **options)


def world(*keys):
    return lambda fact: (fact.key in keys) == fact.true


def names(events, goal, *keys, **options):
    return [str(each) for each in search.plan(events, frozenset(facts(goal)), world(*keys), **options)]


PARTY = [event("Party", "invited cooked arranged", "party"), event("Invite", "", "invited"),
         event("Cook", "food", "cooked -food"), event("Shop", "money", "food -money"), event("Arrange", "", "arranged"),
         event("Order In", "money", "cooked -money", cost=3)]


def test_the_papers_party_is_chained_backward_and_skips_what_holds():
    plan = names(PARTY, "party", "money")
    assert sorted(plan) == ["Arrange", "Cook", "Invite", "Party", "Shop"]
    assert plan.index("Shop") < plan.index("Cook") and plan[-1] == "Party"
    assert names(PARTY, "party", "food", "invited", "arranged") == ["Cook", "Party"]
    assert names(PARTY, "party", "party") == []
    assert names(PARTY, "cooked", "money", failed=[Casting(PARTY[3])]) == ["Order In"]


@pytest.mark.parametrize(("events", "goal", "reason"), [
    (PARTY, "party", 'nothing provides "money", which "Order In" needs'),
    (PARTY, "moon", 'nothing provides "moon"$'),
    ([event("Hatch", "egg", "hen"), event("Lay", "hen", "egg")], "hen", 'provides "egg" but events that need each'),
    ([event("Up", "", "up -down"), event("Down", "", "down -up")], "up down", '"Up" rules out "down"'),
    ([event(f"E{n}", f"f{n}" * bool(n), f"f{n + 1}") for n in range(70)], "f70", "more than 64 events"),
])
def test_an_impossible_goal_says_why(events, goal, reason):
    with pytest.raises(NoPlan, match=reason):
        names(events, goal)


def test_roles_are_filled_from_the_goal_and_then_by_the_nearest():
    people, keys = ("Ann", "Ben", "Cy"), ("Far Key", "Near Key")
    taker, key = EventRole("Who", people, is_planner=True), EventRole("Key", keys)
    has = Fact("has", "Who", "Key")
    events = [Event("Take", (taker, key), effects=(has,)),
              Event("Let In", (taker, key, EventRole("Guest", people)), (has,), (Fact("is in", "Guest"),))]
    plan = search.plan(events, frozenset([Fact("is in", "Cy")]), world(), "Ben", remoteness=lambda name: "Far" in name)
    assert list(map(str, plan)) == ["Take (Near Key)", "Let In (Near Key, Cy)"]
    assert {each.cast["Who"] for each in plan} == {"Ben"}
    with pytest.raises(NoPlan, match='nothing provides "Ben is in"'):  # nobody fills two roles
        search.plan(events, frozenset([Fact("is in", "Ben")]), world(), "Ben")


def test_too_many_castings_and_too_wide_a_search_are_refused():
    crowd = tuple(f"P{n}" for n in range(100))
    with pytest.raises(NoPlan, match="more than 2,000 ways"):
        names([event("Dance", "", "fun", roles=tuple(EventRole(f"R{n}", crowd) for n in range(8)))], "fun")
    with pytest.raises(NoPlan, match="too many candidates in common"):
        names([event("Dance", "", "fun", roles=tuple(EventRole(f"R{n}", crowd[:15]) for n in range(16)))], "fun")
    # Fifteen pigeons, fourteen holes.
    events = [event(f"{p} in {h}", f"-full{h}", f"full{h} home{p}") for p in range(15) for h in range(14)]
    with pytest.raises(NoPlan, match="25,000 chains"):
        names(events, " ".join(f"home{p}" for p in range(15)))


def test_many_independent_chains_are_planned_past_the_careful_search():
    events = [event(f"{c}.{n}", f"f{c}.{n}" * bool(n), f"f{c}.{n + 1}") for c in range(15) for n in range(4)]
    assert len(names(events, " ".join(f"f{c}.4" for c in range(15)))) == 60


def cheapest_forward(events, goal, start):
    heap, seen = [(0, sorted(start))], set()
    while heap:
        cost, keys = heapq.heappop(heap)
        if all(map(world(*keys), goal)):
            return cost
        if tuple(keys) not in seen:
            seen.add(tuple(keys))
            for each in events:
                if all(map(world(*keys), each.needs)):
                    after = {*keys} - {f.key for f in each.effects} | {f.key for f in each.effects if f.true}
                    heapq.heappush(heap, (cost + each.cost, sorted(after)))
    return None


def test_plans_are_sound_and_as_cheap_as_a_forward_search_of_every_state():
    chance, solved = random.Random(4), 0

    def some(least, most):
        words = chance.sample("abcdef", chance.randint(least, most))
        return " ".join(chance.choice(("", "", "-")) + word for word in words)

    for _ in range(200):
        events = [event(f"E{n}", some(0, 2), some(1, 3), cost=chance.randint(1, 4)) for n in range(11)]
        goal, start = frozenset(facts(some(2, 4))), chance.sample("abcdef", 2)
        try:
            plan = search.plan(events, goal, world(*start))
        except NoPlan:
            assert cheapest_forward(events, goal, start) is None
        else:
            solved += len(plan) > 1
            assert search.flaw(plan, goal, world(*start)) is None
            assert sum(each.event.cost for each in plan) == cheapest_forward(events, goal, start)
    assert solved > 30
