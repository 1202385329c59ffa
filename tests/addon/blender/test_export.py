import bpy
import numpy as np
import pytest
from support.bakes import animate, bake, motion, push_down, small_rig
from support.rigs import activate, generate_rigify

from personae.addon.body import rotation
from personae.addon.body.keys.channel import Channel

FRAMES = range(3, 15)
FORMATS = pytest.mark.parametrize("suffix", [".glb", ".fbx"])


@pytest.fixture
def scene(scene):
    scene.frame_start, scene.frame_end, scene.render.fps = FRAMES[0], FRAMES[-1], 30
    return scene


def swing(rig, travelling, *turning):
    t = np.linspace(0, 1, 20)
    bake(rig, [Channel(travelling, "location", np.outer(t, (0.3, -0.2, 0.1)), 1e-4),
               *[Channel(bone, "rotation_quaternion", rotation.about(rotation.X, t), 1e-4) for bone in turning]])


def mannequin(name="Ann"):
    bpy.ops.personae.add_character(name=name)
    rig = bpy.context.object
    swing(rig, "hips", "hips", "thigh.L", "shin.L", "forearm.R")
    return rig


def joints(rig, bones):
    heads = []
    for frame in FRAMES:
        bpy.context.scene.frame_set(frame)
        heads.append([rig.matrix_world @ rig.pose.bones[bone].head for bone in bones])
    return np.array(heads)


def reimport(path):
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.render.fps = 30
    if path.suffix == ".fbx":
        bpy.ops.import_scene.fbx(filepath=str(path), anim_offset=0)
    else:
        bpy.ops.import_scene.gltf(filepath=str(path))
    return {obj.name: obj for obj in bpy.context.scene.objects if obj.type == "ARMATURE"}


def round_trip_error(rig, path, bones=None, **options):
    name, bones = rig.name, bones or rig.pose.bones.keys()
    before = joints(rig, bones)
    assert np.ptp(before, axis=0).max() > 0.05
    bpy.ops.personae.export(filepath=str(path), **options)
    return np.linalg.norm(joints(reimport(path)[name], bones) - before, axis=-1).max()


@pytest.mark.parametrize("suffix", [".glb", ".gltf", ".fbx"])
def test_a_character_comes_back_with_its_skin(scene, tmp_path, suffix):
    assert round_trip_error(mannequin(), tmp_path / f"a{suffix}") < 0.005
    (skin,) = (obj for obj in bpy.data.objects if obj.name.startswith("Ann Skin") and obj.type == "MESH")
    assert skin.find_armature().name == "Ann"
    assert "jawOpen" in skin.data.shape_keys.key_blocks
    assert {path.suffix for path in tmp_path.iterdir()} - {".bin"} == {suffix}


@FORMATS
def test_scaled_turned_and_parented(scene, tmp_path, suffix):
    rig, parent = mannequin(), bpy.data.objects.new("Parent", None)
    scene.collection.objects.link(parent)
    parent.scale, parent.rotation_euler, parent.location = [0.01] * 3, (1.57, 0, 0.5), (1, 2, 3)
    rig.parent, rig.scale, rig.rotation_euler, rig.location = parent, [130] * 3, (-1.57, 0, 0), (50, 0, 0)
    assert round_trip_error(rig, tmp_path / f"a{suffix}") < 0.005


@FORMATS
def test_nla_layers_and_shape_keys_are_one_clip(scene, tmp_path, suffix):
    rig = mannequin()
    push_down(rig)
    animate(rig, "Fix", rig.pose.bones["hips"], "location", {1: (0, 0, 0), 20: (0, 0.5, 0)})
    push_down(rig).blend_type = "COMBINE"
    skin = rig.children[0]
    skin.modifiers.new("Triangles", "TRIANGULATE")
    skin.shape_key_add(name="Basis")
    smile = skin.shape_key_add(name="Smile")
    smile.data[0].co.z += 0.1
    for frame, smile.value in ((FRAMES[0], 0), (FRAMES[-1], 0.75)):
        smile.keyframe_insert("value", frame=frame)
    assert round_trip_error(rig, tmp_path / f"a{suffix}") < 0.005
    assert bpy.data.shape_keys[0].key_blocks["Smile"].value == pytest.approx(0.75, abs=1e-3)


