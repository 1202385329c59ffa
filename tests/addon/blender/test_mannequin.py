from collections import Counter
from math import radians

import bpy
import numpy as np
import pytest
from mathutils import Matrix, Vector
from mathutils.bvhtree import BVHTree
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from personae.addon.blender import compat
from personae.addon.blender.rigs.fitting import joint_bones, read_fit
from personae.addon.body.skeleton import FINGERS, JOINTS

CORNERS = [(0.8, 0.0), (0.8, 1.0), (2.2, 0.0), (2.2, 1.0), (1.75, 0.5)]
SIZES = CORNERS + np.random.default_rng(7).uniform((0.8, 0), (2.2, 1), (4, 2)).round(3).tolist()


def add(**settings):
    assert bpy.ops.personae.add_character(**settings) == {"FINISHED"}
    return bpy.context.active_object


def skin_points(rig):
    skin = rig.children[0].evaluated_get(bpy.context.evaluated_depsgraph_get())
    points = np.empty((len(skin.data.vertices), 3), np.float32)
    skin.data.vertices.foreach_get("co", points.ravel())
    return points.astype(float) + skin.matrix_world.translation


def quads_of(rig):
    return np.array([face.vertices[:] for face in rig.children[0].data.polygons])


def weights_of(rig):
    """(points, joints)"""
    skin = rig.children[0]
    assert skin.vertex_groups.keys() == [joint.name for joint in JOINTS]
    weights = np.zeros((len(skin.data.vertices), len(JOINTS)))
    for vertex in skin.data.vertices:
        for group in vertex.groups:
            weights[vertex.index, group.group] = group.weight
    return weights


def held_by(weights, *prefixes):
    return weights[:, [joint.name.startswith(prefixes) for joint in JOINTS]].sum(axis=1)


def volumes(points, quads):
    """Each quad's share of the enclosed volume, positive for a surface that faces outward."""
    corners = points[quads]
    area = np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1]) / 2
    return (corners.mean(axis=1) * area).sum(axis=1) / 3


def shell_of_each(quads):
    links = coo_matrix((np.ones(quads.size), (quads.ravel(), np.roll(quads, 1, axis=1).ravel())))
    return connected_components(links, directed=False)[1][quads[:, 0]]


def body_litres(rig):
    """Of the largest closed shape, which is all of the body below the head."""
    quads = quads_of(rig)
    return 1000 * np.bincount(shell_of_each(quads), volumes(skin_points(rig), quads)).max()


def joint(rig, name):
    bpy.context.view_layer.update()
    return rig.matrix_world @ rig.pose.bones[name].head


def flex(rig, name, degrees):
    rig.pose.bones[name].matrix_basis = Matrix.Rotation(radians(degrees), 4, "X")


def hang(rig, name):
    bpy.context.view_layer.update()
    bone = rig.pose.bones[name]
    turn = bone.vector.rotation_difference(Vector((0, 0, -1))).to_matrix()
    bone.matrix = Matrix.LocRotScale(bone.head, turn @ bone.matrix.to_3x3(), None)


@pytest.mark.parametrize(("height", "build"), SIZES)
def test_skin_is_sound_at_any_size(scene, height, build):
    rig = add(height=height, build=build)
    points, quads, weights = skin_points(rig), quads_of(rig), weights_of(rig)
    assert (points[:, 2].min(), points[:, 2].max()) == pytest.approx((0, height), abs=1e-5)
    on_floor = points[points[:, 2] < 1e-5]
    assert np.ptp(on_floor[:, 1]) == pytest.approx(0.152 * height, rel=0.03)  # a foot's usual share of stature

    gap, twin = KDTree(points).query(points * (-1, 1, 1))
    left, right = ([j.name.endswith(side) for j in JOINTS] for side in (".L", ".R"))
    assert gap.max() < 1e-5
    assert np.abs(weights[:, left] - weights[twin][:, right]).max() < 1e-5
    assert weights.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert np.count_nonzero(weights, axis=1).max() <= 4
    assert weights.max(axis=0).min() > 0.5

    edges = Counter(zip(quads.ravel().tolist(), np.roll(quads, 1, axis=1).ravel().tolist(), strict=True))
    assert all(count == 1 and edges[end, start] == 1 for (start, end), count in edges.items())
    assert np.bincount(shell_of_each(quads), volumes(points, quads)).min() > 0


