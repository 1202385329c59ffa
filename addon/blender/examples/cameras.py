"""Cameras that keep the cast in the picture, whatever it decides. They use constraints, so they need no add-on."""

import math
from collections.abc import Sequence

import bpy
from bpy.types import Object, Scene
from mathutils import Vector

from ..objects import add_object
from .blocks import Place

FARTHEST = 100.0  # metres between two whom a dolly backs away from


def add_camera(scene: Scene, at: Place, aim: Place, lens: float, name: str = "Camera") -> Object:
    """It stands still. The first one becomes the scene's."""
    camera = add_object(scene.collection, name, bpy.data.cameras.new(name))
    camera.location = at
    camera.rotation_euler = (Vector(at) - Vector(aim)).to_track_quat("Z", "Y").to_euler()
    camera.data.lens, camera.data.clip_start, camera.data.clip_end = lens, 0.5, 800
    camera.data.passepartout_alpha = 0.9
    scene.camera = scene.camera or camera
    return camera


def add_tripod(scene: Scene, rig: Object, at: Place, tilt: float, lens: float) -> Object:
    """It looks `tilt` degrees down, and only pans after the hips, so it doesn't bob with the steps."""
    tripod = _add_grip(scene, "Tripod", at)
    pan = tripod.constraints.new("LOCKED_TRACK")
    pan.target, pan.subtarget, pan.track_axis, pan.lock_axis = rig, "hips", "TRACK_Y", "LOCK_Z"
    camera = add_camera(scene, (0, 0, 0), (0, 1, -math.tan(math.radians(tilt))), lens)
    camera.parent = tripod
    return camera


def add_dolly(scene: Scene, rigs: Sequence[Object], offset: Place, aim: float = 0.9, lens: float = 50,
              name: str = "Camera", climbs: bool = False) -> Object:
    """It keeps an `offset` from the ground in the middle of `rigs`, and looks at the height `aim` above that.

    One that `climbs` measures from their hips instead.
    """
    dolly = _add_grip(scene, f"{name} Dolly", (0, 0, 0))
    for count, rig in enumerate(rigs, start=1):
        _follow(dolly, rig, climbs).influence = 1 / count
    camera = add_camera(scene, offset, (0, 0, aim), lens, name)
    camera.parent = dolly
    return camera


def back_away(scene: Scene, camera: Object, one: Object, other: Object, beyond: float, rate: float) -> None:
    """For each metre that the two are further apart than `beyond`, the camera goes back by `rate` metres."""
    tape = _add_grip(scene, f"{camera.name} Tape", (0, 0, 0))
    _follow(tape, one, climbs=True)
    stretch = tape.constraints.new("STRETCH_TO")
    stretch.target, stretch.subtarget, stretch.rest_length, stretch.volume = other, "hips", 1, "NO_VOLUME"
    tape.empty_display_size = 1e-4
    back = camera.constraints.new("TRANSFORM")
    back.target, back.map_from, back.map_to = tape, "SCALE", "LOCATION"
    back.from_min_y_scale, back.from_max_y_scale = beyond, FARTHEST
    for axis, share in zip("xyz", camera.rotation_euler.to_matrix().col[2], strict=True):
        setattr(back, f"map_to_{axis}_from", "Y")
        setattr(back, f"to_max_{axis}", share * rate * (FARTHEST - beyond))


def cut(scene: Scene, shots: dict[float, Object]) -> None:
    """To each camera at its second, by markers that can be dragged."""
    for seconds, camera in shots.items():
        scene.timeline_markers.new(camera.name, frame=1 + round(seconds * scene.render.fps)).camera = camera
    scene.camera = shots[0]


def _add_grip(scene: Scene, name: str, at: Place) -> Object:
    grip = add_object(scene.collection, name)
    grip.location, grip.empty_display_size = at, 0.05
    return grip


def _follow(obj: Object, rig: Object, climbs: bool) -> bpy.types.Constraint:
    follow = obj.constraints.new("COPY_LOCATION")
    follow.target, follow.subtarget, follow.use_z = rig, "hips", climbs
    return follow
