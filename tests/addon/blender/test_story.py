"""Reactive nodes, ready trees and the story, through the operators."""

from functools import reduce

import bpy
import numpy as np
import pytest
from support.bakes import reload
from support.scenes import add_step, bake, block, character, hips, mark
from support.trees import bare_character, overlapping

from personae.addon.blender import story
from personae.addon.blender.cast import cast
from personae.addon.blender.properties.story import refresh
from personae.addon.blender.read.tree import TreeSurvey
from personae.addon.blender.trees import ready as ready_trees
from personae.addon.blender.trees.grow import grow
from personae.addon.mind.story import NodeState


def branch(kind, *children, **fields):
    return {"node": kind, "children": list(children), **fields}


def texts(*rigs):
    return [line.entry.text for line in story.lines(list(rigs))]


def ready(rig, name, target=""):
    bpy.context.view_layer.objects.active = rig
    bpy.ops.personae.add_ready_tree(name=name, target=target)


def test_the_story_and_the_states_survive_saving_and_bake_from_frame(scene, tmp_path):
    ann, ball = character(), mark("Ball", 9, 0)
    for frame, x in ((19, 9), (20, 1)):
        ball.location.x = x
        ball.keyframe_insert("location", frame=frame)
    greet = branch("Sequence", {"node": "Condition", "target": ball, "distance": 2.5}, {"node": "nod"})
    ann.personae.tree = grow("Ann's", branch("Interrupt", greet, {"node": "walk", "target": mark("Door", 0, -4)}))
    bake(110)
    before = story.lines([ann])
    assert [(line.entry.text, line.entry.why) for line in before[1:]] == [
        ("Nod", "it is near Ball"), ("Resumes: Walk → Door", "")]
    assert before[1].frame in (20, 21)

    ball.animation_data_clear()
    ball.location.x = 50
    bpy.ops.personae.bake(from_frame=30)
    reload(tmp_path / "story.blend")
    scene, ann = bpy.context.scene, bpy.data.objects["Ann"]
    assert story.lines([ann]) == before
    view = refresh(bpy.context)
    view.index = 1
    assert (len(view.rows), scene.frame_current) == (3, before[1].frame)
    states = {name: state for (_, name), (state, _) in story.node_states(ann, scene).items()}
    assert [states[name] for name in ("Condition", "Nod", "Walk")] == [
        NodeState.SUCCESS, NodeState.RUNNING, NodeState.WAITING]
    scene.frame_current = 10
    assert story.node_states(ann, scene)["Ann's", "Condition"][0] is NodeState.FAILURE
    assert not bpy.app.handlers.frame_change_post[:] + bpy.app.handlers.frame_change_pre[:]
    bpy.ops.personae.clear_bake()
    assert not refresh(bpy.context).rows


def test_one_tree_seats_a_cast_on_the_nearest_free_seats(scene):
    seats = bpy.data.collections.new("Seats")
    for name, x in (("Near", 0.4), ("Far", 2.2)):
        seats.objects.link(block(name, (x, 1, 0.22), (0.45, 0.45, 0.44)))
    ann, bo = character(), character("Bo", (1, 0, 0))
    sit = {"node": "sit", "target": {"kind": "nearest", "among": "collection", "collection": seats}}
    ann.personae.tree = grow("Seating", branch("Sequence", {"node": "Say", "words": "Sit", "seconds": 0.3}, branch(
        "Parallel", sit, branch("Sequence", {"node": "Wait", "seconds": 0.2}, sit, inflictor=bo))), directs=True)
    assert not bake(220)
    assert (texts(ann)[:2], texts(bo)[0]) == (['Says: "Sit"', "Sit → Near"], "Sit → Far")
    for rig, x in ((ann, 0.4), (bo, 2.2)):
        assert hips(rig, [220])[0] == pytest.approx((x, 1, 0.55), abs=0.25)


def test_inside_a_rug_or_a_bin(scene):
    rug, bin_ = block("Rug", (0, 0, 0), (3, 1, 0.01)), block("Bin", (4, 0, 0.4), (1, 1, 0.8))
    can = mark("Can", 4.3, 0.3)
    tests = [{"target": rug}, {"target": bin_, "invert": True}, {"target": bin_, "of": can},
             {"target": rug, "of": can, "invert": True}]
    ann = character(at=(1.3, 0.3, 0))
    ann.personae.tree = grow("T", branch(
        "Sequence", *({"node": "Condition", "test": "inside", **each} for each in tests), {"node": "nod"}))
    assert (bake(5), texts(ann)) == ("", ["Nod"])


def test_ready_trees_do_as_they_say(scene):
    places = {"wander": 0, "patrol": 20, "follow": 18, "flee": 40, "chat": 60, "chat too": 63, "spectate": 48}
    rigs = {name: character(name, (x, 0, 0)) for name, x in places.items()}
    block("Wall", (0.8, 0, 0.6), (0.2, 9, 1.2))
    threat = mark("Threat", 41, 0)
    for name, rig in rigs.items():
        ready(rig, name.split()[0], {"follow": "patrol", "flee": threat.name, "spectate": threat.name}.get(name, ""))
        assert not overlapping(rig.personae.tree)
    assert not bake(240)
    at = {name: hips(rig, range(1, 241, 30))[:, :2] @ (1, 1j) for name, rig in rigs.items()}
    assert 1 < abs(at["wander"]).max() < 4.1
    assert at["wander"].real.max() < 0.6
    assert texts(rigs["patrol"])[:2] == ["Walk → patrol Post 1", "Walk → patrol Post 2"]
    assert abs(at["follow"][-1] - at["patrol"][-1]) < 2 < abs(at["follow"][-1] - 18)
    assert abs(at["flee"][-1] - 41) > 4.5
    assert abs(at["spectate"][-1] - 41) == pytest.approx(3.5, abs=0.3)
    talks = [line for line in story.lines(cast(scene)) if line.entry.text == "Talk"]
    assert len(talks) > 1
    assert np.diff([line.frame for line in talks]).min() > 3 * 24  # in turns
    assert set(ready_trees.shipped()) == {name.split()[0] for name in rigs}


