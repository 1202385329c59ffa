"""Recording by clicks in a real window, with the simulated performer. Exits with 1 on a failure or any traceback.

    blender --factory-startup --enable-event-simulate --python tests/window/record.py
"""

import importlib.util
import os
import runpy
import subprocess
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

import bpy

ui = SimpleNamespace(**runpy.run_path(str(Path(__file__).resolve().parents[1] / "support" / "window.py")))
HAS_SERIAL = bool(importlib.util.find_spec("serial"))  # a bare Blender has none
os.environ["BLENDER_USER_DATAFILES"] = tempfile.mkdtemp()  # for the journals


def studio():
    from personae.addon.blender.recording import connection

    return connection.studio


def settings():
    return bpy.context.scene.personae.recording


def hand():
    return bpy.data.objects["Ann"].pose.bones["hand.R"].head.copy()


def picture(name):
    ui.area("VIEW_3D").tag_redraw()
    yield from ui.settle()
    ui.PICTURE.parent.mkdir(exist_ok=True)
    subprocess.run(["import", "-window", "root", ui.PICTURE.with_name(f"record-{name}.png")], timeout=20)


def press(name):
    with ui.inside("VIEW_3D"):
        getattr(bpy.ops.personae, name)("INVOKE_DEFAULT", True)
    yield from ui.settle()


def set_the_scene():
    for obj in list(bpy.data.objects):
        bpy.data.objects.remove(obj)
    with ui.inside("VIEW_3D"):
        bpy.ops.personae.add_character("EXEC_DEFAULT", True, name="Ann")
    view = ui.area("VIEW_3D").spaces.active.region_3d
    view.view_distance, view.view_location = 5.0, (0, -0.8, 0.9)
    capture = bpy.types.PERSONAE_PT_capture
    bpy.utils.unregister_class(capture)
    capture.bl_options, capture.bl_category = set(), "Capture"  # no script can open a panel, or fold the others
    bpy.utils.register_class(capture)
    yield from ui.open_sidebar("Capture")


def show_sources():
    settings().first.source = "flock"
    yield from press("add_source")
    settings().more[0].source = "cyberglove"
    yield from picture("sources")
    if HAS_SERIAL:
        x, y = (yield from ui.find("PERSONAE_OT_remove_source")).at
        yield from ui.click(at := (x, y - 24))  # the menu of ports, which has no label, lies under that
        yield from picture("ports")
        yield from ui.press("ESC", at)
    settings().more.clear()
    settings().first.source, settings().countdown = "simulated", 1
    settings().first.imitates = "text" if HAS_SERIAL else "vmc"
    yield from ui.settle()


def record_by_clicks():
    rest = hand()
    yield from ui.click_operator("connect")
    yield from ui.until(lambda: (hand() - rest).length > 0.3, "the rig follows")
    yield from press("record")
    yield from ui.until(lambda: studio().recording and studio().recording.elapsed(studio().now) > 2, "it records")
    yield from picture("recording")
    yield from ui.click_operator("stop_recording")
    yield from ui.until(lambda: bpy.data.actions and len(ui.running()) == 1, "the take is made")
    assert len(bpy.data.actions) == 1 and not settings().follow and not studio().session.feeds["Ann"].lost


def record_a_range():
    scene = bpy.context.scene
    scene.use_preview_range, scene.frame_preview_end, scene.frame_preview_start = True, 60, 20
    settings().in_range = True
    yield from press("record")
    yield from ui.until(lambda: len(bpy.data.actions) == 2 and len(ui.running()) == 1, "it stops by itself")
    first, last = bpy.data.objects["Ann"].animation_data.action.frame_range
    assert (first, last) == (20, 60), (first, last)
    assert scene.sync_mode == "NONE" and not ui.window().screen.is_animation_playing
    settings().in_range = False


def stop_by_escape():
    yield from press("record")
    yield from ui.until(lambda: studio().recording and studio().recording.elapsed(studio().now) > 0.5, "it records")
    yield from ui.press("ESC", ui.middle(ui.region("VIEW_3D", "WINDOW")))
    yield from ui.until(lambda: len(bpy.data.actions) == 3 and len(ui.running()) == 1, "Esc keeps the take")


def undo_and_recover():
    yield from press("record")
    yield from ui.until(lambda: studio().recording, "it records")
    began, at = time.monotonic(), ui.middle(ui.region("VIEW_3D", "WINDOW"))
    yield from ui.until(lambda: time.monotonic() > began + 1, "a second has passed")
    yield from ui.move(at)
    yield from ui.press("Z", at, ctrl=True)
    yield from ui.until(lambda: not studio(), "undo disconnects")
    yield from ui.move(at)
    assert len(bpy.data.actions) == 2 and not ui.running()
    yield from picture("recover")
    yield from press("recover_take")
    yield from ui.until(lambda: len(bpy.data.actions) == 3 and not ui.running(), "the take is recovered")


def listen_in_vain_and_disable():
    import personae

    settings().first.source, settings().first.address = "vmc", "127.0.0.1:0"
    yield from press("connect")
    yield from ui.until(lambda: studio().problems(), "silence is noticed")
    yield from picture("silent")
    yield from press("record")
    yield from ui.press("ESC", ui.middle(ui.region("VIEW_3D", "WINDOW")))
    yield from ui.until(lambda: not studio().task, "Esc calls it off")
    personae.unregister()
    yield from ui.settle()
    assert not studio()


def script():
    yield from set_the_scene()
    yield from show_sources()
    yield from record_by_clicks()
    yield from record_a_range()
    yield from stop_by_escape()
    yield from undo_and_recover()
    yield from listen_in_vain_and_disable()


ui.play(script())
