"""Memory, messages, tags and the five factors."""

import numpy as np
import pytest
from support.minds import Troupe, do, node, when

from personae.addon.mind import tags
from personae.addon.mind.feelings import Temperament
from personae.addon.mind.memory import SHARED
from personae.addon.mind.questions import Feels, Heard, Near, Recalls
from personae.addon.mind.running.decorators import ForEach, Invert
from personae.addon.mind.running.speech import Answer, Ask, Remember, Say, Tell
from personae.addon.mind.story import NodeState
from personae.addon.mind.tags import Tag
from personae.addon.mind.tree import Parallel, Repeat, Selector, Sequence, Status, Wait

NOTHING = node(Sequence)
POSTS = Tag("random", "collection", ("P1", "P2", "P3"))


def test_one_tree_directs_a_cast_by_inflictors_triggers_and_aims():
    tree = node(Parallel, do("bark", 2, inflictor="C1", aims=("alarm",)),
                node(Sequence, do("come", triggers=("alarm",), target=Tag("asker")), do("stay"), inflictor="C2"))
    troupe = Troupe(tree, NOTHING, NOTHING)
    assert [troupe.starts(row) for row in range(3)] == ["", "bark@0", "come>C1@2.1 stay@3.1"]
    states = [(time, state) for time, each, state in troupe.minds.story.changes[2] if each.name == "come"]
    assert states == [(0, NodeState.WAITING), (2.1, NodeState.RUNNING), (3.1, NodeState.SUCCESS)]


@pytest.mark.parametrize(("agree", "starts", "feeling"), [
    (True, "thank@0.2", "happiness"), (False, "sulk@0.2", "sadness")])
def test_asking_and_answering(agree, starts, feeling):
    asker = node(Selector, node(Sequence, node(Ask, subject="help", target="C1", about="Cake"), do("thank")),
                 do("sulk"), fall_back=True)
    helper = node(Sequence, when(Heard(subject="help"), mode="until"), node(Answer, agree=agree),
                  do("fetch", target=Tag("subject")), do("bring", target=Tag("asker")))
    troupe = Troupe(asker, helper, Cake=3)
    assert (troupe.starts(), troupe.starts(1)) == (starts, "fetch>Cake@0.1 bring>C0@1.1")
    assert troupe.minds.feelings.level(0, feeling) > 0.05


def test_a_question_that_nobody_answers_fails_when_patience_is_up():
    tree = node(Selector, node(Ask, subject="help", patience=2), do("alone"), fall_back=True)
    assert Troupe(tree, NOTHING).starts() == "alone@2"


def test_a_message_is_heard_once_by_each_but_its_sender_and_may_grow_stale():
    def listener(**fields):
        return node(Repeat, when(Heard(subject="news", **fields), mode="until"), do("react"))

    late = node(Sequence, node(Wait, seconds=2), listener(within=1))
    troupe = Troupe(node(Sequence, node(Tell, subject="news"), listener()), listener(), late, listener(target="C1"))
    assert [troupe.starts(row) for row in range(4)] == ["", "react@0.1", "", ""]


def test_counters_ratios_and_words():
    count = [node(Repeat, node(Remember, slot=key, change="add", shared=True), times=times)
             for key, times in (("errors", 3), ("tries", 10))]
    ratio = {"key": "errors", "over": "tries", "shared": True, "value": float(np.float32(0.3))}
    judge = node(Sequence, node(Wait, seconds=2), when(Recalls(compare=">=", **ratio)),
                 when(Recalls(compare=">", **ratio), invert=True), when(Recalls(key="errors", compare="=", value=0)),
                 node(Say, words="{errors} of {tries} {", gesture=False))
    troupe = Troupe(node(Sequence, *count), judge)
    assert troupe.minds.memory.get(SHARED, "tries") == 10
    assert troupe.story(1) == [('Says: "3 of 10 {"', "errors / tries is 0.3; errors is 0")]


def test_for_each_skips_what_fails_and_fails_if_all_do():
    def tour(distance, order):
        visit = when(Near(target=Tag("item"), distance=distance)), do("go", target=Tag("item"))
        return Troupe(node(ForEach, *visit, items=POSTS, order=order), P1=5, P2=20, P3=1)

    assert (tour(9, "name").starts(), tour(9, "nearest").starts()) == ("go>P1@0 go>P3@1", "go>P3@0 go>P1@1")
    assert tour(0.5, "name").runners[0].status is Status.FAILURE


def test_invert():
    tree = node(Sequence, node(Invert, do("fails")), node(Invert, do("fails"), result="succeed"), node(Invert, do("A")),
                do("never"))
    assert Troupe(tree).starts() == "fails@0 fails@1 A@2"


def test_tags_are_resolved_when_the_leaf_runs():
    def swap(troupe, now):
        troupe.world.place[1] = 1 if now < 0.5 else 9

    natures = [Temperament.of(anger=level) for level in (0.9, 0.2, 0.6)]
    tree = node(Sequence, do("A", target=Tag("nearest")), do("B", target=Tag("nearest")),
                node(Remember, slot="foe", change="thing", target=Tag("most", key="anger")),
                when(Feels(target=Tag("remembered", key="foe"), feeling="anger", compare=">", value=0.5)),
                do("C", target=Tag("noticed")), do("D", target=Tag("farthest")), do("E", target=Tag("asker")))
    troupe = Troupe(tree, NOTHING, NOTHING, places=[0, 1, 3], each_tick=swap, temperaments=natures)
    assert troupe.starts() == "A>C1@0 B>C2@1 C>C2@2 D>C1@3"
    assert troupe.story()[-1] == ("Can't walk", 'nothing answers to "whoever asked"')


@pytest.mark.parametrize("count", [1, 2, 5, 200])  # the last is for the k-d tree
def test_the_nearest_are_those_of_plain_arithmetic(count):
    places = np.random.default_rng(count).normal(size=(count, 2)) @ (1, 1j)
    minds, rows = Troupe(*[NOTHING] * count, places=list(places), seconds=0).minds, np.arange(count)
    order = [[*np.argsort(abs(places - place))[1:], -1, -1, -1] for place in places]
    for most in (1, 3):
        assert tags.nearest(minds, rows, rows, most).tolist() == [each[:most] for each in order]
