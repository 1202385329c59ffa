"""The Motions panel's operators and fields, judged by the evaluated pose."""

import json
import math

import bpy
import numpy as np
import pytest
from mathutils import Matrix
from support import rigs, scenes
from support.trees import bare_character

from personae.addon.blender import motions
from personae.addon.blender.motion_editor.fields import slider_name
from personae.addon.blender.read.tree import TreeSurvey, read_tree
from personae.addon.blender.rigs.fitting import joint_bones
from personae.addon.motion.assemblies.assembly import Primitive, Use
from personae.addon.motion.assemblies.file import shipped
from personae.addon.motion.assemblies.from_pose import group_of

ops = bpy.ops.personae


@pytest.fixture(autouse=True)
def folder(scene, tmp_path, monkeypatch):
    """The animator's library, out of the real one's way."""
    monkeypatch.setattr(motions, "user_folder", lambda create=False: tmp_path / "library")
    (tmp_path / "library").mkdir()
    return tmp_path / "library"


def editor():
    return bpy.context.scene.personae_motions


def own(original="wave", label="Salute"):
    ops.duplicate_motion(motion=original, label=label)
    return editor().assembly()


def slide(axis, degrees):
    setattr(editor(), slider_name(editor().part(Primitive).joint, axis, "human"), math.radians(degrees))


def at(rig, *bones):
    bpy.context.view_layer.update()
    return np.array([rig.matrix_world @ rig.pose.bones[bone].head for bone in bones])


def turn(rig, bone, degrees, axis):
    """About an axis of the armature, as R does in the viewport."""
    posed = rig.pose.bones[bone]
    pivot = Matrix.Translation(posed.head)
    posed.matrix = pivot @ Matrix.Rotation(math.radians(degrees), 4, axis) @ pivot.inverted() @ posed.matrix
    bpy.context.view_layer.update()


def test_a_mirrored_copy_is_a_step_at_once_and_its_side_still_means_what_it_says():
    rig = scenes.character()
    own()
    ops.mirror_motion()
    node = scenes.add_step(rig, "salute")
    for side, high in (("auto", 0), ("left", 0), ("right", 1)):
        node.side = side
        assert scenes.bake(24) == ""
        heights = scenes.joints(rig, ("hand.L", "hand.R"), [24])[0, :, 2]
        assert heights[high] > heights[1 - high] + 0.4


def test_a_motion_bakes_onto_an_armature_without_a_tree(scene):
    rig = scenes.character()
    rig.personae.version, scene.frame_end = 0, 24
    ops.bake_motion(motion="wave")
    hand, shoulder = scenes.joints(rig, ("hand.R", "upper_arm.R"), [24])[0, :, 2]
    assert hand > shoulder and rig.personae.tree is None
    with pytest.raises(RuntimeError, match="needs a target"):
        ops.bake_motion(motion="pick_up")


def test_a_shown_phase_follows_the_sliders_within_limits_and_is_given_back():
    rig = scenes.character()
    turn(rig, "head", 20, "Z")
    before = [bone.matrix_basis.copy() for bone in rig.pose.bones]
    own()
    ops.show_phase()
    ops.add_move(joint="forearm.R")
    for asked, bent in ((60, 60), (400, 150)):
        slide("flex", asked)
        upper, lower = np.diff(at(rig, "upper_arm.R", "forearm.R", "hand.R"), axis=0)
        cosine = upper @ lower / np.linalg.norm(upper) / np.linalg.norm(lower)
        assert math.degrees(math.acos(cosine)) == pytest.approx(bent, abs=0.5)
    ops.show_phase()
    assert [bone.matrix_basis for bone in rig.pose.bones] == before and not bpy.data.actions


@pytest.mark.parametrize(("kind", "key"), [("human", "eat"), ("dog", "dog/sit")])
def test_a_scripted_motion_is_mimed_for_the_active_kind_of_body(kind, key):
    rig = scenes.character(kind=kind)
    ops.show_phase()
    editor().motion, places = shipped()[key].name, []
    for phase in range(len(shipped()[key].phases)):
        editor().phase = str(phase)
        assert (editor().assembly(), editor().problem) == (shipped()[key], "")
        places.append(at(rig, "hand.R", "thigh.R"))
    ops.show_phase()
    assert np.abs(places - at(rig, "hand.R", "thigh.R")).max() > 0.1


