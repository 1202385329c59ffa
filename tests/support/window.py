"""Drives a windowed Blender that was started with --enable-event-simulate.

A script is a generator. Each `yield` hands control back to Blender for one pass of its event loop.
"""

import importlib.util
import os
import subprocess
import sys
import time
import traceback
from pathlib import Path

import bpy

CHECKOUT = Path(__file__).resolve().parents[2]
PICTURE = CHECKOUT / "out" / "window-failure.png"
ROW = 24  # pixels from one button of the sidebar to the next
PATIENCE = 30  # seconds, for one thing to happen on a busy machine


def load_addon():
    spec = importlib.util.spec_from_file_location("personae", CHECKOUT / "__init__.py")
    sys.modules["personae"] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.register()


class Tracebacks:
    """Stands in for stderr. Blender prints an error in a draw, a poll or a timer there, and carries on."""

    def __init__(self):
        self.seen = False

    def write(self, text):
        self.seen |= "Traceback" in text
        return sys.__stderr__.write(text)

    def flush(self):
        sys.__stderr__.flush()


def play(script):
    """Load the add-on, run `script` from a timer and end Blender: with status 0 only if there was no traceback."""
    sys.stderr = tracebacks = Tracebacks()
    preferences = bpy.context.preferences
    preferences.view.show_splash = preferences.view.show_tooltips = False
    preferences.view.smooth_view = 0
    preferences.system.viewport_aa = "OFF"  # the virtual screen is drawn in software

    def whole():
        load_addon()  # in here, so that a failure ends Blender too
        yield from script

    steps = whole()

    def advance():
        try:
            next(steps)
            if not tracebacks.seen:
                return 0.01
        except StopIteration:
            pass
        except Exception:  # noqa: BLE001
            traceback.print_exc()
        try:
            print(f"FAILED. The window: {PICTURE}" if tracebacks.seen else "PASSED", flush=True)
            if tracebacks.seen:
                PICTURE.parent.mkdir(exist_ok=True)
                subprocess.run(["import", "-window", "root", PICTURE], timeout=20)  # Blender's own comes out black
        finally:
            os._exit(int(tracebacks.seen))

    bpy.app.timers.register(advance, first_interval=0.1, persistent=True)


def window():
    return bpy.context.window_manager.windows[0]


def area(ui_type):
    return next((area for area in window().screen.areas if area.ui_type == ui_type), None)


def region(ui_type, kind):
    return next(region for region in area(ui_type).regions if region.type == kind)


def middle(region):
    return region.x + region.width // 2, region.y + region.height // 2


def inside(ui_type, kind="WINDOW"):
    return bpy.context.temp_override(window=window(), area=area(ui_type), region=region(ui_type, kind))


def settle(passes=3):
    for _ in range(passes):
        yield


def until(holds, what):
    give_up = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < give_up, f"gave up waiting until {what}"
        yield
    yield from settle()


def move(at):
    for x in (at[0] + 2, at[0]):  # one move to leave the last button, and one to light the next
        window().event_simulate("MOUSEMOVE", "NOTHING", x=x, y=at[1])
        yield


def press(key, at, **modifiers):
    window().event_simulate(key, "PRESS", x=at[0], y=at[1], **modifiers)
    yield
    window().event_simulate(key, "RELEASE", x=at[0], y=at[1])
    yield


def click(at):
    yield from move(at)
    yield from press("LEFTMOUSE", at)
    yield from settle()


def type_text(text, at):
    for letter in text:
        yield from press(letter.upper(), at, unicode=letter)
    yield from settle()


def open_sidebar(tab="Personae"):
    area("VIEW_3D").spaces.active.show_region_ui = True
    yield from until(lambda: region("VIEW_3D", "UI").active_panel_category != "UNSUPPORTED", "the sidebar has tabs")
    region("VIEW_3D", "UI").active_panel_category = tab
    area("VIEW_3D").tag_redraw()
    yield from settle()


def hovered():
    """The sidebar's button under the pointer: an operator's Python command or a property's path."""
    with inside("VIEW_3D", "UI"):
        if bpy.ops.ui.copy_python_command_button.poll():
            bpy.ops.ui.copy_python_command_button()
            return bpy.context.window_manager.clipboard
        return bpy.context.property[1] if bpy.context.property else ""


def find(start, across=0.3, near=None):
    """Where the sidebar's button is whose `hovered` begins with `start`.

    Blender tells no positions, so feel for it: down from the top, or outwards from the point `near`.
    """
    sidebar = region("VIEW_3D", "UI")
    x, top = sidebar.x + int(across * sidebar.width), sidebar.y + sidebar.height - 30
    for y in sorted(range(top, sidebar.y, -16), key=lambda y: abs(y - (near[1] if near else top))):
        yield from move((x, y))
        if hovered().startswith(start):
            return x, y
    raise AssertionError(f"the sidebar shows no enabled button for {start}")


def below(at):
    """The middle of the row under the button at `at`."""
    (x, y), button = at, hovered()
    while hovered() == button:
        y -= 3
        yield from move((x, y))
    return x, y - ROW // 2


def click_operator(name, **where):
    at = yield from find(f"bpy.ops.personae.{name}(", **where)
    yield from click(at)
    return at


def running():
    """The modal operators at work."""
    return [operator.bl_idname for operator in window().modal_operators]