def test_flee_breaks_in_on_steps_that_come_before_and_after_it(scene):
    ada = bare_character()
    add_step(ada, "walk")
    ready(ada, "flee")
    add_step(ada, "wave")
    (top,) = TreeSurvey(ada.personae.tree, scene).root.node.children
    assert (top.resumes, top.children[0].name, [each.name for each in top.children[1].children]) == (
        True, "Flee", ["Walk", "Wave"])


def test_flee_goes_on_watching_when_the_other_steps_have_ended(scene):
    ann, wolf = character(), mark("Wolf", 30, 0)
    for frame, x in ((49, 30), (50, 1)):
        wolf.location.x = x
        wolf.keyframe_insert("location", frame=frame)
    add_step(ann, "idle", seconds=0.3)
    ready(ann, "flee", "Wolf")
    assert not bake(100)
    assert texts(ann)[:2] == ["Idle", "Run away"]
    assert hips(ann, [100])[0, 0] < -1


@pytest.mark.parametrize(("role", "spec"), [
    ("inflictor", {"node": "nod"}), ("about", {"node": "Tell", "subject": "look"}),
    ("of", {"node": "Condition", "test": "holds"}), ("partner", {"node": "give", "target": {"kind": "held"}})])
def test_a_deleted_object_is_missed(scene, role, spec):
    bob = bare_character()
    tree = grow("T", spec | {role: bob})
    assert not TreeSurvey(tree, scene).refusal
    bpy.data.objects.remove(bob)
    assert "was deleted" in TreeSurvey(tree, scene).refusal
    getattr(tree.nodes[1], f"{role}_tag").needs_object = False
    assert not TreeSurvey(tree, scene).refusal


@pytest.mark.parametrize(("spec", "words"), [
    ({"node": "Tell"}, "no message"), ({"node": "Say", "words": " "}, "no words"), ({"node": "Remember"}, "no name"),
    ({"node": "Condition", "test": "sees"}, "no target"), ({"node": "sit", "target": {"kind": "away"}}, "is a place"),
    ({"node": "walk", "target": {"kind": "nearest", "among": "collection"}}, "no collection"),
    (branch("Parallel", *({"node": motion, "inflictor": {"kind": "asker"}} for motion in ("walk", "run"))),
     "both need the legs"),
    (reduce(lambda inner, _: branch("ForEach", inner), range(6), {"node": "nod"}), "100,000 rounds")])
def test_faults(scene, spec, words):
    assert words in TreeSurvey(grow("T", spec), scene).refusal


def test_terms_are_added_and_removed_by_their_buttons(scene):
    score = grow("T", branch("Score", {"node": "walk"}, terms=[{"source": "fear"}])).nodes["Score"]
    bpy.ops.personae.edit_terms(tree="T", node="Score")
    bpy.ops.personae.edit_terms(tree="T", node="Score", remove=0)
    assert [term.source for term in score.terms] == ["happiness"]
    with pytest.raises(RuntimeError, match="no Score with such a term"):
        bpy.ops.personae.edit_terms(tree="T", node="Score", remove=1)


def test_a_solid_does_not_hide_itself_and_a_shut_door_hides_it(scene):
    ann, crate = character(), block("Crate", (0, -4, 0.5), (1, 1, 1))
    ann.personae.tree = grow("T", branch(
        "Selector", branch("Sequence", {"node": "Condition", "test": "sees", "target": crate, "distance": 9},
                           {"node": "nod"}), {"node": "shrug"}))
    bake(3)
    assert texts(ann) == ["Nod"]
    block("Door", (0, -2, 1), (0.9, 0.04, 2)).personae.prop.kind = "DOOR"
    bake(3)
    assert texts(ann) == ["Shrug"]


def test_a_cast_tree_goes_on_while_its_owner_is_a_partner_and_a_failure_it_provides_for_is_no_warning(scene):
    ann, bo, cy = character(), character("Bo", (0, -1.2, 0)), character("Cy", (5, 0, 0))
    too_high = branch("Invert", {"node": "pick_up", "target": block("Cup", (5, -0.5, 4), (0.08, 0.08, 0.1))})
    ann.personae.tree = grow("T", branch(
        "Parallel", {"node": "handshake", "inflictor": bo, "target": {"kind": "nearest"}, "aim": "Met"},
        {"node": "wave", "trigger": "met"},
        branch("Sequence", {"node": "Wait", "seconds": 1}, {"node": "nod"}, too_high, inflictor=cy)))
    assert not bake(200)
    assert (texts(bo)[0], "Wave" in texts(ann), "Fails at Pick Up" in texts(cy)) == ("Handshake → Ann", True, True)
    assert story.lines([cy])[0].frame in (25, 26)
