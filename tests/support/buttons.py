"""The buttons that a windowed Blender has drawn, with their labels and places.

Python is told neither, so they are read from Blender's own structures. The offsets are those of 4.3 on 64 bits.
"""

import ctypes
import struct
from typing import NamedTuple

import bpy

VERSION = (4, 3)
WINDOW_GLOBAL_AREAS, SCREEN_POPUPS, AREA_REGIONS = 168, 256, 120
REGION_RECT, REGION_BLOCKS = 168, 240
BLOCK_BUTTONS, BLOCK_PANEL, BLOCK_MATRIX = 16, 32, 488
PANEL_NAME, PANEL_RECT, PANEL_FLAG = 96, 104, 130
BUTTON_FLAG, BUTTON_TYPE, BUTTON_TEXT, BUTTON_RECT, BUTTON_PROPERTY, BUTTON_OPERATOR = 24, 36, 64, 136, 560, 576
PROPERTY_NAME, OPERATOR_NAME = 24, 8
HIDDEN, CLOSED, LABEL = 1 << 4, 1 << 2, 20
HEADER = 12  # pixels from a panel's top to the middle of its header


class Button(NamedTuple):
    label: str
    kind: str  # "control", "label", "open panel" or "closed panel"
    name: str  # of its operator, as PERSONAE_OT_bake, or of its property
    at: tuple[int, int]  # its middle, in the window
    region: tuple[int, int, int, int]  # left, right, bottom and top

    @property
    def scrolled(self):
        """How far it lies above its region, or below if negative."""
        _, _, bottom, top = self.region
        return self.at[1] - min(max(self.at[1], bottom + 6), top - 6)


def in_region(region):
    return _buttons(region.as_pointer())


def in_popups(window):
    """A list for each open menu or dialog, a submenu after its parent."""
    return [_buttons(popup) for popup in _each(window.screen.as_pointer() + SCREEN_POPUPS)]


def in_top_bar(window):
    top_bar = _each(window.as_pointer() + WINDOW_GLOBAL_AREAS)[0]
    return [button for region in _each(top_bar + AREA_REGIONS) for button in _buttons(region)]


def _buttons(region):
    bounds = _read("4i", region + REGION_RECT)
    return [button for block in _each(region + REGION_BLOCKS) for button in _of_block(block, bounds)]


def _of_block(block, bounds):
    (left, right, bottom, top), matrix = bounds, _read("16f", block + BLOCK_MATRIX)
    panel = _pointer(block + BLOCK_PANEL)
    panel_x, panel_y, width, height = _read("4i", panel + PANEL_RECT) if panel else (0, 0, 0, 0)

    def in_window(x, y):
        return (round(left + (right - left + 1) * (1 + (x + panel_x) * matrix[0] + matrix[12]) / 2),
                round(bottom + (top - bottom + 1) * (1 + (y + panel_y) * matrix[5] + matrix[13]) / 2))

    if panel:
        kind = "closed panel" if _read("h", panel + PANEL_FLAG)[0] & CLOSED else "open panel"
        yield Button(_text(panel + PANEL_NAME), kind, "", in_window(width / 3, height + HEADER), bounds)
    for button in _each(block + BLOCK_BUTTONS):
        if not _read("i", button + BUTTON_FLAG)[0] & HIDDEN:
            x0, x1, y0, y1 = _read("4f", button + BUTTON_RECT)
            operator, prop = _pointer(button + BUTTON_OPERATOR), _pointer(button + BUTTON_PROPERTY)
            name = _text(operator + OPERATOR_NAME) if operator else _text(prop + PROPERTY_NAME) if prop else ""
            kind = "label" if _read("i", button + BUTTON_TYPE)[0] >> 9 == LABEL else "control"
            label = _text(button + BUTTON_TEXT).split("|")[0].rstrip(": ")  # a shortcut follows the bar
            yield Button(label, kind, name, in_window((x0 + x1) / 2, (y0 + y1) / 2), bounds)


def _each(linked_list):
    items, item = [], _pointer(linked_list)
    while item:
        items.append(item)
        item = _pointer(item)
    return items


def _text(address):
    return ctypes.string_at(start).decode(errors="replace") if (start := _pointer(address)) else ""


def _pointer(address):
    return _read("P", address)[0]


def _read(form, address):
    assert bpy.app.version[:2] == VERSION, f"{__file__} holds the offsets of Blender {VERSION}: measure this one's"
    return struct.unpack(form, ctypes.string_at(address, struct.calcsize(form)))
