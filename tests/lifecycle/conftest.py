import bpy
import pytest
from support import scenes
from support.lifecycle import shot


@pytest.fixture
def ann(scene):
    """Cheerful, so that her face moves, and off the origin. She walks to a mark."""
    scene.frame_end, scene.render.fps = 6, 6
    rig = shot.puppet("Ann", (2, 1))
    bpy.ops.personae.set_personality(preset="cheerful")
    scenes.add_step(rig, "walk", mark := scenes.mark("Mark", 4, -2))
    shot.gather("Cast", rig, mark)
    shot.name_roles()
    return shot.activate(rig)
