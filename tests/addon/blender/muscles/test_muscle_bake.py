"""One muscle on a creature's limb, from the operators to the evaluated skin."""

import bpy
import numpy as np
import pytest
from support.bakes import reload
from support.muscles import LIMB, baked_offsets, flexing_limb, limb, simulated_offsets, skins, tube
from support.scenes import mark, skin_points

from personae.addon.blender import compat
from personae.addon.blender.muscles import store
from personae.addon.blender.muscles.bake import bake_muscles, read_animation
from personae.addon.blender.muscles.body import Moves
from personae.addon.blender.rigs.read import read_bones
from personae.addon.muscle.bellies import Bellies
from personae.addon.progress import finish

FRAMES = range(1, 41)


def names(mesh):
    return mesh.data.shape_keys.key_blocks.keys() if mesh.data.shape_keys else []


def test_it_bulges_on_its_own_side_and_the_rest_pose_stays(scene):
    rig, skin = flexing_limb()
    rest = skins(rig, [1])[0]
    offsets = baked_offsets(rig, [1, 40])
    assert not offsets[0].any()
    assert 0.005 < -offsets[1, :, 1].min() < 0.025
    assert not offsets[1, rest[:, 1] > 0.01].any()
    assert names(skin)[:3] == ["Basis", "Flexor", "Jiggle 01"] and len(names(skin)) < 12


@pytest.mark.parametrize("quaternions", [False, True])
def test_jiggle_is_right_after_the_armature_modifier(scene, quaternions):
    rig, skin = flexing_limb()
    skin.modifiers[0].use_deform_preserve_volume = quaternions
    rig.scale, rig.rotation_euler = (2, 2, 2), (0.5, 1, 2)
    skin.data.transform(shift := skin.matrix_basis.Rotation(1, 4, "X") @ skin.matrix_basis.Scale(30, 4))
    skin.matrix_basis = shift.inverted()
    for curve in compat.curves(rig.animation_data.action):  # bent all along, and so skinned all along
        curve.mute = "rotation" in curve.data_path
    rig.pose.bones[LIMB[1]].rotation_euler.x = 1.6
    bpy.context.view_layer.update()
    jiggle, _ = simulated_offsets(rig)
    offsets = baked_offsets(rig, FRAMES)
    assert np.abs(jiggle).max() > 0.004
    assert np.abs(offsets - offsets[-1] - jiggle).max() < 0.06 * np.abs(jiggle).max()


def test_seams_stay_shut_and_clothes_stay_outside(scene):
    rig, skin = flexing_limb()
    sleeve, split = tube(rig, "Sleeve", 0.053), tube(rig, "Split", 0.05, split=True)
    bpy.ops.personae.bake_muscles()
    faces = np.ravel([face.vertices[:] for face in skin.data.polygons])
    for frame in (7, 40):
        scene.frame_set(frame)
        assert skin_points(split) == pytest.approx(skin_points(skin)[faces], abs=1e-5)
        assert np.linalg.norm(skin_points(sleeve) - skin_points(skin), axis=1)[:128] == pytest.approx(0.003, abs=5e-4)


def test_the_animators_keys_are_untouched_and_a_second_bake_replaces_the_first(scene):
    rig, skin = flexing_limb()
    skin.shape_key_add(name="Basis")
    own = skin.shape_key_add(name="Flexor")
    own.data[-1].co.x += 0.1
    for frame, own.value in ((1, 0), (40, 1)):
        own.keyframe_insert("value", frame=frame)
    action, plain = skin.data.shape_keys.animation_data.action, skins(rig, FRAMES)
    first, once, actions = baked_offsets(rig, FRAMES), names(skin), len(bpy.data.actions)
    assert first.any() and not first[:, -1].any()
    assert not baked_offsets(rig, FRAMES).any()
    assert (names(skin), len(bpy.data.actions)) == (once, actions)
    bpy.ops.personae.remove_muscles()
    assert names(skin) == ["Basis", "Flexor"] and skin.data.shape_keys.animation_data.action == action
    assert (skins(rig, FRAMES) == plain).all()


def test_cancelling_changes_nothing(scene):
    rig, skin = flexing_limb()
    scene.frame_set(3)
    for steps in (5, 41):
        work = bake_muscles(scene, rig)
        for _ in range(steps):
            next(work)
        work.close()
        assert not names(skin) and scene.frame_current == 3


@pytest.mark.parametrize("driven", [False, True])
def test_keyed_tension_flexes_a_still_limb_and_follows_its_muscle(scene, driven):
    rig, _ = limb()
    scene.frame_end = 30
    for name, side in (("Other", "back"), ("Flexor", "front")):
        bpy.ops.personae.add_muscle(origin=LIMB[0], insertion=LIMB[1], name=name, side=side)
    settings = rig.personae.muscles
    for frame, settings.muscles[1].tension in ((5, 0), (15, 1)):
        settings.muscles[1].keyframe_insert("tension", frame=frame)
    settings.active, settings.use_drivers = 0, driven
    bpy.ops.personae.remove_muscle()
    offsets = baked_offsets(rig, [1, 30])
    assert np.abs(offsets[0]).max() < 1e-4 and offsets[1, :, 1].min() < -0.005


