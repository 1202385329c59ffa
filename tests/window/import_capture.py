"""Imports a BVH file by the file browser and by dropping it, in a real window, and draws the panels of takes.

    blender --factory-startup --enable-event-simulate --python tests/window/import_capture.py -- FILE.bvh
"""

import runpy
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import bpy

ui = SimpleNamespace(**runpy.run_path(str(Path(__file__).resolve().parents[1] / "support" / "window.py")))
FILE = Path(sys.argv[-1]).resolve()


def takes():
    return [action.name for action in bpy.data.actions if "personae_take" in action]


def show_only(*names):
    """Those panels, unfolded, on a tab of their own."""
    for cls in sys.modules["personae.panels.takes"].CLASSES:
        if cls.__name__.startswith("PERSONAE_PT"):
            if cls.is_registered:
                bpy.utils.unregister_class(cls)
            if cls.bl_label in names:
                cls.bl_parent_id, cls.bl_category, cls.bl_options = "", "Takes", set()
                bpy.utils.register_class(cls)
    yield from ui.settle(6)
    yield from ui.open_sidebar("Takes")
    yield from ui.settle(6)
    ui.PICTURE.parent.mkdir(exist_ok=True)
    subprocess.run(["import", "-window", "root", ui.PICTURE.with_name(f"{names[0]}.png")], timeout=20)


def script():
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    yield from ui.open_sidebar()
    with ui.inside("VIEW_3D"):
        bpy.ops.personae.add_character(name="Ann")
        bpy.ops.ed.undo_push(message="Add Ann")
        bpy.ops.personae.import_capture("INVOKE_DEFAULT", True)

    def browser():
        return next(((window, area) for window in bpy.context.window_manager.windows for area in window.screen.areas
                     if area.type == "FILE_BROWSER" and area.spaces.active.params), None)

    yield from ui.until(browser, "the file browser opens")
    window, area = browser()
    area.spaces.active.params.directory, area.spaces.active.params.filename = bytes(FILE.parent), FILE.name
    yield from ui.settle()
    with bpy.context.temp_override(window=window, area=area):
        bpy.ops.file.execute()
    yield from ui.until(lambda: len(takes()) == 1 and not ui.running(), "the chosen file is imported")

    with ui.inside("VIEW_3D"):
        bpy.ops.wm.drop_import_file("INVOKE_DEFAULT", directory=str(FILE.parent), files=[{"name": FILE.name}])
    yield from ui.until(lambda: len(takes()) == 2 and not ui.running(), "the dropped file is imported")
    at = ui.middle(ui.region("VIEW_3D", "WINDOW"))
    yield from ui.move(at)
    yield from ui.press("Z", at, ctrl=True)
    yield from ui.until(lambda: len(takes()) == 1, "one undo takes one import back")

    with ui.inside("VIEW_3D"):
        bpy.ops.personae.set_layout(preset="eleven")
    yield from show_only("Takes", "Body Parts", "Clean-up")
    yield from ui.click_operator("redo_take")
    yield from ui.until(lambda: not ui.running(), "the take is redone")
    assert takes() == [FILE.stem]
    yield from show_only("Sensors")
    yield from show_only("Calibration")


ui.play(script())
