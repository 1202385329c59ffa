"""The ready sets on whole bodies."""

import csv

import bpy
import numpy as np
import pytest
from mathutils.bvhtree import BVHTree
from support.muscles import act, baked_offsets, belly_of, drop, ease, simulated_offsets, simulation_of, skins
from support.rigs import build_rig, import_rig
from support.scenes import add_step, bake, character, each_frame, joints
from support.shared import shared

from personae.addon.blender.muscles import store
from personae.addon.blender.muscles.bake import Setup
from personae.addon.blender.muscles.view import anatomy_of
from personae.addon.blender.rigs.fitting import source_fit
from personae.addon.blender.shapes.points import basis_of
from personae.addon.muscle.bellies import along, line_lengths, volume
from personae.addon.muscle.simulation import simulate
from personae.addon.muscle.tissue import Tissue
from personae.addon.muscle.view import CONTRACTED

# Our muscle, and the joint that is bent; OpenSim's muscle, its coordinate, and the sign of that.
COMPARED = [("Biceps Brachii.L", "forearm_L", "BIClong", "r_elbow_flex", 1),
            ("Triceps Brachii.L", "forearm_L", "TRIlong", "r_elbow_flex", 1),
            ("Rectus Femoris.L", "shin_L", "rect_fem_r", "knee_angle_r", -1),
            ("Rectus Femoris.R", "thigh_R", "rect_fem_r", "hip_flexion_r", 1),
            ("Gastrocnemius.L", "shin_L", "med_gas_r", "knee_angle_r", -1),
            ("Gastrocnemius.R", "foot_R", "med_gas_r", "ankle_angle_r", 1)]


def test_lengths_agree_with_opensim(scene):
    rows = list(csv.DictReader(shared("data/muscle/length_and_moment_arm.csv").read_text().splitlines()))
    curves = [np.array(sorted((sign * float(row["angle_deg"]), float(row["muscle_tendon_length_mm"])) for row in rows
                              if (row["muscle"], row["coordinate"]) == (muscle, coordinate)))
              for _, _, muscle, coordinate, sign in COMPARED]
    angles = [np.linspace(curve[0, 0], curve[-1, 0], 12) for curve in curves]
    rig = character()
    bpy.ops.personae.add_muscles()
    act(rig, 12, **{each[1]: degrees for each, degrees in zip(COMPARED, angles, strict=True)})
    setup, animation = simulation_of(rig)
    lengths = 1000 * line_lengths(setup.bellies.pose(animation.moves).lines)
    for (name, *_), curve, degrees in zip(COMPARED, curves, angles, strict=True):
        ours, theirs = lengths[:, belly_of(setup, name)], np.interp(degrees, *curve.T)
        miss = np.abs(ours - ours[0] - theirs + theirs[0]).max() / np.ptp(theirs)
        assert miss < 0.25, name


def test_every_belly_keeps_its_volume_and_the_view_shows_contraction(scene):
    rig = character()
    bpy.ops.personae.add_muscles()
    sweep = np.linspace(0, 1, 16)
    act(rig, 16, forearm_L=150 * sweep, upper_arm_R=240 * sweep - 60, thigh_L=155 * sweep - 30, shin_R=145 * sweep,
        foot_L=85 * sweep - 50, spine=65 * sweep - 20, hand_R=150 * sweep - 70, neck=70 * sweep - 35)
    setup, animation = simulation_of(rig)
    (block,) = simulate(setup.bellies, animation, Tissue(), setup.metre)
    assert volume(block.centres, block.rings) / setup.bellies.volumes == pytest.approx(1, abs=0.05)
    scene.frame_set(16)
    points, _, colors, triangles = anatomy_of(rig)
    biceps = block.rings[-1, belly_of(setup, "Biceps Brachii.L"), 2, 0]
    assert colors[np.linalg.norm(points - biceps, axis=1).argmin()] == pytest.approx(CONTRACTED, abs=0.15)
    assert np.isfinite(points).all() and triangles.max() == len(points) - 1


