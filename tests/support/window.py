"""Drives a windowed Blender that was started with --enable-event-simulate.

A script is a generator. Each `yield` hands control back to Blender for one pass of its event loop.
"""

import importlib.util
import os
import sys
import time
import traceback
from pathlib import Path

import bpy

CHECKOUT = Path(__file__).resolve().parents[2]
PATIENCE = 60  # seconds, for one thing to happen on a busy machine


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
    """Run `script` from a timer, and then end Blender: with status 0 only if it got through without a traceback."""
    sys.stderr = tracebacks = Tracebacks()
    preferences = bpy.context.preferences
    preferences.view.show_splash = preferences.view.show_tooltips = False
    preferences.view.smooth_view = 0

    def advance():
        try:
            next(script)
            if not tracebacks.seen:
                return 0.01
        except StopIteration:
            pass
        except Exception:  # noqa: BLE001
            traceback.print_exc()
        print("FAILED" if tracebacks.seen else "PASSED", flush=True)
        sys.stderr.flush()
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
    window().event_simulate("MOUSEMOVE", "NOTHING", x=at[0], y=at[1])
    yield


def press(key, at, **modifiers):
    window().event_simulate(key, "PRESS", x=at[0], y=at[1], **modifiers)
    yield
    window().event_simulate(key, "RELEASE", x=at[0], y=at[1])
    yield


def click(at):
    yield from move((at[0] + 2, at[1]))
    yield from move(at)
    yield from press("LEFTMOUSE", at)
    yield from settle()


def type_text(text, at):
    for letter in text:
        yield from press(letter.upper(), at, unicode=letter)
    yield from settle()


def open_sidebar():
    area("VIEW_3D").spaces.active.show_region_ui = True
    yield from until(lambda: region("VIEW_3D", "UI").active_panel_category != "UNSUPPORTED", "the sidebar has tabs")
    region("VIEW_3D", "UI").active_panel_category = "Personae"
    area("VIEW_3D").tag_redraw()
    yield from settle()


def hovered():
    """The sidebar's button under the pointer: an operator's Python command or a property's path."""
    with inside("VIEW_3D", "UI"):
        if bpy.ops.ui.copy_python_command_button.poll():
            bpy.ops.ui.copy_python_command_button()
            return bpy.context.window_manager.clipboard
        return bpy.context.property[1] if bpy.context.property else ""


def find(words, across=(0.3, 0.6, 0.78)):
    """Where the sidebar's button is whose `hovered` has `words`. Blender tells no positions, so feel for it."""
    sidebar = region("VIEW_3D", "UI")
    for share in across:
        x = sidebar.x + int(share * sidebar.width)
        for y in range(sidebar.y + sidebar.height - 30, sidebar.y, -16):
            yield from move((x, y))
            if words in hovered():
                return x, y
    raise AssertionError(f"the sidebar shows no enabled button for {words}")


def click_button(words, **where):
    at = yield from find(words, **where)
    yield from click(at)
    return at