@pytest.mark.parametrize(("height", "build"), CORNERS)
def test_body_does_not_cut_itself_and_hanging_arms_clear_it(scene, height, build):
    rig = add(height=height, build=build)
    quads, weights = quads_of(rig), weights_of(rig)
    shells = shell_of_each(quads)
    body = quads[shells == np.bincount(shells).argmax()]
    whole = BVHTree.FromPolygons(skin_points(rig).tolist(), body.tolist())
    assert not [(a, b) for a, b in whole.overlap(whole) if not set(body[a]) & set(body[b])]

    for name in ("upper_arm.L", "forearm.L"):
        hang(rig, name)
    points = skin_points(rig)
    arm = held_by(weights, "upper_arm", "forearm", "hand", *FINGERS)
    trunk = BVHTree.FromPolygons(points.tolist(), body[arm[body].max(axis=1) < 0.5].tolist())
    armpit = joint(rig, "upper_arm.L").lerp(joint(rig, "forearm.L"), 0.45).z
    depths = [0.0]
    for point in points[(arm > 0.99) & (points[:, 0] > 0) & (points[:, 2] < armpit)]:
        nearest, normal, _, _ = trunk.find_nearest(point)
        depths.append((nearest - Vector(point)).dot(normal))
    assert len(depths) > 500
    assert max(depths) < 0.002 * height


def test_adult_measures(scene):
    rig = add()
    hip, knee, ankle, ball = (joint(rig, f"{name}.L") for name in ("thigh", "shin", "foot", "toe"))
    assert (hip - ankle).length == pytest.approx(0.85, abs=0.01)
    assert (hip - joint(rig, "thigh.R")).x == pytest.approx(0.18, abs=0.005)
    assert (ankle.z, ball.z, ankle.y - ball.y) == pytest.approx((0.08, 0.02, 0.135), abs=0.003)
    assert knee.y < min(hip.y, ankle.y) - 0.01
    assert read_fit(rig).body.heel_length == pytest.approx(0.06, abs=0.01)


def test_child_has_a_bigger_head_and_shorter_legs(scene):
    for height, heads_tall, hip_share in ((1.0, (5, 6), (0.45, 0.49)), (1.75, (7, 8), (0.52, 0.54))):
        rig = add(height=height)
        chin = skin_points(rig)[weights_of(rig)[:, [j.name for j in JOINTS].index("head")] > 0.99, 2].min()
        assert heads_tall[0] < height / (height - chin) < heads_tall[1]
        assert hip_share[0] < joint(rig, "thigh.L").z / height < hip_share[1]


@pytest.mark.parametrize(("build", "least", "most"), [(0, 16, 19.5), (0.5, 19.5, 25), (1, 30, 40)])
def test_build_runs_from_underweight_to_obese(scene, build, least, most):
    kilograms = body_litres(add(build=build)) * 1.05 + 4  # the density of a lean body, and its head
    assert least < kilograms / 1.75**2 < most


def test_running_pose_keeps_the_bulk(scene):
    rig = add()
    before = body_litres(rig)
    for side in "LR":
        for name, degrees in (("thigh", 60), ("shin", 110), ("toe", 50), ("forearm", 106)):
            flex(rig, f"{name}.{side}", degrees)
    assert 0.92 * before < body_litres(rig) < before


@pytest.mark.parametrize("side", "LR")
def test_turning_about_x_flexes(scene, side):
    rig = add()
    inward = (-1 if side == "L" else 1, 0, 0)
    for name, way in (("thigh", (0, -1, 0)), ("shin", (0, 1, 0)), ("toe", (0, 0, 1)), ("forearm", (0, -1, 0)),
                      ("index2", inward)):
        bone = rig.pose.bones[f"{name}.{side}"]
        flex(rig, bone.name, 20)
        bpy.context.view_layer.update()
        assert (bone.tail - bone.bone.tail_local).normalized().dot(way) > 0.5, name
        flex(rig, bone.name, 0)


