"""Example scenes. Each is a module with a `build` that fills the current scene, and a docstring for its tooltip."""

import importlib
from pathlib import Path

import bpy

from ...errors import Refusal


def _tooltips() -> dict[str, str]:
    """Read as text, since importing the examples would import the whole add-on. The walk is first, as the default."""
    paths = sorted(Path(__file__).parent.glob("[a-z]*.py"), key=lambda path: (path.stem != "walk", path.stem))
    sources = {path.stem: path.read_text("utf-8") for path in paths}
    return {name: source.split('"""')[1] for name, source in sources.items() if "\ndef build(" in source}


EXAMPLES = _tooltips()


def build_example(context: bpy.types.Context, name: str) -> bpy.types.Scene:
    """Builds it in a new scene, ready to bake, and makes that the current one."""
    from ..modes import leave_mode

    if name not in EXAMPLES:
        raise Refusal(f'There is no example "{name}". Choose one of: {", ".join(EXAMPLES)}')
    leave_mode(context)
    scene = bpy.data.scenes.new(f"{name.title()} Example")
    scene.render.engine, scene.render.fps = "BLENDER_WORKBENCH", 30
    scene.render.resolution_x, scene.render.resolution_y = 1280, 720
    scene.sync_mode = "FRAME_DROP"  # a walk can only be judged at its true speed
    # Not `context.window` itself: in Blender 4.2, once Rigify has run, setting that can touch a freed scene.
    windows = context.window_manager.windows
    next((window for window in windows if window == context.window), windows[0]).scene = scene
    importlib.import_module(f".{name}", __name__).build(context)
    context.view_layer.update()
    return scene
