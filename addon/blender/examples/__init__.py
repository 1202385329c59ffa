"""Example scenes. Each is a module with a `build` that fills the current scene, and a docstring for its tooltip."""

import bpy

from ...errors import Refusal
from ..mannequin import leave_mode
from . import walk

EXAMPLES = {"walk": walk}


def build_example(context: bpy.types.Context, name: str) -> bpy.types.Scene:
    """Builds it in a new scene, ready to bake, and makes that the current one."""
    if name not in EXAMPLES:
        raise Refusal(f'There is no example "{name}". Choose one of: {", ".join(EXAMPLES)}')
    leave_mode(context)
    scene = bpy.data.scenes.new(f"{name.title()} Example")
    scene.render.engine, scene.render.fps = "BLENDER_WORKBENCH", 30
    scene.render.resolution_x, scene.render.resolution_y = 1280, 720
    scene.sync_mode = "FRAME_DROP"  # a walk can only be judged at its true speed
    (context.window or context.window_manager.windows[0]).scene = scene
    EXAMPLES[name].build(context)
    context.view_layer.update()
    return scene
