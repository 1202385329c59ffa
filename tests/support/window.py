"""Drives a windowed Blender that was started with --enable-event-simulate.

A script is a generator. Each `yield` hands control back to Blender for one pass of its event loop.
"""

import importlib.util
import os
import runpy
import subprocess
import sys
import time
import traceback
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import bpy

buttons = SimpleNamespace(**runpy.run_path(str(Path(__file__).with_name("buttons.py"))))

CHECKOUT = Path(__file__).resolve().parents[2]
PICTURE = CHECKOUT / "out" / "window-failure.png"
NOTCH = 40  # pixels that the wheel scrolls
DIGITS = ("ZERO", "ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE")
KEYS = {".": "PERIOD", "-": "MINUS", "\t": "TAB", "\n": "RET", **{str(digit): key for digit, key in enumerate(DIGITS)}}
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


def play(script, loads=True):
    """Load the checkout as the add-on, run `script` from a timer and end Blender: with status 1 on any traceback."""
    sys.stderr = tracebacks = Tracebacks()
    preferences = bpy.context.preferences
    preferences.view.show_splash = preferences.view.show_tooltips = False
    preferences.view.smooth_view = 0
    preferences.system.viewport_aa = "OFF"  # the virtual screen is drawn in software

    def whole():
        if loads:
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
                screenshot(PICTURE)
        finally:
            os._exit(int(tracebacks.seen))

    bpy.app.timers.register(advance, first_interval=0.1, persistent=True)


def window():
    return bpy.context.window_manager.windows[0]


def front():
    """The window that takes the input: a file browser or the preferences, if one is open."""
    return bpy.context.window_manager.windows[-1]


def area(ui_type):
    return next((area for area in front().screen.areas if area.ui_type == ui_type), None)


def region(ui_type, kind):
    return next(region for region in area(ui_type).regions if region.type == kind)


def middle(region):
    return region.x + region.width // 2, region.y + region.height // 2


def inside(ui_type, kind="WINDOW"):
    return bpy.context.temp_override(window=front(), area=area(ui_type), region=region(ui_type, kind))


def settle(passes=3):
    for _ in range(passes):
        yield


def until(holds, what, patience=PATIENCE):
    give_up = time.monotonic() + patience
    while not holds():
        assert time.monotonic() < give_up, f"gave up waiting until {what}"
        yield
    yield from settle()


def send(key, value, at, **modifiers):
    front().event_simulate(key, value, x=at[0], y=at[1], **modifiers)


def move(at):
    for x in (at[0] + 2, at[0]):  # one move to leave the last button, and one to light the next
        send("MOUSEMOVE", "NOTHING", (x, at[1]))
    yield


def press(key, at, **modifiers):
    send(key, "PRESS", at, **modifiers)
    send(key, "RELEASE", at, **modifiers)
    yield


def click(at, **modifiers):
    yield from move(at)
    yield from press("LEFTMOUSE", at, **modifiers)
    yield from settle()


def send_text(text, at):
    for letter in text:
        key = KEYS.get(letter, letter.upper() if letter.isalpha() else "SPACE")
        send(key, "PRESS", at, **({"unicode": letter} if letter.isprintable() else {}))
        send(key, "RELEASE", at)


def type_text(text, at):
    send_text(text, at)
    yield from settle()


def open_sidebar(tab="Personae"):
    area("VIEW_3D").spaces.active.show_region_ui = True
    yield from until(lambda: region("VIEW_3D", "UI").active_panel_category != "UNSUPPORTED", "the sidebar has tabs")
    region("VIEW_3D", "UI").active_panel_category = tab
    area("VIEW_3D").tag_redraw()
    yield from settle()


def sidebar():
    return buttons.in_region(region("VIEW_3D", "UI"))


def popups(depth=0):
    """Of one level only, since a submenu may open by itself under the pointer."""
    return [button for popup in buttons.in_popups(front())[depth:depth + 1] for button in popup]


def top_bar():
    return buttons.in_top_bar(front())


def editor(ui_type):
    """A place to look for buttons, as `sidebar` is."""
    return lambda: [button for each in area(ui_type).regions if min(each.width, each.height) > 1
                    for button in buttons.in_region(each)]


def find(wanted, place=sidebar, kind="control", number=0):
    """The button with that label, operator or property, scrolled into sight. Of several, `number` from the top."""
    def matches():
        found = [each for each in place() if wanted in (each.label, each.name) and each.kind.endswith(kind)]
        return sorted(found, key=lambda each: -each.at[1])[number:]

    give_up = time.monotonic() + PATIENCE
    while not (found := matches()) or found[0].scrolled:
        assert time.monotonic() < give_up, f'no "{wanted}" in sight, among {[each.label for each in place()]}'
        if found:
            (left, _, bottom, top), away = found[0].region, found[0].scrolled
            yield from move(at := (left + 12, (bottom + top) // 2))  # beside any list, which would take the wheel
            for _ in range(abs(away) // NOTCH + 3):
                send("WHEELUPMOUSE" if away > 0 else "WHEELDOWNMOUSE", "PRESS", at)
        yield from settle()
    return found[0]


def push(wanted, place=sidebar, **which):
    at = None
    while at != (at := (yield from find(wanted, place, **which)).at):  # a redraw under the pointer may shift it
        yield from move(at)
        yield
    yield from press("LEFTMOUSE", at)
    yield from settle()
    return at


def click_operator(name, **which):
    return (yield from push(f"PERSONAE_OT_{name}", **which))


def choose(menu, *entries, place=sidebar):
    yield from push(menu, place)
    yield from follow(*entries)


def follow(*entries):
    """Through the menu that is open, and its submenus."""
    for depth, entry in enumerate(entries):
        yield from push(entry, partial(popups, depth))


def fill(wanted, text, place=sidebar, **which):
    at = yield from push(wanted, place, **which)
    yield from press("A", at, ctrl=True)
    yield from type_text(f"{text}\n", at)


def unfold(*panels):
    for panel in panels:
        if (header := (yield from find(panel, kind="panel"))).kind == "closed panel":
            yield from click(header.at)
            yield from _still()


def _still():
    """Panels slide into their places."""
    before, since = None, time.monotonic()
    while time.monotonic() < since + 0.35:
        if (now := sidebar()) != before:
            before, since = now, time.monotonic()
        yield


def screenshot(path):
    path.parent.mkdir(exist_ok=True)
    subprocess.run(["import", "-window", "root", path], timeout=20)  # Blender's own comes out black


def running():
    """The modal operators at work."""
    return [operator.bl_idname for each in bpy.context.window_manager.windows for operator in each.modal_operators]
