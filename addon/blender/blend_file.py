"""Opening and saving .blend files, for the command line."""

import os
import uuid
from pathlib import Path

import bpy
from bpy.types import Library, Scene

from ..errors import Refusal
from ..files import put_in_place
from .modes import leave_mode

BLENDER = bpy.app.version_string
BAKED_FROM = ("collections", "objects", "armatures", "meshes", "curves", "actions", "node_groups", "texts")


def load(path: Path) -> Scene:
    """Blender opens a file without what it can't find, and a bake would then walk through the missing set."""
    try:
        bpy.ops.wm.open_mainfile(filepath=str(path.absolute()), use_scripts=False)
    except RuntimeError as error:
        raise Refusal(f"Blender {BLENDER} can't open {path} ({_cause(error)}). "
                      "Give a whole .blend file, from this Blender or an older one") from error
    for kind in BAKED_FROM:
        if lost := next((block for block in getattr(bpy.data, kind) if block.is_missing and block.users), None):
            raise Refusal(f'{path} links "{lost.name}" from {_path_of(lost.library)}, where it can\'t be found. '
                          "Put that file there, or link it anew")
    leave_mode(bpy.context)  # a rig in Edit Mode takes no pose
    return bpy.context.scene


def doubts() -> list[str]:
    """Why the open file may not bake as it does in the animator's Blender."""
    found = []
    if bpy.data.version[:2] > bpy.app.version[:2]:
        saved = ".".join(map(str, bpy.data.version[:2]))
        found.append(f"The file is from Blender {saved}, and {BLENDER} may lose parts of it. "
                     f'Install "bpy=={saved}.*"')
    if bpy.app.autoexec_fail:
        found.append(f"The file's scripts were not run ({bpy.app.autoexec_fail_message}). If they move what the cast "
                     "reacts to, key that instead")
    return found


def linked_files() -> list[str]:
    """A relative link stays relative, to the open file's folder."""
    found = [(library, _path_of(library)) for library in bpy.data.libraries]
    return sorted(Path(os.path.relpath(path, Path(bpy.data.filepath).parent) if library.filepath.startswith("//")
                       else path).as_posix() for library, path in found if os.path.isfile(path))


def save(path: Path, outdated: Path | None = None) -> None:
    """Under a name of this process's own first, since a farm may run a job twice. Relative paths need the folder.

    The report `outdated` goes just before the file that it is about.
    """
    draft = path.absolute().with_name(f".personae-{uuid.uuid4().hex}.part")
    bpy.context.preferences.filepaths.save_version = 0
    try:
        bpy.ops.wm.save_as_mainfile(filepath=str(draft))
        if outdated:
            outdated.unlink(missing_ok=True)
        put_in_place(draft, path)
    except (RuntimeError, OSError) as error:
        raise Refusal(f"{path} can't be written ({_cause(error)}). Choose another place") from error
    finally:
        draft.unlink(missing_ok=True)


def _path_of(library: Library) -> str:
    return os.path.normpath(bpy.path.abspath(library.filepath))


def _cause(error: Exception) -> str:
    return str(error).strip().splitlines()[0].removeprefix("Error: ")
