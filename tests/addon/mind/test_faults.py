import math

import pytest

from personae.addon.mind.faults import LOOP, MAX_DEPTH, Draft, assemble
from personae.addon.mind.tree import Parallel, Selector, Sequence, Step, Wait
from personae.addon.motion.catalog import Motion


def draft(kind, *children, name="node", **fields):
    return Draft(kind(tree="T", name=name, **fields), list(children))


def motion(name, **fields):
    return draft(Step, name=name, motion=name, **fields)


def needing(name, *parts, **fields):
    return motion(name, own=Motion(name, name, "", parts=dict.fromkeys(parts, "essential")), **fields)


def fault(top):
    assemble([top])
    return top.first_fault()


def chain(levels, uses=1):
    top = motion("walk")
    for _ in range(levels - 1):
        top = draft(Sequence, *[top] * uses)
    return top


def test_depth_is_limited_and_no_chain_overflows_the_stack():
    assert fault(chain(MAX_DEPTH)) == ""
    assert "100 levels" in fault(chain(MAX_DEPTH + 1))
    assert "100 levels" in fault(chain(5000))


def test_diamonds_are_counted_without_being_unfolded():
    assert fault(chain(13, uses=2)) == ""  # 8,191 uses
    assert "10,000 nodes" in fault(chain(14, uses=2))
    assert "10,000 nodes" in fault(chain(90, uses=2))


def test_only_the_nodes_of_a_loop_are_marked():
    leaf, inner = motion("walk"), draft(Sequence)
    outer = draft(Sequence, inner, leaf)
    inner.children.append(outer)
    top = draft(Sequence, outer)
    assert LOOP in fault(top)
    assert [node.faults for node in (top, outer, inner, leaf)] == [[], [LOOP], [LOOP], []]


def test_legs_conflict_however_deep_they_lie():
    assert fault(draft(Parallel, motion("walk"), motion("face"), draft(Wait))) == ""
    assert '"walk" and "idle" both need the legs' in fault(
        draft(Parallel, motion("walk"), draft(Selector, motion("face"), draft(Sequence, motion("idle")))))


@pytest.mark.parametrize("names", [
    ("walk", "wave"), ("walk", "eat"), ("run", "phone", "wave"), ("walk", "carry"), ("carry", "dodge"),
    ("idle", "wave"), ("idle", "crouch"), ("run", "pick_up"), ("wave", "wave")])
def test_steps_that_can_share_the_body_combine(names):
    assert fault(draft(Parallel, *map(motion, names))) == ""


@pytest.mark.parametrize(("children", "words"), [
    ([("a", "legs"), ("b", "legs", "head")], '"a" and "b" both need the legs. Run one'),
    ([("a", "mouth", "arm.R"), ("b", "mouth", "arm.R")], '"a" and "b" both need the mouth'),
    ([("a", "arm.R", "arm.L"), ("b", "arm.R")], '"a" and "b" both need the right arm. Run one'),
    ([("a", "arm.R"), ("x", "head"), ("b", "arm.R"), ("c", "arm.L")], '"a", "b" and "c" all need the right arm')])
def test_a_true_conflict_names_the_steps_and_the_part(children, words):
    assert words in fault(draft(Parallel, *(needing(*child) for child in children)))


@pytest.mark.parametrize(("sides", "words"), [
    (("left", "left"), "left arm. Set the Side"), (("right", "right"), "right arm. Set the Side"),
    (("left", "right"), ""), (("auto", "right"), ""), (("left", "auto"), "")])
def test_the_other_hand_is_tried_unless_sides_are_set(sides, words):
    found = fault(draft(Parallel, *(needing(name, "arm.R", side=side) for name, side in zip("ab", sides, strict=True))))
    assert words in found and bool(found) == bool(words)


def test_steps_in_turn_share_a_hand_and_nested_parallels_do_not():
    def two(kind):
        return draft(kind, needing("a", "arm.R"), needing("b", "arm.R"))

    assert fault(draft(Parallel, two(Sequence), two(Selector))) == ""
    assert "all need" in fault(draft(Parallel, two(Sequence), draft(Sequence, two(Parallel))))


@pytest.mark.parametrize(("fields", "words"), [
    ({"start": 2.0, "end": 1.0}, "before its start"), ({"seconds": math.nan}, "not a number")])
def test_steps_and_waits_are_checked_alike(fields, words):
    assert words in fault(draft(Wait, **fields))
    assert words in fault(draft(Step, motion="walk", **fields))
