from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from support.takes import point, role, step

from personae.addon.errors import Refusal
from personae.addon.mind.memory import SHARED
from personae.addon.mind.plans.event import ROLE, Achieve, Deed, Event, EventRole, Repertoire, Rule
from personae.addon.mind.plans.facts import Fact
from personae.addon.mind.questions import Recalls
from personae.addon.mind.tree import Condition, Parallel, Sequence, Wait
from personae.addon.progress import finish
from personae.addon.stage.director import Director
from personae.addon.stage.events.system import Events
from personae.addon.stage.stage import Stage
from personae.addon.world.targets import Target

PLACES = {"A": point(2), "B": point(2 + 2j), "C": point(2j), "Far": point(8)}
ME = EventRole("Me", ("Ann",))


def facts(text):
    return tuple(Fact(word.lstrip("-"), true=not word.startswith("-")) for word in text.split())


def event(name, *nodes, needs="", effects="", at=None, roles=(ME,), **options):
    if at is not None:
        options = {"start": "coincidence", "rules": (Rule("after", moment=at),), **options}
    deeds = tuple(node if isinstance(node, Deed) else Deed("Me", node) for node in nodes)
    return Event(name, roles, facts(needs), facts(effects), deeds, **options)


def achieve(words, **options):
    return Achieve(tree="Tree", name="Achieve", words=words, **options)


def wait(seconds):
    return Wait(tree="Tree", name="Wait", seconds=seconds)


class Shot:
    """`acted` has, for each run of a step: who, its name, and its first and last second."""

    def __init__(self, events, *roles, start="", seconds=10, targets=None, whole=False, **options):
        starter = partial(Events, Repertoire(tuple(events), facts(start)))
        self.director = director = Director(
            Stage(list(roles or [role()]), seconds, PLACES | (targets or {}), systems=(starter,), **options))
        spans = {}
        while director.tick < (director.ticks if whole else (seconds + 0.5) * 30):
            director.step()
            for actor in director.actors:
                for act in actor.acts:
                    spans.setdefault(act, [actor.role.name, act.step.name, actor.now, 0])[3] = actor.now
        self.acted = [span for span in spans.values() if span[1] != "Stay"]

    def order(self, who="Ann"):
        return [name for by, name, *_ in self.acted if by == who]

    def span(self, name):
        return next(times for _, each, *times in self.acted if each == name)

    def place(self, seconds=None, row=0):
        tick = self.director.tick - 1 if seconds is None else round(seconds * 30)
        return complex(*self.director.states[tick, :2, row])

    def story(self, row=0):
        return [f"{entry.text}: {entry.why}" for entry in self.director.minds.story.entries[row]]

    def holds(self, key):
        return bool(self.director.minds.memory.get(SHARED, key))


def test_a_plan_is_acted_in_order_and_then_the_tree_goes_on_and_remembers_its_facts():
    recalls = Condition(tree="Tree", name="If", test=Recalls(key="fed", compare=">", shared=True))
    shot = Shot([event("Eat", step("nod"), needs="food", effects="fed -food"),
                 event("Shop", step("walk", "A"), needs="money", effects="food")],
                role(achieve("fed"), recalls, step("bow")), start="money", seconds=6)
    assert shot.order() == ["walk A", "nod None", "bow None"]
    assert shot.holds("fed") and not shot.holds("food") and abs(shot.place() - 2) < 0.1
    assert shot.story()[0] == 'Plans: "Shop", "Eat": it wants "fed"'


def test_independent_events_take_turns_and_each_keeps_its_order_and_its_places():
    both = Parallel(tree="Tree", name="Both", children=(achieve("x"), achieve("y")))
    shot = Shot([event("X", step("walk", "A"), step("nod"), step("walk", "C"), effects="x"),
                 event("Y", step("walk", "B"), step("shrug"), step("walk", "Far"), effects="y")],
                role(both), seconds=16)
    assert shot.order() == ["walk A", "nod None", "walk B", "shrug None", "walk C", "walk Far"]
    assert abs(shot.place(shot.span("nod None")[1]) - 2) < 0.1