@FORMATS
def test_a_rig_with_no_mesh_and_odd_names(scene, tmp_path, suffix):
    rig = small_rig()
    bake(rig, motion())
    assert round_trip_error(rig, tmp_path / f"a{suffix}") < 0.005


@FORMATS
def test_a_bone_that_leaves_its_parents_tip_and_a_skin_with_modifiers(scene, tmp_path, suffix):
    rig = small_rig()
    bpy.ops.mesh.primitive_cube_add()
    skin = bpy.context.object
    skin.vertex_groups.new(name="tip").add(range(8), 1, "REPLACE")
    skin.modifiers.new("Array", "ARRAY").relative_offset_displace.x = 2
    skin.modifiers.new("Armature", "ARMATURE").object = rig
    swing(rig, "tip")
    assert round_trip_error(rig, tmp_path / f"a{suffix}") < 0.005
    assert len(np.unique([vertex.co for vertex in bpy.data.objects["Cube"].data.vertices], axis=0)) == 16


def test_rigify(scene, tmp_path):
    rig = generate_rigify()
    name = rig.name
    activate(rig)
    goal = bpy.data.objects.new("Goal", None)
    goal.location = (2, -6, 0)
    scene.collection.objects.link(goal)
    bpy.ops.personae.make_character()
    rig.personae.enter_moving = True
    bpy.ops.personae.add_step(motion="walk", target="Goal")
    bpy.ops.personae.bake()
    bones = [bone.name for bone in rig.data.bones if bone.use_deform]
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    errors = {}
    for suffix, deform_only in ((".glb", True), (".fbx", False)):
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
        errors[suffix] = round_trip_error(
            bpy.data.objects[name], tmp_path / f"a{suffix}", bones, deform_only=deform_only)
    assert max(errors.values()) < 0.005, errors


@FORMATS
def test_a_hidden_rig_is_exported_and_the_scene_is_left_as_it_was(scene, tmp_path, suffix):
    ann, bob = mannequin(), mannequin("Bob")
    before = joints(ann, ["foot.L"])
    ann.hide_viewport = True
    bpy.ops.object.mode_set(mode="POSE")
    scene.frame_set(7)
    bpy.ops.personae.export(filepath=str(tmp_path / f"a{suffix}"))
    context = bpy.context
    assert (context.mode, context.object, context.selected_objects, scene.frame_current) == ("POSE", bob, [bob], 7)
    assert ann.hide_viewport
    assert not bpy.data.collections
    assert np.abs(joints(reimport(tmp_path / f"a{suffix}")["Ann"], ["foot.L"]) - before).max() < 0.005


@FORMATS
def test_only_the_selected_character(scene, tmp_path, suffix):
    ann, bob = mannequin(), mannequin("Bob")
    bpy.ops.mesh.primitive_cube_add()
    ann.children[0].select_set(True)
    bob.select_set(False)
    bpy.ops.personae.export(filepath=str(tmp_path / "a"), file_format=suffix[1:].upper(), only_selected=True)
    assert list(reimport(tmp_path / f"a{suffix}")) == ["Ann"]
    assert "Cube" not in bpy.data.objects


@pytest.mark.parametrize(("name", "options", "message"), [
    ("missing/a.glb", {}, "folder does not exist"), ("", {}, "is a folder"),
    ("a.glb", {"only_selected": True}, "No character is selected")])
def test_refusals(scene, tmp_path, name, options, message):
    small_rig()
    with pytest.raises(RuntimeError, match=message):
        bpy.ops.personae.export(filepath=str(tmp_path / name), **options)
    assert not list(tmp_path.iterdir())
