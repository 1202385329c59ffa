"""A scene's units of length and of time. Personae's frames are those of keys, whatever the Time Stretching."""

import math

from bpy.types import PropertyGroup, Scene, bpy_struct

LENGTHS = ("LENGTH", "VELOCITY")  # the units of the settings that are stored in the scene's


def metres_per_unit(scene: Scene) -> float:
    """Without a unit system Blender ignores the Unit Scale."""
    units = scene.unit_settings
    return 1.0 if units.system == "NONE" else units.scale_length


def metre_in(scene: Scene) -> float:
    return 1 / metres_per_unit(scene)


def scale_defaults(settings: bpy_struct, scene: Scene) -> None:
    """Of a new node or row. Defaults are declared in metres, so in centimetres Within 2 would be two of those."""
    for field in settings.bl_rna.properties if metre_in(scene) != 1 else ():
        if not field.is_runtime:
            continue
        if field.unit in LENGTHS and field.default:
            setattr(settings, field.identifier, field.default * metre_in(scene))
        elif isinstance(group := getattr(settings, field.identifier), PropertyGroup):
            scale_defaults(group, scene)


def go_to(scene: Scene, frame: float) -> None:
    """Evaluates the scene as its keys on that frame have it."""
    played = frame * scene.render.frame_map_new / scene.render.frame_map_old
    scene.frame_set(math.floor(played), subframe=played % 1)


def frame_shown(scene: Scene) -> int:
    """The frame whose keys are seen now."""
    return scene.frame_current * scene.render.frame_map_old // scene.render.frame_map_new


def frame_playing(scene: Scene, frame: int) -> int:
    """Where the playhead must be for the keys of that frame to be seen."""
    return math.ceil(frame * scene.render.frame_map_new / scene.render.frame_map_old)


def stretch_notes(scene: Scene) -> list[str]:
    old, new = scene.render.frame_map_old, scene.render.frame_map_new
    first, last = math.ceil(scene.frame_start * old / new), scene.frame_end * old // new
    if scene.frame_start <= first and last <= scene.frame_end:
        return []
    return [f'With its Time Stretching, scene "{scene.name}" plays the keys of frames {first:,} to {last:,}. To fill '
            "those, make them its frame range while you bake"]
