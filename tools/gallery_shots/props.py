"""Throw, catch and kick."""

import bpy
from bpy.types import Object

from .stagecraft import Place, box, character, mark, step


def _ball(at: Place, radius: float) -> Object:
    bpy.ops.mesh.primitive_uv_sphere_add(segments=16, ring_count=8, radius=radius, location=at)
    ball = bpy.context.object
    ball.name = "Ball"
    ball.data.materials.append(bpy.data.materials.new("Ball"))
    ball.active_material.diffuse_color = 0.9, 0.25, 0.08, 1
    return ball


def throw() -> tuple[int, int]:
    box("Stand", (-1.5, 0.45, 0.45), (0.2, 0.2, 0.9))
    step(character(at=(-1.2, 0, 0), turned=190), "throw", _ball((-1.5, 0.45, 0.94), 0.04),
         destination=mark("Far", (6, 0, 0)))
    return 85, 160


def catch() -> tuple[int, int]:
    ball = _ball((0, 0, 0), 0.11)
    for frame in range(20, 56):
        seconds = (frame - 20) / 24
        ball.location = 4 - 4.2 * seconds, -0.3, 1.2 + 4.6 * seconds - 4.9 * seconds**2
        ball.keyframe_insert("location", frame=frame)
    step(character(at=(-0.4, 0, 0), turned=90), "catch", ball)
    return 10, 75


def kick() -> tuple[int, int]:
    step(character(at=(-2, 0, 0), turned=90), "kick", _ball((0.3, 0, 0.11), 0.11), destination=mark("Far", (8, 0, 0)))
    return 20, 115
