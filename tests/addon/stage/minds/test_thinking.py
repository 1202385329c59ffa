"""Trees that react, on the director."""

import json
import math
import random
from dataclasses import replace

import numpy as np
import pytest
from support.minds import do, node, when
from support.takes import point, role

from personae.addon.errors import Refusal
from personae.addon.mind.questions import Feels, Heard, Near, Recalls, Sees
from personae.addon.mind.running.decorators import Cooldown, ForEach, Invert, Timeout
from personae.addon.mind.running.selector import Score, Term
from personae.addon.mind.running.speech import Answer, Ask, Remember, Tell
from personae.addon.mind.tags import Tag
from personae.addon.mind.tree import Cast, Parallel, Repeat, Selector, Sequence, Wait
from personae.addon.stage.chronicle import Chronicle
from personae.addon.stage.director import Director
from personae.addon.stage.history import History
from personae.addon.stage.stage import Stage


def directed(*roles, seconds=4.0, targets=None, **options):
    director = Director(Stage(list(roles), seconds, targets or {}, **options))
    for _ in range(int(seconds * 30)):
        director.step()
    return director


def told(director, row=0):
    return [(round(entry.time * 30), entry.text) for entry in director.minds.story.entries[row]]


def wall(x, top):
    corners = np.array([(x, -1, 0), (x, 1, 0), (x, 1, top), (x, -1, top)], float)
    return corners[[(0, 1, 2), (0, 2, 3)], :]


@pytest.mark.parametrize(("place", "scenery", "is_seen"), [
    (4, None, True), (-4, None, False), (7, None, False), (2 + 3.3j, None, True), (2 + 3.6j, None, False),
    (4, wall(2, 2.0), False), (4, wall(2, 1.0), True), (4, wall(5, 2.0), True)])
def test_sight_has_a_cone_a_range_and_what_stands_between(place, scenery, is_seen):
    look = when(Sees(target=Tag("nearest"), distance=6, cone=math.radians(120))), do("wave", 0, "idle")
    ground = {} if scenery is None else {"ground": scenery}
    director = directed(role(*look), role(name="Bo", at=complex(place)), seconds=0.1, **ground)
    assert told(director) == [(0, "Idle" if is_seen else "The tree ends")]


def test_a_walk_is_interrupted_on_the_tick_and_resumed_to_its_goal():
    ball = point(np.where((np.arange(300) >= 40) & (np.arange(300) < 60), 1 + 1j, 30))
    tree = node(Selector, node(Sequence, when(Near(target="Ball", distance=2)), do("look", 0, "face", Tag("noticed"))),
                do("go", 0, distance=3.0), reactive=True, resumes=True)
    director = directed(role(tree), seconds=9, targets={"Ball": ball})
    assert [text for _, text in told(director)] == ["Walk", "Face → Ball", "Resumes: Walk"]
    assert told(director)[1][0] == 40
    assert abs(director.movers.place[0] - 3) < 0.08


def test_a_cast_tree_is_run_once_and_each_ended_step_releases_a_message():
    tree = node(Cast, node(Parallel, do("go", 0, target="A", inflictor="Bo"),
                           do("come", 0, target="Bo", inflictor="Ann", triggers=("walk done",))))
    director = directed(*(replace(role(name=name, at=at), tree=tree) for name, at in (("Ann", 0j), ("Bo", 2 + 0j))),
                        seconds=7, targets={"A": point(3.5)})
    assert ([text for _, text in told(director)], told(director, 1)) == (["Walk → Bo"], [(0, "Walk → A")])
    assert director.movers.place == pytest.approx([2.5, 3.5], abs=0.1)


def any_tree(chance, depth=0):
    if depth == 3 or (depth and chance.random() < 0.25):
        return chance.choice([
            lambda: do("go", 0.7, target=Tag("somewhere", radius=3)), lambda: do("to", 0.5, target=Tag("random")),
            lambda: do("nod", 0, "nod", inflictor=chance.choice([None, "Bo"]), aims=("hi",)),
            lambda: node(Wait, seconds=0.1, extra=0.5), lambda: node(Tell, subject="hi"),
            lambda: node(Ask, subject="hi", target=Tag("nearest"), patience=0.5),
            lambda: node(Answer, agree=chance.random() < 0.5),
            lambda: node(Remember, slot="n", change="add", shared=True),
        ])()
    test = chance.choice([Near(target="Ball", distance=2.5), Heard(subject="hi"), "chance",
                          Recalls(key="n", compare="<", value=9, shared=True),
                          Feels(feeling="sadness", compare="<", value=0.1)])
    guard = [when(test, 0.6, mode=chance.choice(["once", "while", "until"]))] * (chance.random() < 0.5)
    children = [any_tree(chance, depth + 1) for _ in range(chance.randint(2, 3))]
    kind, fields = chance.choice([
        (Sequence, {}), (Timeout, {"seconds": 1}), (Cooldown, {"seconds": 1}), (ForEach, {"items": Tag("random")}),
        (Score, {"terms": (Term("sadness", 2),)}), (Selector, {"mode": "chance"}), (Selector, {"reactive": True}),
        (Selector, {"reactive": True, "resumes": True}),
        (Selector, {"mode": "utility", "reactive": True, "whim": 0.3})])
    return node(kind, *([] if kind is Selector else guard), *children, **fields)


@pytest.mark.parametrize("seed", range(8))
def test_a_resumed_take_tells_the_same_story_up_to_its_frame_whatever_has_moved(seed):
    chance, kept = random.Random(seed), 75
    roles = [role(node(Repeat, node(Invert, any_tree(chance), result="succeed"), node(Wait, seconds=0.1)),
                  name=name, at=at) for name, at in (("Ann", 0j), ("Bo", 2j))]
    ball = {"Ball": point(4 * np.sin(np.arange(200) / 15))}
    first = directed(*roles, targets=ball)
    histories = [History.from_memo(actor.history(first.states[..., actor.row], []).to_memo(), "")
                 for actor in first.actors]
    roles = [replace(each, history=history) for each, history in zip(roles, histories, strict=True)]
    same, moved = (directed(*roles, targets=each, resume_at=kept / 30) for each in (ball, {"Ball": point(50)}))
    for row in range(2):
        assert told(same, row) == told(first, row)
        early, again = ([each for each in told(take, row) if each[0] < kept] for take in (first, moved))
        assert again == early


def test_a_story_that_is_newer_or_damaged_is_refused():
    stored = json.loads(Chronicle([], {}).to_text())
    with pytest.raises(Refusal, match="newer"):
        Chronicle.from_text(json.dumps(stored | {"version": 2}), "Ann")
    spoilt = {"entries": [[1]]}, {"nodes": [["T", "N", [[0, "x"]]]]}
    for text in ("", "[]", 3, *(json.dumps(stored | each) for each in spoilt)):
        with pytest.raises(Refusal, match="damaged"):
            Chronicle.from_text(text, "Ann")