def test_odd_takes_and_settings_stay_finite(scene):
    rig, skin = flexing_limb()
    bpy.ops.personae.add_muscle(origin=LIMB[0], insertion=LIMB[1], side="back")
    settings = rig.personae.muscles
    settings.muscles[1].bulk = 0
    for frame, rig.scale in ((6, (1, 1, 1)), (7, (0, 0, 0)), (9, (0, 0, 0)), (10, (-1, 1, 1))):
        rig.keyframe_insert("scale", frame=frame)
    scene.frame_set(1)
    assert 0.005 < np.abs(baked_offsets(rig, FRAMES)).max() < 0.04 and names(skin)[1:3] == ["Flexor", "Jiggle 01"]
    scene.frame_start = 40
    bpy.ops.personae.bake_muscles()
    assert names(skin) == ["Basis", "Flexor"]
    settings.bulk = 0
    with pytest.raises(RuntimeError, match="give them bulk"):
        bpy.ops.personae.bake_muscles()


def test_bulk_swells_and_tone_stills(scene):
    rig, _ = flexing_limb()
    settings, found = rig.personae.muscles, []
    for owner, field in ((settings, "bulk"), (settings.muscles[0], "bulk"), (settings, "tone"), (None, "")):
        jiggle, whole = simulated_offsets(rig)
        found.append((np.abs(whole[-1]).max(), np.abs(jiggle).max()))
        if owner:
            setattr(owner, field, 1.5)
    assert found[0][0] < 0.8 * found[1][0] < 0.64 * found[2][0] and found[3][1] < 0.9 * found[2][1]
    settings.tissue = "cartoon"
    assert settings.mass > 2 and settings.tissue == "cartoon"
    settings.mass = 1
    assert settings.tissue == "custom"


def test_drivers_follow_posing_by_hand_as_the_bake_does(scene, tmp_path):
    rig, _ = flexing_limb()
    plain, keyed = skins(rig, FRAMES), baked_offsets(rig, FRAMES)
    rig.personae.muscles.use_drivers = True
    bpy.ops.personae.bake_muscles()
    assert np.abs(skins(rig, FRAMES) - plain - keyed).max() < 0.001
    reload(tmp_path / "driven.blend")
    rig, key = bpy.data.objects["Tentacle"], bpy.data.objects["Skin"].data.shape_keys
    (curve,) = key.animation_data.drivers
    assert curve.driver.is_simple_expression and curve.driver.is_valid
    rig.animation_data_clear()
    values = []
    for rig.pose.bones[LIMB[1]].rotation_euler.x in (0, 1, 2):
        bpy.context.view_layer.update()
        values.append(key.key_blocks["Flexor"].value)
    assert values[0] == pytest.approx(0, abs=1e-3) and 0.1 < values[1] < values[2]
    bpy.ops.personae.clear_muscle_bake()
    assert not names(bpy.data.objects["Skin"])


@pytest.mark.parametrize("driven", [False, True])
@pytest.mark.parametrize("suffix", ["glb", "fbx"])
def test_it_survives_export_and_import(scene, tmp_path, suffix, driven):
    rig, _ = flexing_limb()
    rig.personae.muscles.use_drivers = driven
    frames = (6, 7, 8, 40)
    *jiggles, bulge = np.abs(baked_offsets(rig, frames)).max(axis=(1, 2))
    assert max(jiggles) > 0.001 and bulge > 0.005
    wanted = skins(rig, frames)
    bpy.ops.personae.export(filepath=str(path := tmp_path / f"limb.{suffix}"))
    bpy.ops.wm.read_homefile(use_empty=True)
    if suffix == "glb":
        bpy.ops.import_scene.gltf(filepath=str(path))
    else:
        bpy.ops.import_scene.fbx(filepath=str(path), anim_offset=0)
    (skin,) = (obj for obj in bpy.data.objects if obj.type == "MESH" and "Flexor" in names(obj))
    for frame, points in zip(frames, wanted, strict=True):
        bpy.context.scene.frame_set(frame)
        assert np.linalg.norm(skin_points(skin)[:, None] - points, axis=2).min(axis=0).max() < 2e-4


