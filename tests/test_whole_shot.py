"""The tutorial's shot, by its operators: three downloaded rigs in an imported street, and three changes of mind."""

import bpy
import numpy as np
from support import rigs, scenes
from support.shared import shared

from personae.addon.blender import compat

ops = bpy.ops.personae
STREET = """<osm version="0.6"><bounds minlat="47.9996" minlon="10.9994" maxlat="48.0004" maxlon="11.0006"/>
<node id="1" lat="48" lon="10.9994"/><node id="2" lat="48" lon="11.0006"/>
<way id="1"><nd ref="1"/><nd ref="2"/><tag k="highway" v="pedestrian"/><tag k="width" v="12"/></way></osm>"""
FRAMES = 260


def character(filename, name, at, preset):
    rig = rigs.import_rig(filename)
    rig.name, rig.location.xy = name, at
    rigs.activate(rig)
    ops.make_character()
    ops.set_personality(preset=preset)
    return rig


def build(street):
    ops.import_map(filepath=str(street))
    ada = character("makehuman_default.glb", "Ada", (-3, 0), "cheerful")
    ben = character("rocketbox_male_bip01.fbx", "Ben", (2.5, 0), "shy")
    cy = character("quaternius_male_ue_names.glb", "Cy", (0.5, 3.5), "confident")
    ops.import_capture(filepath=str(shared("data/bvh/cmu_12_01_walk.bvh")))
    ops.take_as_step()
    parcel, mark = scenes.block("Parcel", (-2.8, -0.45, 1.0), (0.1, 0.1, 0.14)), scenes.mark("Mark", 1, -0.5)
    scenes.add_step(ada, "pick_up", parcel)
    scenes.add_step(ada, "give", ben)
    scenes.add_step(ben, "walk", mark)
    rigs.activate(ada)
    ops.add_muscles()
    ada.personae.muscles.with_bake = True
    ops.add_crowd(count=6)
    return ada, ben, cy, parcel, mark


def lift_a_hand(rig, bone):
    """On a layer above the bake, which is pushed down first."""
    animation = rig.animation_data
    track = animation.nla_tracks.new()
    compat.assign(track.strips.new("Bake", 1, animation.action), animation.action)
    animation.action, animation.action_blend_type = None, "COMBINE"
    bone.rotation_quaternion = 0.966, 0.259, 0, 0  # 30°
    compat.assign(animation, compat.new_action("Hand Fix", rig.name))
    for index, value in enumerate(bone.rotation_quaternion):
        curves = compat.curve_holder(animation.action).fcurves
        curves.new(bone.path_from_id("rotation_quaternion"), index=index).keyframe_points.insert(1, value)
    return track


def test_a_whole_shot_survives_three_changes_of_mind(scene, tmp_path):
    (tmp_path / "street.osm").write_text(STREET)
    ada, ben, cy, parcel, mark = build(tmp_path / "street.osm")

    def baked_and_handed_over():
        scenes.bake(FRAMES)
        hands = scenes.joints(ben, ("hand.L", "hand.R"), [FRAMES])[0]
        assert np.linalg.norm(hands - parcel.matrix_world.translation, axis=1).min() < 0.25
        return scenes.hips(ben, [FRAMES])[0], scenes.joints(ada, ["head"], [3])[0, 0]

    stood, head = baked_and_handed_over()
    assert np.linalg.norm(np.diff(scenes.hips(cy, (1, 100)), axis=0)) > 1.5
    assert any(abs(key.value) > 0.05 for skin in ada.children_recursive if skin.type == "MESH" and skin.data.shape_keys
               for key in skin.data.shape_keys.key_blocks[1:])

    mark.location.y -= 1
    rigs.activate(ada)
    ops.set_personality(preset="gloomy")
    hand = cy.pose.bones["hand_r"]
    scene.frame_set(50)
    before = hand.rotation_quaternion.copy()
    track = lift_a_hand(cy, hand)
    moved, lowered = baked_and_handed_over()
    assert moved[1] < stood[1] - 0.5
    assert lowered[2] < head[2] - 0.01
    scene.frame_set(50)
    assert (track.strips[0].action, cy.animation_data.action.name) == (cy.personae.bake.action, "Hand Fix")
    assert np.degrees(before.rotation_difference(hand.rotation_quaternion).angle) > 20
