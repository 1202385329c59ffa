"""What an animator does in Blender's own interface, by simulated clicks and keys."""

import math
import runpy
from pathlib import Path
from types import SimpleNamespace

import bpy
from bpy_extras.view3d_utils import location_3d_to_region_2d

ui = SimpleNamespace(**runpy.run_path(str(Path(__file__).with_name("window.py"))))

ZOOM = 1.2  # for each notch of the wheel


def key(name, editor="VIEW_3D", **modifiers):
    at = ui.middle(ui.region(editor, "WINDOW"))
    yield from ui.move(at)
    yield from ui.press(name, at, **modifiers)
    yield from ui.settle()
    return at


def transform(start, *values):
    """G, R or S, an axis if any, and numbers for X, Y and Z: all in one pass, since each pass draws the viewport."""
    at = ui.middle(ui.region("VIEW_3D", "WINDOW"))
    yield from ui.move(at)
    ui.send_text(start + "\t".join(map(str, values)) + "\n", at)
    yield from ui.settle()


def rename(name):
    at = yield from key("F2")
    yield from ui.type_text(name + "\n", at)
    assert bpy.context.view_layer.objects.active.name == name


def add(menu, entry, name):
    yield from key("A", shift=True)
    yield from ui.follow(menu, entry)
    yield from rename(name)


def look_down(metres):
    """On the selection, with at least so many metres across the viewport."""
    view = ui.region("VIEW_3D", "WINDOW")
    at = ui.middle(view)
    yield from ui.move(at)
    ui.send("NUMPAD_7", "PRESS", at)
    ui.send("NUMPAD_PERIOD", "PRESS", at)
    yield from ui.settle()
    for _ in range(math.ceil(math.log(metres * view.data.window_matrix[0][0] / 2, ZOOM))):
        ui.send("WHEELDOWNMOUSE", "PRESS", at)
    yield from ui.settle()
    for _ in range(5):  # out from under the sidebar
        ui.send("NUMPAD_6", "PRESS", at, ctrl=True)
    ui.send("NUMPAD_6", "RELEASE", at)
    yield from ui.settle()


def open_tab(name):
    """Tabs are no buttons, so it feels its way down them."""
    yield from key("N")
    sidebar = ui.region("VIEW_3D", "UI")
    yield from ui.until(ui.sidebar, "the sidebar opens")
    for y in range(sidebar.y + sidebar.height - 120, sidebar.y, -40):
        yield from ui.click((sidebar.x + sidebar.width - 10, y))
        if sidebar.active_panel_category == name:
            return
    raise AssertionError(f"the sidebar has no tab {name}")


def select_bone(name):
    yield from key("A", alt=True)
    yield from ui.choose("Select", "Select Pattern...", place=ui.editor("VIEW_3D"))
    yield from ui.fill("pattern", name, ui.popups)
    view = ui.region("VIEW_3D", "WINDOW")
    yield from ui.move((view.x + view.width - 5, view.y + 5))  # leaving the popup closes it
    yield from ui.until(lambda: not ui.popups(), "the popup closes")
    assert [bone.name for bone in bpy.context.selected_pose_bones] == [name]


def click_on(point, **modifiers):
    view = ui.region("VIEW_3D", "WINDOW")
    x, y = location_3d_to_region_2d(view, view.data, point)
    yield from ui.click((view.x + round(x), view.y + round(y)), **modifiers)


def browse(path, button, **fields):
    """In the file browser that is about to open."""
    yield from ui.until(lambda: ui.area("FILES"), "the file browser opens")
    browser = ui.editor("FILES")
    for name, value in {"directory": path.parent, "filename": path.name, **fields}.items():
        yield from ui.fill(name, value, browser)
    yield from ui.push(button, browser)
    yield from ui.until(lambda: not ui.area("FILES") and not ui.running(), f"{path.name} is read", patience=120)


def import_file(entry, path, button, **fields):
    yield from ui.choose("File", "Import", entry, place=ui.top_bar)
    yield from browse(path, button, **fields)


def install(path):
    yield from ui.choose("Edit", "Preferences...", place=ui.top_bar)
    yield from ui.until(lambda: ui.area("PREFERENCES"), "the preferences open")
    preferences = ui.editor("PREFERENCES")
    yield from ui.push("Get Extensions", preferences)
    arrow = max(preferences(), key=lambda button: sum(button.at))  # at the top right, with no label
    yield from ui.click(arrow.at)
    yield from ui.push("Install from Disk...", ui.popups)
    yield from browse(path, "Install from Disk")
    with ui.inside("PREFERENCES"):
        bpy.ops.wm.window_close()  # the virtual screen draws no title bar to click
    yield from ui.settle()
