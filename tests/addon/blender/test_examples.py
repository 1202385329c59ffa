import bpy
import pytest
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector
from support.framing import size_in_picture, sizes

from personae.addon.blender import batch
from personae.addon.blender.cast import cast
from personae.addon.blender.examples import EXAMPLES, build_example
from personae.addon.blender.read.stage import read_stage
from personae.addon.errors import Refusal
from personae.addon.progress import finish
from personae.addon.stage.director import Director
from personae.addon.world.steering import TICK

WIDE_OPENINGS = {"city": 0.05, "station": 0.15, "sheepdog": 0.08, "tag": 0.25}  # to show the lie of the land
LARGE = ("city", "plaza", "station")  # slow to build, so only one copy is made


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_copy_is_a_new_scene_and_leaves_the_users_alone(scene, name):
    scene.unit_settings.scale_length = 0.01
    bpy.ops.mesh.primitive_cube_add(enter_editmode=True)
    bpy.ops.mesh.subdivide()
    copies = []
    for _ in range(1 if name in LARGE else 2):
        assert bpy.ops.personae.add_example(name=name) == {"FINISHED"}
        copies.append(bpy.context.scene)
        assert bpy.context.active_object in cast(bpy.context.scene)
    example = copies[-1]
    for marker in example.timeline_markers:
        if marker.camera and marker.camera.parent and not marker.camera.constraints:
            example.frame_set(marker.frame)  # a dolly that keeps its distance has its subject, baked or not
            assert max(map(size_in_picture, cast(example))) > 0.35, marker.name
    example.frame_set(1)
    assert max(map(size_in_picture, cast(example))) > WIDE_OPENINGS.get(name, 0.35)
    assert [len(obj.data.polygons) for obj in scene.objects] == [24]
    assert len({scene, *copies}) == 1 + len(copies)
    assert all(len(obj.users_scene) == 1 for copy in copies for obj in copy.objects)
    for copy in copies:
        targets = {getattr(node, "target", None) for rig in cast(copy) for node in rig.personae.tree.nodes} - {None}
        assert targets <= set(copy.objects)
        assert targets or name == "station"  # whose travellers go to places by name
    assert not any(obj.personae.bake.action for obj in bpy.data.objects)


def test_baked_walk_visits_its_marks_in_full_view_and_ends_facing_the_camera(scene):
    example = build_example(bpy.context, "walk")
    rig = bpy.context.active_object
    assert bpy.ops.personae.bake() == {"FINISHED"}
    path = []
    for frame in range(example.frame_start, example.frame_end + 1, 2):
        example.frame_set(frame)
        path.append((rig.matrix_world @ rig.pose.bones["hips"].head).xy)
        seen = [world_to_camera_view(example, example.camera, rig.matrix_world @ bone.tail) for bone in rig.pose.bones]
        assert all(0.2 < point.x < 0.8 and 0.03 < point.y < 0.97 for point in seen), frame
        assert max(point.y for point in seen) - min(point.y for point in seen) > 0.55, frame
    assert min((at - example.objects["Walk Here"].location.xy).length for at in path) < 0.3
    assert (path[-1] - example.objects["Run Here"].location.xy).length < 0.1
    front = (rig.matrix_world @ rig.pose.bones["hips"].matrix).to_3x3() @ Vector((0, 0, 1))
    assert front.xy.angle(example.camera.matrix_world.translation.xy - path[-1]) < 0.2


def directed(name):
    director = Director(finish(read_stage(build_example(bpy.context, name))).stage)
    finish(director.run())
    return director


def test_the_visitor_stays_large_on_both_sides_of_the_door(scene):
    assert sizes(director=directed("door")).min() > 0.6


def test_gus_trudges_in_and_strides_off_with_the_present_in_full_view(scene):
    director = directed("plaza")
    speeds = director.states[:, 3, director.world.rows["Gus"]]
    assert director.props.get("Present").holder.role.name == "Gus"
    assert speeds[round(9 / TICK):].max() > 1.4 * speeds[:round(2 / TICK)].max()
    assert sizes("Joy", "Gus", director=director, until=10).min() > 0.45


def test_the_saved_example_opens_through_its_camera_in_daylight(scene):
    example = batch.example("walk")
    space = next(area.spaces.active for area in bpy.data.screens["Layout"].areas if area.type == "VIEW_3D")
    assert space.region_3d.view_perspective == "CAMERA" and space.shading.background_type == "WORLD"
    assert space.shading.show_shadows and space.shading.studio_light == example.display.shading.studio_light


def test_unknown_example_is_refused(scene):
    with pytest.raises(Refusal, match=r'"moonwalk".*walk'):
        build_example(bpy.context, "moonwalk")
    assert list(bpy.data.scenes) == [scene]
