import bpy
import pytest

import personae


@pytest.fixture
def scene():
    """An empty scene in real Blender, with the add-on registered."""
    personae.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    return bpy.context.scene
