"""Looks now and then at whether the bake is out of date, so that drawing the panel need not."""

import time

import bpy

from ..live import running
from ..redraw import redraw

REST = 20  # times as long as a look took, before the next
LEAST_REST = 0.2  # seconds
BUSY = ("PERSONAE", "TRANSFORM", "VIEW3D")  # our work mutes the bakes, and a drag must not stutter
_found: dict[str, tuple[str, str]] = {}  # by scene: the bake's inputs, and what had changed at the last look
_rest = [0.0]


def out_of_date(context: bpy.types.Context) -> str:
    """What had changed at the last look. Drawing only asks for another, and not while anything plays."""
    inputs = context.scene.personae.checks.inputs
    if not inputs:
        return ""
    if not (_is_playing(context.screen) or bpy.app.timers.is_registered(look)):
        bpy.app.timers.register(look, first_interval=max(LEAST_REST, _rest[0]))
    looked_at, changed = _found.get(context.scene.name_full, ("", ""))
    return changed if looked_at == inputs else ""


def look() -> None:
    """It redraws only if it finds news, and so an idle window comes to rest."""
    from .inputs import changed_since_bake

    began = time.monotonic()
    for window in bpy.context.window_manager.windows:
        scene = window.scene
        is_at_work = any(each.bl_idname.startswith(BUSY) for each in window.modal_operators)
        if is_at_work or _is_playing(window.screen):
            continue
        with bpy.context.temp_override(window=window):
            found = scene.personae.checks.inputs, changed_since_bake(scene)
        if found != _found.get(scene.name_full):
            _found[scene.name_full] = found
            redraw("VIEW_3D")
    _rest[0] = REST * (time.monotonic() - began)


def _is_playing(screen: bpy.types.Screen) -> bool:
    return screen.is_animation_playing or running.now.session is not None


def stop() -> None:
    if bpy.app.timers.is_registered(look):
        bpy.app.timers.unregister(look)
    _found.clear()
