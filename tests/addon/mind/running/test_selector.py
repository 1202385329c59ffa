from collections import Counter

import pytest
from support.minds import Troupe, do, node, when

from personae.addon.mind.feelings import EMOTIONS, Temperament
from personae.addon.mind.questions import Heard, Near
from personae.addon.mind.running.decorators import Cooldown, Timeout
from personae.addon.mind.running.selector import Score, Term
from personae.addon.mind.running.speech import Tell
from personae.addon.mind.tree import Parallel, Repeat, Selector, Sequence, Status, Wait

NEAR = Near(target="Ball", distance=1)


def ball(*spans):
    """It is near during these."""
    def move(troupe, now):
        troupe.world.place[-1] = 0.5 if any(start <= now < end for start, end in spans) else 9

    return {"each_tick": move, "Ball": 9}


def interrupt(*children):
    return node(Selector, *children, reactive=True, resumes=True)


def test_only_a_reactive_selector_gives_way_and_it_does_so_on_the_same_tick():
    children = node(Sequence, when(NEAR), do("dodge")), do("stroll", 8)
    assert Troupe(node(Selector, *children), **ball((2.3, 9))).starts() == "stroll@0"
    troupe = Troupe(node(Selector, *children, reactive=True), **ball((2.3, 9)))
    assert troupe.starts() == "stroll@0 dodge@2.3"
    assert (troupe.tasks[0].status, troupe.ticks) == (Status.FAILURE, 3)  # and no tick while a step just goes on
    assert troupe.story() == [("Walk", "it is not near Ball"), ("Walk", "it is near Ball")]


def test_what_was_interrupted_resumes_with_the_time_that_it_had_left():
    main = node(Sequence, do("A"), do("B", 3), node(Wait, seconds=2), do("C"))
    troupe = Troupe(interrupt(node(Sequence, when(NEAR), do("dodge")), main), **ball((2, 4), (6, 6.5)))
    assert troupe.starts() == "A@0 B@1 dodge@2 B@3 dodge@6 C@8"


def test_interruptions_nest_and_one_that_holds_at_the_start_does_not_end_the_rest():
    alarm, dodge = node(Sequence, when("after", 1), do("alarm")), node(Sequence, when(NEAR), do("dodge", 2))
    assert Troupe(interrupt(alarm, dodge, do("main")), **ball((0, 9))).starts() == "dodge@0 alarm@1 dodge@2 main@3"


def test_a_rival_that_fails_does_not_come_back_until_its_condition_does():
    tree = node(Selector, node(Sequence, when(NEAR), do("fails")), do("main", 9), reactive=True, fall_back=True)
    assert Troupe(tree, **ball((1, 4), (6, 9))).starts() == "main@0 fails@1 main@2 fails@6 main@7"


def test_each_of_two_messages_interrupts():
    caller = node(Sequence, node(Wait, seconds=1), *(node(Tell, subject="hey", target="C0") for _ in range(2)))
    tree = interrupt(node(Sequence, when(Heard(subject="hey")), do("wave")), do("main", 5))
    assert Troupe(tree, caller).starts() == "main@0 wave@1.1 wave@2.1 main@3.1"


@pytest.mark.parametrize("kind", [Sequence, Parallel])
def test_while_breaks_off_and_the_selector_goes_on(kind):
    tree = node(Selector, node(kind, when(NEAR, mode="while"), do("play", 9)), do("sulk"))
    assert Troupe(tree, **ball((0, 2.5))).starts() == "play@0 sulk@2.5"


def test_until_waits_and_a_cooldown_and_a_timeout_keep_their_times():
    assert Troupe(node(Sequence, when(NEAR, mode="until"), do("go")), **ball((3, 9))).starts() == "go@3"
    tree = interrupt(node(Cooldown, when(NEAR), do("bark"), seconds=2), node(Timeout, do("main", 99), seconds=5))
    troupe = Troupe(tree, **ball((1, 6)))
    assert troupe.starts() == "main@0 bark@1 main@2 bark@4 main@5"
    assert troupe.minds.story.entries[0][-1][:3] == (7, "Stops", "5 s are up")


def test_luck_is_drawn_once_for_each_occasion():
    tree = interrupt(node(Sequence, when(NEAR), when("chance", 0.3), do("react")), do("main", 9))
    troupe = Troupe(*[tree] * 300, seconds=3, **ball((1, 9)))
    names = Counter(task.step.name for task in troupe.tasks)
    assert names["react"] == pytest.approx(90, abs=25)
    assert names["main"] == 300 + names["react"]  # the unlucky were not even disturbed


def test_chance_follows_the_weights():
    choices = [node(Score, do(name, 0.1), base=base) for name, base in (("A", 6), ("B", 3), ("never", 0))]
    troupe = Troupe(node(Repeat, node(Selector, *choices, do("C", 0.1), mode="chance")), seconds=100)
    shares = Counter(task.step.name for task in troupe.tasks)
    assert shares == pytest.approx({"A": 600, "B": 300, "C": 100}, abs=45)


def by_nature(**fields):
    return node(Selector, node(Score, do("help", 9), name="Help", base=0, terms=(Term("agreeableness", 1),)),
                node(Score, do("refuse", 9), base=0.4, terms=(Term("disgust", 1),)), mode="utility", **fields)


def test_one_tree_gives_another_story_on_another_personality():
    natures = [Temperament.of(agreeableness=0.9), Temperament.of(agreeableness=0.9, disgust=0.8),
               Temperament.of(agreeableness=0.2)]
    troupe = Troupe(*[by_nature()] * 3, temperaments=natures, seconds=1)
    assert [troupe.starts(row) for row in range(3)] == ["help@0", "refuse@0", "refuse@0"]
    assert troupe.story()[0][1] == '"Help" scores 0.90 against 0.40 (agreeableness 0.90)'


def test_reactive_utility_changes_its_mind_only_past_a_margin():
    def sicken(troupe, now):
        troupe.minds.feelings.levels[0, EMOTIONS.index("disgust")] = 0.12 if now < 2 else 0.3 if now < 4 else 0

    troupe = Troupe(by_nature(reactive=True), each_tick=lambda troupe, now: now and sicken(troupe, now), seconds=6)
    assert troupe.starts() == "help@0 refuse@2 help@4"