def test_a_phase_shows_over_a_bake_and_can_be_posed_on(scene):
    rig = scenes.character()
    scenes.add_step(rig, "idle")
    scenes.bake(5)
    own()
    editor().phase = "1"
    ops.show_phase()
    hand, shoulder = at(rig, "hand.R", "upper_arm.R")[:, 2]
    assert hand > shoulder
    turn(rig, "head", 20, "Z")
    before = editor().assembly().phases[1].moves
    ops.take_pose()
    assert {move.joint for move in editor().assembly().phases[1].moves if move not in before} == {"neck", "head"}


def test_a_motion_that_a_body_lacks_fails_its_step():
    scenes.add_step(scenes.character(), "bark")
    assert "not a motion that a human has" in scenes.bake(5)


def test_a_bake_while_a_phase_is_shown_still_clears_to_the_animators_pose(scene):
    rig = scenes.character()
    before, scene.frame_end = at(rig, "hand.R"), 5
    ops.show_phase()
    ops.bake_motion()
    ops.clear_bake()
    assert np.allclose(at(rig, "hand.R"), before, atol=1e-5)


@pytest.mark.parametrize("from_shown", [False, True])
def test_a_phase_taken_from_a_pose_brings_that_pose_back(from_shown):
    rig = scenes.character(at=(2, 1, 0))
    rig.rotation_euler.z = 1
    bpy.context.view_layer.update()
    own()
    if from_shown:
        ops.show_phase()
        bpy.context.view_layer.update()
    for bone, degrees, axis in (("upper_arm.L", -50, "X"), ("forearm.L", -45, "Z"), ("hand.L", 15, "Y")):
        turn(rig, bone, degrees, axis)

    def arm():
        bpy.context.view_layer.update()
        chest = rig.pose.bones["shoulder.L"].parent.matrix.inverted()
        return np.array([chest @ rig.pose.bones[bone].tail for bone in ("upper_arm.L", "forearm.L", "hand.L")])

    posed, moves = arm(), editor().assembly().phases[0].moves
    ops.take_pose()
    if not from_shown:
        ops.show_phase()
    assert np.abs(arm() - posed).max() < 0.005
    taken = editor().assembly()
    assert taken.phases[0].moves[:len(moves)] == moves and taken.parts["arm.L"] == "essential"
    assert {move.joint[-2:] for move in taken.phases[0].moves[len(moves):]} == {".L"}


def test_a_pose_is_taken_from_a_rig_with_its_own_names_rolls_and_rest_pose():
    rig = rigs.build_rig("mixamo")
    rigs.activate(rig)
    ops.make_character()
    bones = joint_bones(rig)
    own("nod")
    turn(rig, bones["upper_arm.R"], 40, "Z")
    turn(rig, bones["forearm.R"], 50, "Z")
    names = [bones[joint] for joint in ("upper_arm.R", "forearm.R", "hand.R")]
    posed = np.diff(at(rig, *names), axis=0)
    ops.take_pose()
    ops.show_phase()
    assert {group_of(move.joint) for move in editor().assembly().phases[0].moves} - {"head", "trunk"} == {"right arm"}
    shown = np.diff(at(rig, *names), axis=0)
    assert np.linalg.norm(shown - posed, axis=1).max() < 0.15 * np.linalg.norm(posed[0])  # the stand's chest sways


def test_on_a_rig_with_constraints_only_what_was_posed_is_taken():
    rig = rigs.generate_rigify()
    rigs.activate(rig)
    ops.make_character()
    own()
    ops.show_phase()
    with pytest.raises(RuntimeError, match="has not been posed"):
        ops.take_pose()


def test_a_taken_crouch_keeps_its_depth_and_its_feet_planted():
    rig = scenes.character()
    editor().motion = "crouch"
    ops.show_phase()
    posed = at(rig, "thigh.L", "head", "foot.L", "foot.R")
    pose = [bone.matrix_basis.copy() for bone in rig.pose.bones]
    ops.show_phase()
    own("nod")
    with pytest.raises(RuntimeError, match="has not been posed"):
        ops.take_pose()
    for bone, matrix in zip(rig.pose.bones, pose, strict=True):
        bone.matrix_basis = matrix
    ops.take_pose()
    ops.show_phase()
    assert np.abs(at(rig, "thigh.L", "head", "foot.L", "foot.R") - posed).max() < 0.02


def test_phases_come_and_go_and_the_loop_stays_on_its_own():
    looped = (before := own()).phases[before.loop[0]:before.loop[1] + 1]
    ops.add_phase()
    editor().phase_name, editor().phase_seconds = 'a "pause"', 0.3
    ops.move_phase(direction="up")
    after = editor().assembly()
    assert (after.phases[0].name, after.phases[0].seconds) == ('a "pause"', 0.3)
    assert after.phases[after.loop[0]:after.loop[1] + 1] == looped
    ops.remove_phase()
    assert editor().assembly() == before


