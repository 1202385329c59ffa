import bpy
import pytest
from mathutils import Vector
from support import rigs

from personae.addon.blender.rigs.misplaced import import_warning


def test_parts_that_the_importer_misplaced_are_reported_until_they_are_put_back(scene):
    rig = rigs.import_rig("RobotExpressive.glb", bone_heuristic="BLENDER")
    assert "Temperance" in import_warning(rig)
    for part in rig.children:
        if part.parent_bone:
            part.location += Vector((0, rig.data.bones[part.parent_bone].length * (rig.scale.x - 1), 0))
    bpy.context.view_layer.update()
    assert not import_warning(rig)


@pytest.mark.parametrize(("name", "bone_dir"), [
    ("RobotExpressive.glb", "TEMPERANCE"), ("RobotExpressive.glb", "FORTUNE"), ("kaykit_knight.glb", "BLENDER")])
def test_a_whole_rig_is_not_reported_at_any_scale(scene, name, bone_dir):
    rig = rigs.import_rig(name, bone_heuristic=bone_dir)
    for scale in (0.01, 1, 2, 100):
        rig.scale = (scale,) * 3
        assert not import_warning(rig)