def test_makehuman_curls_and_lands(scene):
    rig = import_rig("makehuman_default.glb")
    skin = rig.children[0]
    bpy.ops.personae.add_muscles()
    setup = Setup(scene, rig)
    bellies, layer = setup.bellies, setup.layers[0]
    tree = BVHTree.FromPolygons(layer.points.tolist(), [face.vertices[:] for face in skin.data.polygons])
    lengths = np.array([belly.length for belly in bellies.each])
    points = np.vstack([along(bellies.lines, np.outer(lengths, np.linspace(0, 1, 12))).reshape(-1, 3),
                        (bellies.centres[:, 1:-1, None] + bellies.radii[..., None] * bellies.rays).reshape(-1, 3)])
    outside = [(point - hit[0]) @ hit[1] for point in points if (hit := tree.find_nearest(point))]
    assert max(outside) < 0.001

    act(rig, 12, forearm_L=ease(12, 0, 6, 120))
    swelling = np.linalg.norm(baked_offsets(rig, [12])[0], axis=1)
    posed = skins(rig, [12])[0]
    shoulder, elbow = joints(rig, ("upper_arm.L", "forearm.L"), [12])[0]
    front = (np.linalg.norm(posed - (shoulder + elbow) / 2, axis=1) < 0.07) & (posed[:, 1] < shoulder[1] - 0.02)
    assert 0.008 < swelling[front].max() < 0.025

    bpy.ops.personae.clear_bake()
    add_step(rig, "jump")
    bake(70)
    jiggle, whole = simulated_offsets(rig)
    bpy.ops.personae.bake_muscles()
    blocks = [block for block in skin.data.shape_keys.key_blocks if block.name != "Basis"]
    shapes = np.empty((len(blocks), len(layer.points), 3), np.float32)
    for block, shape in zip(blocks, shapes, strict=True):
        block.points.foreach_get("co", shape.ravel())
    values = [[block.value for block in blocks] for _ in each_frame()]
    moved = np.abs(whole).max(axis=(0, 2)) > 0.001
    error = np.tensordot(values, (shapes - basis_of(skin))[:, moved] @ layer.matrix[:3, :3].T, 1) - whole[:, moved]
    assert len(blocks) <= 100 and np.sqrt((error**2).sum(axis=2).mean()) < 0.001
    heights = layer.points @ np.array(rig.matrix_world)[2, :3]
    for low, high in ((0.5, 0.75), (0.2, 0.4)):  # thighs and calves
        rises = jiggle[:, (low < heights) & (heights < high), 2]
        rises = rises[:, np.abs(rises).max(axis=0).argmax()]
        assert rises.min() < -0.002 and rises.max() > 0.001 and np.abs(rises[-6:]).max() < 0.0003

    bpy.ops.personae.clear_bake()
    scene.frame_end = 3
    assert np.abs(baked_offsets(rig, [1, 3])).max() < 1e-6


@pytest.mark.parametrize("name", [
    "RobotExpressive.glb", "cryptovoxels.vrm", "kaykit_knight.glb",
    "quadruped_dog.glb", "quaternius_male_ue_names.glb", "rocketbox_male_bip01.fbx"])
def test_other_peoples_rigs_flex_and_jiggle_without_tearing(scene, name):
    rig = import_rig(name, **({"bone_heuristic": "TEMPERANCE"} if name.startswith("Robot") else {}))
    bpy.ops.personae.add_muscles()
    leg = source_fit(rig).body.leg_length
    act(rig, 24, lift=drop(24, 5) * leg, forearm_L=ease(24, 10, 15, 110))
    before = skins(rig, [24])[0]
    offsets = baked_offsets(rig, [4, 7, 24]) / leg
    assert 0.003 < np.abs(offsets[1] - offsets[0]).max() < 0.05
    assert 0.003 < np.abs(offsets[2] - offsets[0]).max() < 0.08
    _, first, twins = np.unique(before, axis=0, return_index=True, return_inverse=True)
    assert np.abs(offsets[2] - offsets[2, first][twins.ravel()]).max() < 1e-4
    assert not any(obj.data.shape_keys for obj in scene.objects if obj.type == "MESH" and "Shield" in obj.name)


def test_a_saved_set_fits_another_rig_and_mirrors(scene, tmp_path):
    first = character()
    bpy.ops.personae.add_muscles(preset="arms")
    settings, before = first.personae.muscles, store.read_muscles(first)
    settings.active = settings.muscles.find("Biceps Brachii.L")
    settings.muscles[settings.active].bulk = 1.5
    bpy.ops.personae.mirror_muscle()
    left, right = (next(each for each in muscles if each.name == "Biceps Brachii.R")
                   for muscles in (store.read_muscles(first), before))
    assert left.bulk == 1.5 and len(settings.muscles) == len(before)
    for ours, theirs in zip(left.bellies[0].line, right.bellies[0].line, strict=True):
        assert ours.bone == theirs.bone and ours.at == pytest.approx(theirs.at, abs=1e-3)
    bpy.ops.personae.save_muscles(filepath=str(tmp_path / "set"))

    second = build_rig("mixamo")
    bpy.ops.personae.load_muscles(filepath=str(tmp_path / "set.json"))
    act(second, 2, forearm_R=[0, 130])
    (biceps,) = (each for each in store.read_muscles(second) if each.name == "Biceps Brachii.R")
    assert biceps.bulk == 1.5 and biceps.bellies[0].line[-1].bone.endswith("RightForeArm")
    with pytest.raises(RuntimeError, match="moves no mesh"):
        bpy.ops.personae.bake_muscles()


def test_the_example_bakes_its_muscles_with_the_bake_and_clears_them_with_it(scene):
    bpy.ops.personae.add_example(name="muscles")
    blocks = bpy.context.object.children[0].data.shape_keys.key_blocks
    before = blocks.keys()
    bake(24)
    assert "Gastrocnemius.L" in blocks and "Jiggle 01" in blocks
    bpy.ops.personae.clear_bake()
    assert blocks.keys() == before