def test_a_change_that_is_refused_changes_nothing():
    editor().label = "Mine"
    assert "Duplicate it" in editor().problem and not ops.mirror_motion.poll()
    inner = own(label="Inner")
    own(label="Outer")
    ops.add_move(use="inner")
    editor().motion = "inner"
    for operator, words in ((lambda: ops.add_move(use="outer"), "uses itself"), (ops.delete_motion, 'by "Outer"'),
                            (lambda: ops.add_move(joint="wing"), "no joint")):
        with pytest.raises(RuntimeError, match=words):
            operator()
    editor().label = " "
    assert "one line" in editor().problem and editor().assembly() == inner


def test_the_chart_decides_what_a_parallel_may_hold(scene):
    rig = bare_character()
    own()
    scenes.add_step(rig, "walk")
    scenes.add_step(rig, "salute", together=True)
    assert TreeSurvey(rig.personae.tree, scene).marks() == {}
    editor().need_legs = "essential"
    assert "both need the legs" in TreeSurvey(rig.personae.tree, scene).marks()["Parallel"][0]


def test_own_motions_survive_undo_and_saving(tmp_path):
    own()
    bpy.ops.ed.undo_push()
    editor().times = 7
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert editor().times == shipped()["wave"].times
    bpy.ops.ed.redo()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    assert (editor().label, editor().times) == ("Salute", 7)


def nested_pair(original):
    own(original, "Inner")
    own(original, "Outer")
    ops.add_move(use="inner")


def used_by_last_move(assembly):
    move = assembly.phases[0].moves[-1]
    assert isinstance(move, Use)
    return motions.library()[move.name]


@pytest.mark.parametrize("link", [False, True])
def test_an_appended_tree_brings_its_motions_though_their_names_are_taken(tmp_path, link):
    nested_pair("wave")
    scenes.add_step(bare_character(), "outer")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"), copy=True)
    bpy.ops.wm.read_homefile(use_empty=True)
    nested_pair("nod")
    with bpy.data.libraries.load(str(tmp_path / "a.blend"), link=link) as (_, wanted):
        wanted.node_groups = ["Ada Behavior"]
    step = read_tree(wanted.node_groups[0], bpy.context.scene)[0].children[0].children[0]
    assert used_by_last_move(motions.library()[step.motion]).phases == shipped()["wave"].phases
    assert used_by_last_move(motions.library()["outer"]).phases == shipped()["nod"].phases


def test_an_exported_file_carries_what_it_uses_and_overwrites_nothing_on_import(tmp_path):
    nested_pair("wave")
    ops.export_motion(filepath=str(tmp_path / "shared"))
    ops.import_motion(filepath=str(tmp_path / "shared.json"))
    assert set(motions.texts()) == {"inner", "outer"}
    bpy.ops.wm.read_homefile(use_empty=True)
    mine = own("nod", "Inner")
    ops.import_motion(filepath=str(tmp_path / "shared.json"))
    assert used_by_last_move(editor().assembly()).phases == shipped()["wave"].phases
    assert motions.library()["inner"] == mine


def test_a_motion_from_the_library_folder_is_embedded_when_it_is_used(folder):
    nested_pair("wave")
    ops.save_motion()
    (folder / "broken.json").write_text("{")
    bpy.ops.wm.read_homefile(use_empty=True)
    assert "outer" in motions.entries() and not bpy.data.texts
    scenes.add_step(bare_character(), "outer")
    (folder / "outer.json").unlink()
    assert used_by_last_move(motions.library()["outer"]).phases == shipped()["wave"].phases


def test_a_motion_from_a_newer_version_is_marked_on_its_step_and_left_alone(scene):
    own()
    node = scenes.add_step(bare_character(), "salute")
    newer = json.dumps({**json.loads(node.source.as_string()), "version": 2})
    node.source.from_string(newer)
    assert "newer Personae" in TreeSurvey(node.id_data, scene).marks()["Salute"][0]
    assert own().name == "salute_2" and node.source.as_string() == newer


def test_a_partner_is_read_with_the_targets(scene):
    bob, rig = bare_character("Bob"), bare_character()
    name = next(each.name for each in shipped().values() if each.partner)
    ops.add_step(motion=name, target=scenes.mark("Box", 1).name, partner=bob.name)
    assert set(read_tree(rig.personae.tree, scene)[1]) == {"Box", "Bob"}
    for motion, partner, words in (("wave", "Bob", "takes none"), (name, "Box", "another character")):
        with pytest.raises(RuntimeError, match=words):
            ops.add_step(motion=motion, partner=partner)
