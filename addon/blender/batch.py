"""What the command line does in Blender: build an example, and bake a scene."""

import bpy
from bpy.types import Scene

from ..progress import Work
from .bake import bake
from .examples import build_example
from .examples.look import look_through_camera


def example(name: str) -> Scene:
    """A file with only that example in it, seen through its camera."""
    bpy.ops.wm.read_homefile(use_empty=True)
    empty = bpy.context.scene
    scene = build_example(bpy.context, name)
    bpy.data.scenes.remove(empty)
    for area in bpy.data.screens["Layout"].areas:
        if area.type == "VIEW_3D":
            look_through_camera(area.spaces.active)
    return scene


def bake_with_seed(scene: Scene, seed: int | None) -> Work[list[str]]:
    if seed is not None:
        scene.personae.seed = seed
    return bake(scene)