def test_events_run_together_just_where_body_parts_allow():
    shot = Shot([event("Call", step("phone", seconds=3), at=0.5), event("Hail", step("wave"), at=0.5),
                 event("Applaud", step("clap"), at=0.6)], role(step("walk", "Far")), seconds=7)
    walk, phone, wave, clap = (shot.span(name) for name in ("walk Far", "phone None", "wave None", "clap None"))
    assert phone[0] == wave[0] == pytest.approx(0.5) and walk[1] > phone[1]
    assert clap[0] >= max(phone[1], wave[1])
    assert not shot.director.actors[0].warnings


def test_a_higher_event_pauses_a_lower_which_goes_back_to_its_place_for_the_rest():
    shot = Shot([event("Chore", step("walk", "A"), step("idle", seconds=3), at=0),
                 event("Alarm", step("walk", "B"), at=4, priority=2),
                 event("Whim", step("walk", "C"), at=1, priority=-1)], seconds=14)
    assert shot.order() == ["walk A", "idle None", "walk B", "walk A", "idle None", "walk C"]
    idles = [(first, last) for _, name, first, last in shot.acted if name == "idle None"]
    assert sum(last - first for first, last in idles) == pytest.approx(3, abs=0.1)
    assert abs(shot.place(idles[1][1]) - 2) < 0.1
    assert 'Pauses "idle None": "Alarm" comes first' in shot.story()


def test_a_paused_walk_ahead_still_ends_where_it_would_have():
    shot = Shot([event("Detour", step("walk", "C"), at=1)], role(step("walk", distance=3.0)), seconds=11)
    assert shot.order() == ["walk None", "walk C", "walk None"] and abs(shot.place() - 3) < 0.1


def test_an_events_order_holds_across_its_characters():
    roles = ME, EventRole("You", ("Ben",))
    shot = Shot([event("Talk", step("wave"), Deed("You", step("bow")), step("nod"), at=0, roles=roles),
                 event("Busy", Deed("You", step("crouch", seconds=4)), at=0, roles=roles, priority=2)],
                role(), role(name="Ben", at=3j), seconds=9)
    wave, bow, nod = (shot.span(f"{name} None") for name in ("wave", "bow", "nod"))
    assert wave[1] < 4 <= bow[0] < bow[1] <= nod[0]


MEAL = [event("Cook", step("walk", "Far"), needs="gas", effects="meal"),
        event("Order", step("walk", "C"), needs="money", effects="meal", cost=3)]


@pytest.mark.parametrize(("change", "order", "told"), [
    ("-gas", ["walk Far", "walk C", "bow None"], 'Replans: "Order": the plan counted on "gas"'),
    ("meal", ["walk Far", "bow None"], 'Leaves out "Cook": the goal no longer needs that'),
    ("-gas -money", ["walk Far"], 'Gives up "meal": nothing provides "gas", which "Cook" needs'),
])
def test_a_change_in_the_world_changes_the_plan(change, order, told):
    shot = Shot([*MEAL, event("Change", at=1, effects=change)], role(achieve("meal"), step("bow")), start="gas money",
                seconds=6)
    assert shot.order() == order and shot.span("walk Far")[1] < 1.1
    assert any(line.startswith(told) for line in shot.story())


def test_an_event_whose_step_fails_is_planned_around():
    shot = Shot([event("Bark", step("bark"), effects="heard"), event("Wave", step("wave"), effects="heard", cost=2)],
                role(achieve("heard")), seconds=3)
    assert shot.holds("heard") and 'Replans: "Wave": "Bark" failed' in shot.story()


def test_an_impossible_goal_names_the_fact_and_a_patient_one_waits_for_it():
    assert 'nothing provides "gas", which "Cook" needs' in Shot(
        MEAL[:1], role(achieve("meal")), seconds=0.2).director.actors[0].warnings[0]
    director = Director(Stage([role(achieve("meal"))], 0.2))  # a scene without events
    finish(director.run())
    assert 'nothing provides "meal"' in director.actors[0].warnings[0]
    shot = Shot([MEAL[0], event("Delivery", at=1, effects="gas")], role(achieve("meal", patience=2)), seconds=2)
    assert shot.span("walk Far")[0] == pytest.approx(1) and not shot.director.actors[0].warnings


def test_an_early_effect_does_not_upset_its_own_plan():
    use = event("Use", step("nod"), needs="token", effects="-token done", early=frozenset(facts("-token")))
    shot = Shot([use], role(achieve("done"), step("bow")), start="token", seconds=2)
    assert shot.order() == ["nod None", "bow None"] and not any("Replans" in line for line in shot.story())


