import math

import bpy
import pytest
from support.trees import add, link, new_object, new_tree, shape

from personae.addon.blender.read.tree import TreeSurvey, read_tree
from personae.addon.errors import Refusal
from personae.addon.motion.catalog import MOTIONS


@pytest.fixture
def top(scene):
    """The Sequence under a new tree's Root."""
    return add(new_tree(), "Sequence")


def read(node):
    return read_tree(node.id_data, bpy.context.scene)


def children(top):
    return read(top)[0].children[0].children


def marks(node):
    return TreeSurvey(node.id_data, bpy.context.scene).marks()


def test_every_motion_reads_its_own_settings_and_no_others(top):
    curve = new_object("Path", bpy.data.curves.new("Path", "CURVE"))
    values = {"speed": 1.5, "seconds": 2.0, "distance": 0.5, "angle": -1.0, "ending": "pass", "pace": 2.0,
              "size": 0.5, "times": 4, "side": "left"}
    for name in MOTIONS:
        add(top, name, target=curve, **values)
    for step, motion in zip(children(top), MOTIONS.values(), strict=True):
        assert (step.motion, step.target) == (motion.name, None if motion.target == "none" else "Path")
        assert {name for name, value in values.items() if getattr(step, name) == value} == {*motion.settings} - {
            "destination"
        }
    assert read(top)[1] == {"Path": curve}


def test_branches_and_defaults(top):
    add(add(top, "Repeat", times=3), "turn")
    add(add(top, "Repeat", forever=True), "Wait")
    add(add(top, "Selector", fall_back=True), "Condition", test="chance", chance=25, invert=True)
    add(add(top, "Parallel", until="first"), "Condition", target=new_object("Door"))
    thrice, endless, selector, parallel = children(top)
    assert (thrice.times, endless.times, selector.fall_back, parallel.until) == (3, None, True, "first")
    assert thrice.children[0].angle == pytest.approx(math.pi / 2)
    assert (selector.children[0].value, selector.children[0].invert) == (0.25, True)
    assert (parallel.children[0].test, list(read(top)[1])) == ("near", ["Door"])


def test_frames_and_markers_become_seconds_from_the_first_frame(scene, top):
    scene.frame_start, scene.render.fps, scene.render.fps_base = 101, 30, 1.001
    scene.timeline_markers.new("Cue", frame=191)
    walk = add(top, "walk")
    walk.start.mode, walk.start.frame, walk.end.mode, walk.end.marker = "frame", 131, "marker", "Cue"
    add(top, "Condition", test="before_marker", marker="Cue")
    add(top, "Condition", test="after_frame", frame=161)
    step, before, after = children(top)
    assert (step.start, step.end, before.value, after.value) == pytest.approx((1.001, 3.003, 3.003, 2.002))
    assert (before.test, after.test) == ("before", "after")


def test_reroutes_frames_and_several_parents(top):
    walk = add(add(add(top, "Reroute"), "Reroute"), "walk")
    walk.parent = top.id_data.nodes.new("NodeFrame")
    link(add(top, "Repeat"), walk)
    link(top, walk)
    assert shape(read(top)[0]) == ["Sequence", "Walk", ["Repeat", "Walk"], "Walk"]
    first, _, last = children(top)
    assert first is last


def test_what_is_muted_is_skipped_with_its_faults(top):
    add(top, "face", mute=True)
    add(add(top, "Repeat", mute=True), "follow")
    add(add(top, "Selector"), "run", mute=True, target=new_object("Unused"))
    add(top, "idle").inputs[0].links[0].is_muted = True
    add(add(top, "Reroute"), "stop").inputs[0].links[0].is_muted = True
    walk = add(top, "walk")
    assert (shape(read(top)[0]), read(top)[1]) == (["Sequence", "Walk"], {})
    walk.mute = True
    assert shape(read(top)[0]) is None


def test_a_fault_that_the_root_does_not_reach_is_only_marked(top):
    add(top, "walk")
    top.id_data.nodes.new("PersonaeRepeat")
    assert list(marks(top)) == ["Repeat"]
    assert shape(read(top)[0]) == ["Sequence", "Walk"]


def no_target(top):
    return add(top, "follow"), "has no target"


def removed_target(top):
    node = add(top, "walk", target=new_object("Door"))
    bpy.data.objects.remove(node.target)
    return node, "was deleted"


def deleted_target(top):
    node = add(top, "Condition", target=new_object("Door"))
    node.target.select_set(True)
    bpy.ops.object.delete()
    return node, '"Door" is not in the scene'


