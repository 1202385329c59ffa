import bpy
import pytest
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector

from personae.addon.blender.cast import cast
from personae.addon.blender.examples import EXAMPLES, build_example
from personae.addon.errors import Refusal

LARGE = ("city", "station")  # slow to build, so only one copy is made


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


def test_unknown_example_is_refused(scene):
    with pytest.raises(Refusal, match=r'"moonwalk".*walk'):
        build_example(bpy.context, "moonwalk")
    assert list(bpy.data.scenes) == [scene]
