"""The anatomy view."""

from contextlib import suppress

import bpy
import gpu
import numpy as np

from ...addon.blender.cast import armature_of
from ...addon.errors import Refusal
from . import pen

HANDLE_COLORS = ((0.2, 1.0, 0.6, 1.0), (1.0, 1.0, 1.0, 1.0))  # and selected
_DIAMOND = np.array([(1, 0, 0), (0, 1, 0), (-1, 0, 0), (-1, 0, 0), (0, -1, 0), (1, 0, 0)])


def _draw_anatomy() -> None:
    context = bpy.context
    rig = armature_of(context.view_layer.objects.active)
    if (rig and rig.personae.muscles.show_anatomy and rig.personae.muscles.muscles and rig.mode != "EDIT"
            and context.space_data.overlay.show_overlays):
        _draw_bellies(context, rig)


def _draw_bellies(context: bpy.types.Context, rig: bpy.types.Object) -> None:
    from ...addon.blender.muscles import handles
    from ...addon.blender.muscles.view import anatomy_of

    view_axes = np.array(context.region_data.view_matrix)[:3, :3]
    light = np.array((0.3, 0.4, 0.87)) @ view_axes
    gpu.state.depth_mask_set(True)
    gpu.state.active_framebuffer_get().clear(depth=1.0)  # it shows through the skin, but not through itself
    gpu.state.depth_test_set("LESS_EQUAL")
    with suppress(Refusal):  # a bone is gone, as Bake Muscles says
        points, normals, colors, triangles = anatomy_of(rig)
        lit = np.c_[colors * (0.35 + 0.65 * np.maximum(normals @ light, 0))[:, None], np.ones(len(points))]
        pen.shade(points, lit, triangles)
    gpu.state.depth_test_set("NONE")
    gpu.state.depth_mask_set(False)
    for handle in handles.handles_of(rig):  # the bellies would hide them
        size = handle.empty_display_size * handle.matrix_world.median_scale
        for share, color in ((1.4, (0, 0, 0, 1)), (1, HANDLE_COLORS[handle.select_get()])):
            corners = np.array(handle.matrix_world.translation) + share * size * _DIAMOND @ view_axes
            pen.fill(corners, color)


OVERLAY = (bpy.types.SpaceView3D, "POST_VIEW", _draw_anatomy)