def wrong_target(top):
    return add(top, "follow_curve", target=new_object("Door")), '"Door" is not a curve'


def missing_marker(top):
    node = add(top, "Wait")
    node.end.mode, node.end.marker = "marker", "Cue"
    return node, 'no marker "Cue"'


def ambiguous_marker(top):
    for frame in (5, 9):
        bpy.context.scene.timeline_markers.new("Cue", frame=frame)
    return add(top, "Condition", test="after_marker", marker="Cue"), "Several markers"


def end_before_start(top):
    node = add(top, "walk")
    node.start.mode, node.start.frame, node.end.mode, node.end.frame = "frame", 20, "frame", 10
    return node, "before its start"


def empty_branch(top):
    node = add(top, "Selector")
    add(node, "Reroute")
    return node, "no children"


def unknown_motion(top):
    return add(top, "moonwalk"), 'no motion "moonwalk"'


def no_subtree(top):
    return add(top, "Subtree"), "has no tree"


def two_legs(top):
    node = add(top, "Parallel")
    add(node, "walk")
    add(node, "idle")
    return node, "both need the legs"


def forked_socket(top):
    reroute = add(top, "Reroute")
    add(reroute, "walk")
    add(reroute, "run")
    return top, "leads to 2 nodes"


def loop(top):
    link(add(add(top, "Repeat"), "Reroute"), top)
    return top.id_data.nodes["Repeat"], "part of a loop"


def loop_through_subtrees(top):
    other = add(new_tree("Other"), "Subtree", tree=top.id_data)
    link(add(top, "Repeat", mute=True), add(top, "Subtree", tree=other.id_data))
    return top.id_data.nodes["Subtree"], "part of a loop"


def several_roots(top):
    add(top, "walk")
    root = top.id_data.nodes.new("PersonaeRoot")
    link(root, top)
    return root, "several Roots"


def no_root(top):
    add(top, "walk")
    top.id_data.nodes.remove(top.id_data.nodes["Root"])
    return top, "no Root"


def fault_in_subtree(top):
    return add(top, "Subtree", tree=add(new_tree("Other"), "face").id_data), '"Face" in tree "Other": It has no target'


def empty_subtree(top):
    return add(top, "Subtree", tree=new_tree("Other").id_data), "no children"


def newer_subtree(top):
    other = add(new_tree("Other"), "walk").id_data
    other.version = 3
    return add(top, "Subtree", tree=other), "newer Personae"


@pytest.mark.parametrize("spoil", [
    no_target, removed_target, deleted_target, wrong_target, missing_marker, ambiguous_marker, end_before_start,
    empty_branch, unknown_motion, no_subtree, two_legs, forked_socket, loop, loop_through_subtrees, several_roots,
    no_root, fault_in_subtree, empty_subtree, newer_subtree,
])
def test_a_fault_is_marked_on_its_node_and_refused_in_the_same_words(top, spoil):
    node, words = spoil(top)
    (mark,) = marks(top)[node.name]
    assert words in mark
    with pytest.raises(Refusal, match=" in tree ") as refusal:
        read(top)
    assert mark in str(refusal.value)


def test_clearing_a_target_by_hand_is_no_fault(top):
    walk = add(top, "walk", target=new_object("Door"))
    walk.target = None
    assert children(top)[0].target is None


def test_subtrees_that_double_at_every_level_are_refused_without_unfolding(scene):
    tree = add(new_tree(), "walk").id_data
    for _ in range(30):
        top = add(new_tree(), "Sequence")
        add(top, "Subtree", tree=tree)
        add(top, "Subtree", tree=tree)
        tree = top.id_data
    with pytest.raises(Refusal, match="10,000 nodes"):
        read_tree(tree, scene)


def test_other_node_trees_are_refused(scene):
    with pytest.raises(Refusal, match="not a behavior tree"):
        read_tree(bpy.data.node_groups.new("Rocks", "GeometryNodeTree"), scene)


def test_an_unused_tree_survives_saving(top, tmp_path):
    run = add(top, "run", target=new_object('Tür "1"'), speed=3.0)
    run.start.mode, run.start.frame = "frame", 25
    link(add(top, "Repeat"), run)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "tree.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "tree.blend"))
    top = bpy.data.node_groups["Tree"].nodes["Sequence"]
    step = children(top)[0]
    assert (top.id_data.version, step.motion, step.target, step.speed, step.start) == (2, "run", 'Tür "1"', 3.0, 1.0)
    link(top, top.id_data.nodes["Run"])
    assert shape(read(top)[0]) == ["Sequence", "Run", ["Repeat", "Run"], "Run"]
