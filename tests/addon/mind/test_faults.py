import math

import pytest

from personae.addon.mind.faults import LOOP, MAX_DEPTH, Draft, assemble
from personae.addon.mind.tree import Parallel, Selector, Sequence, Step, Wait


def draft(kind, *children, name="node", **fields):
    return Draft(kind(tree="T", name=name, **fields), list(children))


def motion(name):
    return draft(Step, name=name, motion=name)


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


@pytest.mark.parametrize(("fields", "words"), [
    ({"start": 2.0, "end": 1.0}, "before its start"), ({"seconds": math.nan}, "not a number")])
def test_steps_and_waits_are_checked_alike(fields, words):
    assert words in fault(draft(Wait, **fields))
    assert words in fault(draft(Step, motion="walk", **fields))