def test_handles_move_points_in_any_pose(scene):
    rig, _ = flexing_limb()
    scene.frame_set(30)
    before = store.read_muscles(rig)[0].bellies[0].line[-1]
    bpy.ops.personae.edit_muscle_points()
    bpy.context.view_layer.update()
    handle, bone = bpy.data.objects["Flexor 1 Insertion"], rig.pose.bones[LIMB[1]]
    move = np.array(rig.matrix_world @ bone.matrix @ bone.bone.matrix_local.inverted())
    assert handle.matrix_world.translation[:] == pytest.approx((move @ (*before.at, 1))[:3], abs=1e-5)
    handle.matrix_world = handle.matrix_world.Translation((0, 0, 0.02)) @ handle.matrix_world
    bpy.ops.personae.edit_muscle_points()
    after = store.read_muscles(rig)[0].bellies[0].line[-1]
    assert move[:3, :3] @ np.subtract(after.at, before.at) == pytest.approx((0, 0, 0.02), abs=1e-5)
    assert len(scene.objects) == 2 and bpy.context.object == rig

    rig.personae.muscles.muscles[0].bellies[0].line[-1].bone = LIMB[0]
    assert store.read_muscles(rig)[0].bellies[0].line[-1].at == pytest.approx(after.at, abs=1e-5)
    bpy.ops.personae.add_muscle_point()
    assert len(store.read_muscles(rig)[0].bellies[0].line) == 4
    bpy.ops.personae.remove_muscle_point(index=1)
    assert len(store.read_muscles(rig)[0].bellies[0].line) == 3


@pytest.mark.parametrize("y", [-0.025, -0.08], ids=["round the line", "beside the line"])
def test_a_modelled_muscle_is_resampled(scene, y):
    rig, _ = flexing_limb()
    settings, axes = rig.personae.muscles, np.array([0.03, 0.02, 0.1])
    scene.frame_set(40)
    bpy.ops.mesh.primitive_uv_sphere_add(location=(0.2, y, 0.16), scale=axes)
    bpy.context.view_layer.objects.active = rig
    settings.slices, settings.points = 10, 12
    bpy.ops.personae.resample_muscle()
    made = Bellies(store.read_muscles(rig), dict.fromkeys(LIMB, 0), 10, 12)
    rings = made.pose(np.eye(4)[None, None]).rings.reshape(-1, 3)
    assert np.linalg.norm((rings - (0.2, y, 0.16)) / axes, axis=1) == pytest.approx(1, abs=0.02)
    assert made.volumes[0] == pytest.approx(4 / 3 * np.pi * axes.prod(), rel=0.12)


def test_a_subdivided_skin_works_and_bad_meshes_are_refused_with_the_remedy(scene, tmp_path):
    def refused(match):
        with pytest.raises(RuntimeError, match=match):
            bpy.ops.personae.bake_muscles()
        assert not names(skin)

    rig, skin = flexing_limb()
    with pytest.raises(RuntimeError, match="Add Between Bones"):
        bpy.ops.personae.add_muscles()
    skin.modifiers.new("Mirror", "MIRROR")
    skin.modifiers.move(1, 0)
    refused('"Skin".*"Mirror".*Apply')
    skin.modifiers.remove(skin.modifiers[0])
    skin.modifiers.new("Smoother", "SUBSURF")
    skin.modifiers.move(1, 0)
    assert np.abs(baked_offsets(rig, [40])).max() > 0.005
    bpy.ops.personae.clear_muscle_bake()

    rig.personae.muscles.version = 2
    refused("newer")
    rig.personae.muscles.version = 1
    origin = rig.personae.muscles.muscles[0].bellies[0].line[0]
    origin.bone = "deleted"
    refused('"Flexor".*"deleted", which is gone')
    origin.bone = LIMB[0]

    bpy.data.libraries.write(str(tmp_path / "library.blend"), {tube(rig, "Coat", 0.06).data})
    with bpy.data.libraries.load(str(tmp_path / "library.blend"), link=True) as (_, wanted):
        wanted.meshes = ["Coat"]
    bpy.data.objects["Coat"].data = wanted.meshes[0]
    refused('"Coat" is linked.*Make Local')
    bpy.data.objects.remove(bpy.data.objects["Coat"])
    skin.vertex_groups.clear()
    refused('"Skin" has no weights.*Automatic Weights')


def test_the_rig_is_read_with_what_moves_it_and_without_the_rest_of_the_scene(scene):
    rig, skin = flexing_limb()
    carrier = mark("Carrier", 0)
    for frame in (1, 40):
        carrier.location.z = frame
        carrier.keyframe_insert("location", frame=frame)
    rig.constraints.new("COPY_LOCATION").target = carrier
    evaluated = set()

    def note(_scene, depsgraph):
        if depsgraph.scene.frame_current > 1:
            evaluated.update(depsgraph.objects.keys())

    bpy.app.handlers.frame_change_post.append(note)
    animation = finish(read_animation(scene, rig, read_bones(rig)))
    bpy.app.handlers.frame_change_post.remove(note)
    assert rig.name in evaluated and skin.name not in evaluated
    assert list(bpy.data.scenes) == [scene] and scene.frame_current == 1
    for frame in (20, 40):
        scene.frame_set(frame)
        assert np.allclose(animation.moves[frame - 1], Moves(rig, read_bones(rig)).now(), atol=1e-5)
