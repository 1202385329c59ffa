"""What version 0.1 stored still opens whole, and its names still exist. Blender 4.2 saved the files in `stored`."""

from pathlib import Path

import bpy
import numpy as np
import pytest
from support import rigs, scenes

from personae.addon.blender.motions import motions
from personae.addon.blender.nodes import KINDS
from personae.addon.blender.rigs.rigs import joint_bones

STORED = Path(__file__).parent / "stored"
FRAMES = 30, 96
HIPS = np.array([[0.1636, -0.7276, 0.9027], [0.16, -1.3155, 0.9251]])  # as version 0.1 evaluated them


@pytest.fixture
def ann(scene):
    """She walks with a nod of her own making, and picks up a cup."""
    bpy.ops.wm.open_mainfile(filepath=str(STORED / "shot-1.blend"))
    return bpy.data.objects["Ann"]


def cup_height():
    bpy.context.scene.frame_set(96)
    return bpy.data.objects["Cup"].matrix_world.translation.z


def test_a_stored_shot_plays_and_bakes_again(ann):
    assert np.abs(scenes.hips(ann, FRAMES) - HIPS).max() < 1e-3
    assert scenes.bake() == ""
    assert np.abs(scenes.hips(ann, FRAMES) - HIPS).max() < 0.03
    assert cup_height() > 1.04
    assert sorted(bpy.data.actions.keys()) == ["Ann Bake", "Cup Bake"]


def test_a_stored_bake_is_resumed_and_cleared(ann):
    assert scenes.bake(from_frame=40) == ""
    assert np.abs(scenes.hips(ann, FRAMES[:1]) - HIPS[0]).max() < 1e-3
    assert cup_height() > 1.04
    bpy.ops.personae.clear_bake()
    assert (cup_height(), len(bpy.data.actions)) == (1, 0)


def test_a_stored_motion_and_mapping_load(scene):
    rig = bpy.context.view_layer.objects.active = rigs.build_rig("mixamo")
    bpy.ops.personae.make_character()
    recognised, rig.personae.rig.bones.head = joint_bones(rig), ""
    bpy.ops.personae.load_mapping(filepath=str(STORED / "mapping-1.json"))
    assert joint_bones(rig) == recognised
    bpy.ops.personae.import_motion(filepath=str(STORED / "motion-1.json"))
    assert "My Nod" in [motion.label for motion in motions.entries().values()]


def test_released_operators_and_properties_exist(scene):
    def owner(kind, name):
        if kind == "ops":
            return getattr(bpy.ops.personae, name).get_rna_type()
        return KINDS[name].bl_rna if kind == "node" else getattr(bpy.types, kind).bl_rna.properties[name].fixed_type

    for line in (STORED / "names-0.1.txt").read_text().splitlines():
        name, *paths = line.split()
        found = owner(*name.split("."))
        for path in paths:
            struct, (*groups, last) = found, path.split(".")
            for group in groups:
                struct = struct.properties[group].fixed_type
            assert last in struct.properties, f"{name}: {path}"
