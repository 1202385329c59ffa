"""What an operator must mind when it is pressed outside Object mode."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy

from ..errors import Refusal


def set_mode(mode: str) -> None:
    """Of the active object. Blender would refuse while that is disabled in viewports."""
    active = bpy.context.view_layer.objects.active
    if is_disabled := active.hide_viewport:
        active.hide_viewport = False
    bpy.ops.object.mode_set(mode=mode)
    if is_disabled:
        active.hide_viewport = True


@contextmanager
def poses_evaluated(context: bpy.types.Context) -> Iterator[None]:
    """An armature in Edit mode has no pose. It gets that mode back, unless another object has been made active."""
    if context.mode != "EDIT_ARMATURE":
        yield
        return
    layer = context.view_layer
    edited = layer.objects.active.session_uid
    set_mode("OBJECT")
    try:
        yield
    finally:
        if layer.objects.active and layer.objects.active.session_uid == edited:
            set_mode("EDIT")


def widen_undo_step(context: bpy.types.Context) -> None:
    """In an edit or paint mode, a step holds only what that mode changes, unless a data-block has come or gone."""
    if context.mode not in ("OBJECT", "POSE"):
        bpy.data.texts.remove(bpy.data.texts.new("Undo"))


def leave_mode(context: bpy.types.Context) -> None:
    """Returns to Object mode, which keeps whatever was being edited."""
    if context.mode != "OBJECT":
        set_mode("OBJECT")


@contextmanager
def mode_left(context: bpy.types.Context) -> Iterator[None]:
    """Object mode from now on, unless the work within is refused or cancelled."""
    active = context.view_layer.objects.active
    mode = active.mode if active else "OBJECT"
    leave_mode(context)
    try:
        yield
    except (Refusal, GeneratorExit):
        if mode != "OBJECT":
            set_mode(mode)
        raise


def check_object_mode(context: bpy.types.Context) -> None:
    if context.mode != "OBJECT":
        raise Refusal("Go to Object Mode")
