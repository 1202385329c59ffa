import bpy
import pytest

from personae.addon.blender.cast import cast
from personae.addon.blender.examples import EXAMPLES, build_example
from personae.addon.errors import Refusal


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_copy_is_a_new_scene_and_leaves_the_users_alone(scene, name):
    scene.unit_settings.scale_length = 0.01
    bpy.ops.mesh.primitive_cube_add(enter_editmode=True)
    bpy.ops.mesh.subdivide()
    copies = []
    for _ in range(2):
        assert bpy.ops.personae.add_example(name=name) == {"FINISHED"}
        copies.append(bpy.context.scene)
        assert bpy.context.active_object in cast(bpy.context.scene)
    assert [len(obj.data.polygons) for obj in scene.objects] == [24]
    assert len({scene, *copies}) == 3
    assert not set(copies[0].objects) & set(copies[1].objects)
    for copy in copies:
        targets = {getattr(node, "target", None) for rig in cast(copy) for node in rig.personae.tree.nodes} - {None}
        assert targets and targets <= set(copy.objects)
    assert not bpy.data.actions


def test_unknown_example_is_refused(scene):
    with pytest.raises(Refusal, match=r'"moonwalk".*walk'):
        build_example(bpy.context, "moonwalk")
    assert list(bpy.data.scenes) == [scene]