def test_two_who_want_the_same_share_one_event():
    shot = Shot([event("Bow", step("bow"), effects="bowed")], role(achieve("bowed")),
                role(achieve("bowed"), step("nod"), name="Ben", at=3j), seconds=5)
    assert shot.order() == ["bow None"] and shot.span("nod None")[0] > shot.span("bow None")[1]


def test_a_coincidence_plans_for_its_needs_and_a_reflex_does_not():
    events = [event("Get", step("walk", "A"), effects="ready"), event("Do", step("nod"), needs="ready", at=0)]
    assert Shot(events, seconds=4).order() == ["walk A", "nod None"]
    shot = Shot([events[0], replace(events[1], start="reflex")], seconds=1)
    assert not shot.order() and "a reflex makes no plan" in shot.story()[0]


@pytest.mark.parametrize(("aside", "height", "dodges"), [(0, 1.5, True), (1.5, 1.5, False), (0, 3, False)])
def test_a_reflex_answers_only_what_would_hit_and_overrides_any_priority(aside, height, dodges):
    flight = np.linspace(12, -12, 91) + aside * 1j
    ball = Target("solid", flight, np.zeros(91), np.full(91, height), 0.1, 0.1 + 0.1j)
    dodge = event("Dodge", replace(step("dodge", "Ball"), target=ROLE + "It"), roles=(ME, EventRole("It", ("Ball",))),
                  start="reflex", rules=(Rule("incoming", "Me", other="It"),))
    shot = Shot([dodge, event("Mourn", step("cower", seconds=4), at=0, priority=100)],
                targets={"Ball": ball}, seconds=3)
    assert shot.order() == ["cower None", "dodge Ball", "cower None"][:3 if dodges else 1]
    assert not dodges or 0.45 < 1.5 - shot.span("dodge Ball")[0] < 0.65


def meeting(distance):
    people = tuple(EventRole(name, ("Ann", "Ben")) for name in ("Me", "You"))
    tree = Sequence(tree="Greet", name="All", children=(step("handshake", "Ben"),))  # Ben only stands in
    return event("Meet", tree, roles=(people[0], replace(people[1], stand_in="Ben")), start="coincidence",
                 rules=(Rule("near", "Me", other="You", distance=distance),))


def test_a_chance_meeting_happens_once_and_stays_in_the_frames_that_are_kept():
    cast = role(step("walk", "Far")), role(step("walk", "C"), name="Ben", at=7 + 1j, heading=3)
    first = Shot([meeting(3)], *cast, seconds=15, whole=True)
    assert first.order() == ["walk Far", "handshake Ben", "walk Far"] and first.order("Ben") == ["walk C"] * 2
    assert abs(first.place() - 8) < 0.1 and abs(first.place(row=1) - 2j) < 0.1
    kept = [replace(each, history=first.director.part(actor).history)
            for each, actor in zip(cast, first.director.actors, strict=True)]
    again = Shot([meeting(0.01)], *kept, seconds=8, resume_at=first.span("handshake Ben")[0] + 3)
    assert again.span("handshake Ben")[0] == first.span("handshake Ben")[0]
    np.testing.assert_allclose(again.director.states[:240], first.director.states[:240], atol=1e-6)
    assert Shot([meeting(0.01)], *kept, seconds=4, resume_at=0.5).order() == ["walk Far"]


def test_rivals_who_undo_each_others_work_give_up():
    undo = Event("Undo", (ME,), effects=facts("-lit"), start="reflex", rules=(Rule("fact", fact=Fact("lit")),))
    shot = Shot([event("Light", wait(0.05), effects="lit"), event("Read", wait(1), needs="lit", effects="read"), undo],
                role(achieve("read")), seconds=8)
    assert 'Gives up "read": its plan was upset 50 times' in shot.story()


def test_too_many_ways_to_watch_are_refused():
    roles = tuple(EventRole(f"R{n}", tuple(f"T{each}" for each in range(30))) for n in range(4))
    with pytest.raises(Refusal, match=r'"Riot".*20,000 ways'):
        Shot([event("Riot", at=0, roles=roles)])
