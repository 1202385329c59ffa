"""Meshes as animators really have them."""

import bpy
import numpy as np
import pytest
from support.muscles import LIMB, baked_offsets, flexing_limb, limb, skins

from personae.addon.blender.export import export
from personae.addon.blender.geometry import coordinates
from personae.addon.blender.shapes.points import build_of


def test_a_body_that_is_built_by_shape_keys_flexes_as_if_they_were_applied(scene):
    rig, skin = flexing_limb()
    wanted = baked_offsets(rig, [7, 40])
    bpy.ops.personae.clear_muscle_bake()
    built = coordinates(skin.data.vertices)
    small = built * (1, 0.5, 0.5)
    skin.data.vertices.foreach_set("co", small.ravel())
    skin.shape_key_add(name="Basis")
    tall = skin.shape_key_add(name="Tall")
    tall.points.foreach_set("co", (2 * built - small).ravel())
    tall.value = 0.5
    assert baked_offsets(rig, [7, 40]) == pytest.approx(wanted, abs=1e-4)
    scene.frame_set(40)  # our own keys are up, and are no part of the build
    assert np.abs(baked_offsets(rig, [7, 40])).max() < 1e-6


def test_the_build_is_blenders_mix_less_what_is_animated(scene):
    rig, skin = limb()
    skin.shape_key_add(name="Basis")
    blocks = [skin.shape_key_add(name=name, from_mix=False) for name in ("Masked", "Relative", "Muted", "Keyed")]
    for number, block in enumerate(blocks):
        block.points.foreach_set("co", coordinates(block.points).ravel() * (1.1 + number / 10))
        block.value = 0.7
    blocks[0].vertex_group, blocks[1].relative_key, blocks[2].mute = LIMB[1], blocks[0], True
    for frame, blocks[3].value in ((1, 0), (2, 1)):
        blocks[3].keyframe_insert("value", frame=frame)
    assert skins(rig, [1, 2])[0] == pytest.approx(build_of(skin, set()), abs=1e-6)


@pytest.mark.parametrize("driven", [False, True])
def test_a_renamed_key_is_still_ours(scene, driven):
    rig, skin = flexing_limb()
    rig.personae.muscles.use_drivers = driven
    bpy.ops.personae.bake_muscles()
    scene.frame_set(40)
    key = skin.data.shape_keys
    key.key_blocks["Flexor"].name = "SK_flex"
    assert np.abs(baked_offsets(rig, [1, 40])).max() < 1e-6
    assert "Flexor" not in key.key_blocks and len(key.animation_data.drivers) == driven
    key.key_blocks["SK_flex"].name = "SK_other"
    bpy.ops.personae.clear_muscle_bake()
    assert skin.data.shape_keys is None


def test_it_says_why_nothing_shows_and_what_an_export_leaves_out(scene, tmp_path):
    rig, skin = limb()
    scene.frame_end, skin.show_only_shape_key = 3, True
    bpy.ops.personae.add_muscle(origin=LIMB[0], insertion=LIMB[1])
    bpy.ops.personae.bake_muscles()
    _, pinned, still = rig.personae.muscles.summary.splitlines()
    assert "Turn off the pin" in pinned and "does not move from frame 1 to 3" in still

    skin.modifiers.new("Fewer", "DECIMATE")
    (note,) = export(bpy.context, [rig], tmp_path / "limb.glb")
    assert '"Skin"' in note and '"Fewer"' in note
    skin.modifiers.move(1, 0)
    with pytest.raises(RuntimeError, match=r'"Fewer".*X beside Bake Muscles.*Apply'):
        bpy.ops.personae.bake_muscles()