def test_is_a_character_at_the_cursor_looking_along_minus_y(scene):
    scene.cursor.location = (3, -2, 1)
    rig = add(name='Zoë "Z"', kind="human", color=(1, 0, 0))
    assert (rig.name, rig.location[:], bpy.context.selected_objects) == ('Zoë "Z"', (3, -2, 1), [rig])
    assert {(bone.name, bone.parent and bone.parent.name) for bone in rig.data.bones} == {
        (each.name, each.parent) for each in JOINTS}
    assert rig.personae.is_character
    assert joint_bones(rig) == {each.name: each.name for each in JOINTS}

    mesh = rig.children[0].data
    tree = BVHTree.FromPolygons(skin_points(rig).tolist(), quads_of(rig).tolist())
    seen = [mesh.materials[mesh.polygons[tree.ray_cast((3 + x, -9, 1 + z), (0, 1, 0))[2]].material_index]
            for x, z in ((0.031, 1.622), (-0.031, 1.622), (0, 1.25))]
    assert [material.name.split()[-1] for material in seen] == ["Pupil", "Pupil", "Shirt"]
    assert seen[2].diffuse_color[:] == (1, 0, 0, 1)


@pytest.mark.parametrize("scale", [0.01, 2.0])
def test_height_is_metres_at_any_unit_scale(scene, scale):
    scene.unit_settings.scale_length = scale
    rig = add(height=1.6)
    assert skin_points(rig)[:, 2].max() * scale == pytest.approx(1.6, rel=1e-5)
    assert rig.scale[:] == (1, 1, 1)


@pytest.mark.parametrize(("part", "mode"), [("rig", "EDIT"), ("rig", "POSE"), ("skin", "EDIT"), ("skin", "SCULPT")])
def test_adds_from_other_modes(scene, part, mode):
    first = add(name="First")
    bpy.context.view_layer.objects.active = first if part == "rig" else first.children[0]
    bpy.ops.object.mode_set(mode=mode)
    second = add(name="Second")
    assert (second.name, len(first.data.bones), len(second.data.bones)) == ("Second", len(JOINTS), len(JOINTS))
    assert {obj.mode for obj in scene.objects} == {"OBJECT"}


@pytest.mark.parametrize("hide", [
    lambda layer: setattr(layer, "hide_viewport", True), lambda layer: setattr(layer.collection, "hide_viewport", True),
    lambda layer: setattr(layer.collection, "hide_select", True)])
def test_adds_when_the_active_collection_is_out_of_reach(scene, hide):
    scene.collection.children.link(bpy.data.collections.new("Props"))
    layer = bpy.context.view_layer.active_layer_collection = bpy.context.view_layer.layer_collection.children[0]
    hide(layer)
    rig = add()
    assert rig.visible_get() and rig.select_get() and rig.personae.is_character


def test_mannequins_share_the_materials_of_eyes_and_soles_and_no_others(scene):
    ann, ben = (set(add(name=name).children[0].data.materials) for name in ("Ann", "Ben"))
    assert {material.name for material in ann & ben} == {"Mannequin White", "Mannequin Iris", "Mannequin Pupil"}
    assert len(ann) == len(ben) == 8


@pytest.mark.parametrize("height", [1.0, 1.75])
def test_a_walkers_knee_turns_about_its_x_axis_alone(scene, height):
    rig = add(height=height)
    scene.frame_end = 24
    bpy.ops.personae.add_step(motion="walk")
    bpy.ops.personae.bake()
    for side in "LR":
        curves = [curve for curve in compat.curves(rig.animation_data.action) if f'"shin.{side}"' in curve.data_path]
        assert [len(curve.keyframe_points) > 1 for curve in curves] == [True, True, False, False]
