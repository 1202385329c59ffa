import math

import bpy
import numpy as np
import pytest
from mathutils import Matrix, Vector
from support.scenes import add_step, bake, character, mark

from personae.addon.blender.props.sketch import sketch
from personae.addon.blender.read.stage import read_stage
from personae.addon.progress import finish


def block(centre, size, parent=None):
    bpy.ops.mesh.primitive_cube_add(size=1, location=centre)
    obj = bpy.context.object
    obj.scale, obj.parent = size, parent
    return obj


def choose(*objects):
    bpy.ops.object.select_all(action="DESELECT")
    for obj in objects:
        obj.select_set(True)
    bpy.context.view_layer.objects.active = objects[0]


def as_read(obj):
    if "Ann" not in bpy.data.objects:
        add_step(character(at=(9, 9, 0)), "idle")
    prop = finish(read_stage(bpy.context.scene)).stage.props[obj.name]
    return prop, prop.path[0]


@pytest.mark.parametrize("yaw", [0, 2.2])
def test_a_chair_faces_away_from_its_back(scene, yaw):
    chair = mark("Chair", 1, 2)
    parts = [block((0, 0, 0.42), (0.5, 0.44, 0.06), chair), block((0.24, 0, 0.7), (0.02, 0.44, 0.5), chair)]
    chair.rotation_euler.z = yaw
    choose(chair, *parts)
    bpy.ops.personae.mark_prop(kind="SEAT")
    assert not any(part.personae.prop.is_marked for part in parts)
    prop, at = as_read(chair)
    assert at.point(prop.seat.surface) == pytest.approx((1, 2, 0.45), abs=0.025)
    assert at.direction(prop.seat.front) == pytest.approx((-math.cos(yaw), -math.sin(yaw), 0), abs=1e-5)
    assert (prop.seat.depth, prop.seat.width, prop.seat.has_back) == pytest.approx((0.24, 0.22, True), abs=0.02)
    assert np.linalg.norm(sketch(chair, 1)[1] - at.point(prop.seat.surface + 0.4 * prop.seat.front)) < 0.01


@pytest.mark.parametrize("mirror", [1, -1])
def test_a_door_hangs_at_its_origin_and_can_be_adjusted(scene, mirror):
    door = block((2, 0, 0), (0.9 * mirror, 0.04, 2))
    door.data.transform(Matrix.Translation((0.5, 0, 0.5)))
    bpy.ops.personae.mark_prop(kind="DOOR")
    prop, at = as_read(door)
    assert at.point(prop.door.hinge)[:2] == pytest.approx((2, 0), abs=1e-5)
    assert at.point(prop.door.handle) == pytest.approx((2 + 0.83 * mirror, 0, 1), abs=1e-5)
    opened = (at @ prop.door.turned(math.pi / 2)).point(prop.door.handle)
    assert opened == pytest.approx((2, 0.83 * mirror, 1), abs=1e-5)
    assert at.direction(prop.door.normal) == pytest.approx((0, mirror, 0), abs=1e-5)

    choose(door)
    bpy.ops.personae.flip_hinge()
    scene.cursor.location = 2 + 0.1 * mirror, 0.08, 1.2
    bpy.ops.personae.prop_point_to_cursor(point="handle")
    prop, at = as_read(door)
    assert at.point(prop.door.hinge)[0] == pytest.approx(2 + 0.9 * mirror, abs=1e-5)
    assert (*at.point(prop.door.handle), prop.door.stand_off) == pytest.approx(
        (2 + 0.1 * mirror, 0, 1.2, 0.08), abs=1e-5
    )


def test_a_door_with_a_knob_hangs_across_from_it(scene):
    door = mark("Door", 0, 0)
    block((0, 0, 1), (0.04, 0.9, 2), door)
    block((0, -0.36, 0.95), (0.16, 0.05, 0.05), door)
    choose(door)
    bpy.ops.personae.mark_prop(kind="DOOR")
    assert (door.matrix_world @ Vector(door.personae.prop.hinge))[:2] == pytest.approx((0, 0.45), abs=1e-5)
    assert door.personae.prop.handle[1:] == pytest.approx((-0.36, 0.95), abs=1e-5)


def test_what_cannot_be_marked_is_refused_and_nothing_changes(scene):
    cube, empty = block((0, 0, 0), (1, 1, 1)), mark("Nothing", 1, 1)
    choose(cube, empty)
    with pytest.raises(RuntimeError, match='"Nothing" has no faces'):
        bpy.ops.personae.mark_prop(kind="PORTABLE")
    assert not cube.personae.prop.is_marked
    rig = character()
    choose(rig.children[0])
    assert not bpy.ops.personae.mark_prop.poll()

    add_step(rig, "idle")
    cube.personae.prop.version = 2
    with pytest.raises(RuntimeError, match="marked as a prop by a newer Personae"):
        bake(2)
    choose(cube)
    bpy.ops.personae.unmark_prop()
    assert bake(2) == ""
