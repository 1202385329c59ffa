"""A scene's clock. Personae's frames are those of keys, whatever the Time Stretching."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from bpy.types import Scene


def frame_rate(scene: Scene) -> float:
    return scene.render.fps / scene.render.fps_base


def frame_count(scene: Scene) -> int:
    return scene.frame_end - scene.frame_start + 1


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


@contextmanager
def frame_kept(scene: Scene) -> Iterator[None]:
    frame, subframe = scene.frame_current, scene.frame_subframe
    try:
        yield
    finally:
        scene.frame_set(frame, subframe=subframe)
