"""Example scenes. Each is a module with a `build` that fills the current scene, and a docstring for its tooltip."""

import importlib
import pkgutil

import bpy

from ...errors import Refusal
from ..mannequin import leave_mode

_MODULES = {each.name: importlib.import_module(f".{each.name}", __name__) for each in pkgutil.iter_modules(__path__)}
# The walk comes first, as the default.
EXAMPLES = {"walk": _MODULES["walk"]} | {name: each for name, each in _MODULES.items() if hasattr(each, "build")}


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
