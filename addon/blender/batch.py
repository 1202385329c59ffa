"""What the command line does in Blender: open or build a scene, bake it and save it."""

import hashlib
import uuid
from pathlib import Path

import bpy
from bpy.types import Scene

from ..errors import Refusal
from .bake import bake
from .examples import build_example
from .examples.look import look_through_camera
from .output import output
from .progress import Work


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


def load(path: Path) -> Scene:
    try:
        bpy.ops.wm.open_mainfile(filepath=str(path.absolute()), use_scripts=False)
    except RuntimeError as error:
        raise Refusal(f"Blender {bpy.app.version_string} can't open {path} ({_cause(error)}). "
                      "Give a whole .blend file, from this Blender or an older one") from error
    return bpy.context.scene


def bake_with_seed(scene: Scene, seed: int | None) -> Work[list[str]]:
    if seed is not None:
        scene.personae.seed = seed
    return bake(scene)


def save(path: Path) -> None:
    """Under a name of this process's own first, since a farm may run a job twice. Relative paths need the folder."""
    draft = path.absolute().with_name(f".personae-{uuid.uuid4().hex}.blend")
    bpy.context.preferences.filepaths.save_version = 0
    try:
        bpy.ops.wm.save_as_mainfile(filepath=str(draft))
        draft.replace(path)
    except (RuntimeError, OSError) as error:
        raise Refusal(f"{path} can't be written ({_cause(error)}). Choose another place") from error
    finally:
        draft.unlink(missing_ok=True)


def keys_digest(scene: Scene) -> str:
    """Equal for equal bakes."""
    stamps = sorted((obj.name_full, output.stamp(obj.personae.bake.action)) for obj in scene.objects)
    return hashlib.sha256(repr(stamps).encode()).hexdigest()[:16]


def _cause(error: Exception) -> str:
    return str(error).strip().splitlines()[0].removeprefix("Error: ")
