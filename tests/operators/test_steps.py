import random

import bpy
import pytest
from support.trees import add, bare_character, link, new_object, new_tree, overlapping, shape

from personae.addon.blender.cast import selected_target
from personae.addon.blender.nodes import layout
from personae.addon.blender.read.tree import read_tree
from personae.addon.blender.trees import steps

ops = bpy.ops.personae


@pytest.fixture
def rig(scene):
    new_object("Door")
    return bare_character()


def acted(rig):
    return shape(read_tree(rig.personae.tree, bpy.context.scene)[0])


def choose(rig, name):
    bpy.context.window_manager.personae_step = rig.personae.tree.nodes.find(name)


def test_add_move_and_remove(rig):
    ops.add_step(motion="walk", target="Door", together=True)  # with nothing to run beside, it just runs
    ops.add_step(motion="face", target="Door", together=True)
    ops.add_step(motion="wait", together=True)
    ops.add_step(motion="run")
    assert acted(rig) == ["Sequence", ["Parallel", "Walk", "Face", "Wait"], "Run"]
    assert rig.personae.tree.nodes["Run"].target is None
    choose(rig, "Face")
    ops.move_step(direction="down")
    assert acted(rig) == ["Sequence", ["Parallel", "Walk", "Wait", "Face"], "Run"]
    ops.move_step(direction="down")
    assert acted(rig) == ["Sequence", "Run", ["Parallel", "Walk", "Wait", "Face"]]
    assert ops.move_step(direction="down") == {"CANCELLED"}
    ops.remove_step()
    ops.remove_step()
    assert acted(rig) == ["Sequence", "Run", "Walk"]
    ops.remove_step()
    ops.remove_step()
    assert (acted(rig), rig.personae.tree.nodes.keys(), ops.remove_step.poll()) == (None, ["Root"], False)


@pytest.mark.parametrize(("arguments", "words"), [
    ({"motion": "moonwalk"}, 'no motion "moonwalk". Choose one of: walk, run'),
    ({"motion": "walk", "target": "Dor"}, 'no object "Dor"'),
    ({"motion": "follow_curve", "target": "Door"}, "Give it a curve"),
    ({"motion": "idle", "target": "Door"}, "Give it no target"),
])
def test_a_bad_step_changes_nothing(rig, arguments, words):
    with pytest.raises(RuntimeError, match=words):
        ops.add_step(**arguments)
    assert (rig.personae.tree, len(bpy.data.node_groups)) == (None, 0)


def test_without_a_character_it_says_so(scene):
    with pytest.raises(RuntimeError, match="No character is active"):
        ops.add_step(motion="walk")


def test_the_other_selected_object_is_the_target(rig):
    other, door = bare_character("Bob"), bpy.data.objects["Door"]
    own_mesh, other_mesh = (new_object("Skin", bpy.data.meshes.new("Skin")) for _ in range(2))
    own_mesh.parent, other_mesh.parent = rig, other
    bpy.context.view_layer.objects.active = own_mesh
    for selected, target in (([rig, own_mesh], None), ([rig, door], door), ([other, other_mesh], other),
                             ([door, other], None)):
        for obj in bpy.data.objects:
            obj.select_set(obj in selected)
        assert selected_target(bpy.context) == target


def test_random_edits_match_a_list_and_stay_tidy(rig):
    chance, names = random.Random(1), []
    for _ in range(80):
        if len(names) < 2 or chance.random() < 0.45:
            node = steps.add_step(rig, chance.choice(["walk", "turn", "wait"]))
            node.unfolded = chance.random() < 0.3
            names.append(node.name)
            continue
        index = chance.randrange(1, len(names))
        choose(rig, names[index])
        if chance.random() < 0.5:
            ops.move_step(direction="up")
            names.insert(index - 1, names.pop(index))
        else:
            ops.remove_step()
            del names[index]
        nodes = rig.personae.tree.nodes
        assert acted(rig) == ["Sequence", *names] == ["Sequence", *sorted(names, key=lambda n: -nodes[n].location.y)]
        assert nodes["Sequence"].outputs.keys() == [str(number + 1) for number in range(len(names) + 1)]
        assert overlapping(rig.personae.tree) == []


def test_a_tree_arranged_by_hand_keeps_its_places(rig):
    root = new_tree()
    rig.personae.tree = root.id_data
    walk = add(add(add(root, "Reroute", location=(200, 0)), "Selector", location=(400, 0)), "walk", location=(700, 9))
    ops.add_step(motion="run")
    ops.add_step(motion="face", target="Door", together=True)
    assert acted(rig) == ["Sequence", ["Selector", "Walk"], ["Parallel", "Run", "Face"]]
    assert (walk.location[:], overlapping(root.id_data)) == ((700, 9), [])
    layout.tidy(root.id_data)
    assert overlapping(root.id_data) == []


def test_a_step_goes_inside_an_endless_repeat_where_it_can_run(rig):
    rig.personae.tree = add(add(new_tree(), "Repeat", forever=True), "walk").id_data
    ops.add_step(motion="turn")
    assert acted(rig) == ["Repeat", "Walk", "Turn"]


def test_removing_a_branch_keeps_what_others_use(rig):
    top = add(new_tree(), "Sequence")
    rig.personae.tree, repeat = top.id_data, add(top, "Repeat")
    add(repeat, "turn")
    link(top, add(repeat, "walk"))
    choose(rig, "Repeat")
    ops.remove_step()
    assert sorted(top.id_data.nodes.keys()) == ["Root", "Sequence", "Walk"]


def test_an_own_copy_leaves_the_shared_tree_alone(rig):
    ops.add_step(motion="walk")
    other = bare_character("Bob")
    other.personae.tree = rig.personae.tree
    ops.copy_tree()
    ops.add_step(motion="run")
    assert (acted(rig), acted(other)) == (["Sequence", "Walk"], ["Sequence", "Walk", "Run"])


@pytest.mark.parametrize("target", ["", "Door"])
def test_a_linked_character_and_its_override(rig, tmp_path, target):
    ops.add_step(motion="walk", target=target)
    set_ = bpy.data.collections.new("Set")
    for obj in bpy.data.objects:
        set_.objects.link(obj)
    bpy.data.libraries.write(str(tmp_path / "library.blend"), {set_})
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "library.blend"), link=True) as (_, wanted):
        wanted.collections = ["Set"]
    scene, view_layer = bpy.context.scene, bpy.context.view_layer
    scene.collection.children.link(wanted.collections[0])
    view_layer.objects.active = scene.objects["Ada"]
    assert acted(scene.objects["Ada"]) == ["Sequence", "Walk"]
    with pytest.raises(RuntimeError, match="Library Override"):
        ops.copy_tree()

    override = wanted.collections[0].override_hierarchy_create(scene, view_layer, do_fully_editable=True)
    if wanted.collections[0] in scene.collection.children.values():
        scene.collection.children.unlink(wanted.collections[0])
    rig = view_layer.objects.active = override.objects["Ada"]
    assert acted(rig) == ["Sequence", "Walk"]
    choose(rig, "Walk")
    assert bpy.context.window_manager.personae_step == rig.personae.tree.nodes.find("Walk")
    with pytest.raises(RuntimeError, match="Make Own Copy"):
        ops.add_step(motion="run")
    ops.copy_tree()
    ops.add_step(motion="run")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    assert acted(bpy.context.scene.objects["Ada"]) == ["Sequence", "Walk", "Run"]
