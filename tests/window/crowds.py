"""Adds a crowd and edits its people, with simulated clicks in a real window.

    blender --factory-startup --enable-event-simulate --python tests/window/crowds.py
"""

import runpy
from pathlib import Path
from types import SimpleNamespace

import bpy
from bpy_extras.view3d_utils import location_3d_to_region_2d
from mathutils import Vector

ui = SimpleNamespace(**runpy.run_path(str(Path(__file__).resolve().parents[1] / "support" / "window.py")))


def feet():
    return [each.matrix_world.translation.copy() for each in bpy.context.evaluated_depsgraph_get().object_instances
            if each.is_instance]


def on_screen(point):
    region = ui.region("VIEW_3D", "WINDOW")
    x, y = location_3d_to_region_2d(region, region.data, point)
    return int(region.x + x), int(region.y + y)


def pick(action):
    with ui.inside("VIEW_3D", "UI"):
        bpy.ops.personae.edit_member("INVOKE_DEFAULT", action=action)
    yield from ui.click(on_screen(min(feet(), key=lambda point: point.length) + Vector((0, 0, 1))))
    yield from ui.settle()


def script():
    bpy.data.batch_remove(list(bpy.data.objects))
    bpy.context.scene.frame_end = 48
    yield from ui.open_sidebar()
    with ui.inside("VIEW_3D"):
        bpy.ops.personae.add_crowd("INVOKE_DEFAULT", count=9, form="INSTANCED", confirmed=True)
    yield from ui.settle()
    yield from ui.press("ESC", at := ui.middle(ui.region("VIEW_3D", "WINDOW")))
    yield from ui.until(lambda: not ui.running(), "Esc cancels")
    assert not bpy.data.objects and len(bpy.data.scenes) == 1

    yield from ui.move(at)
    with ui.inside("VIEW_3D"):
        bpy.ops.personae.add_crowd("INVOKE_DEFAULT", count=3, form="INSTANCED")
    yield from ui.settle()
    yield from ui.press("RET", at)
    yield from ui.until(ui.running, "the dialog starts the work")
    yield from ui.until(lambda: not ui.running(), "the crowd is added")
    assert len(feet()) == 3
    with ui.inside("VIEW_3D"):
        bpy.ops.personae.remove_crowd()
        bpy.ops.personae.add_crowd(count=9, form="INSTANCED")
        bpy.ops.personae.bake()
    bpy.context.scene.frame_set(30)

    yield from pick("REMOVE")
    assert len(feet()) == 8
    yield from pick("MOVE")
    yield from ui.click(on_screen(Vector((0.5, 0.5, 0))))
    yield from ui.until(lambda: not ui.running(), "the move ends")
    assert min((point - Vector((0.5, 0.5, 0))).length for point in feet()) < 0.1
    yield from pick("PROMOTE")
    assert len(feet()) == 7 and bpy.context.view_layer.objects.active.personae.is_character


ui.play(script())
