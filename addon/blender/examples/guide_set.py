"""The guide's yard: bins, litter, signs and a tree that grows with the score. Lengths are metres."""

import math
from dataclasses import dataclass

import bpy
from bpy.types import Collection, Object, Scene

from ..materials import Color, plain_material
from ..objects import add_collection, add_object
from . import cameras, look, scenery
from .blocks import Place, add_ball, add_blocks
from .tableware import add_table

KINDS: dict[str, tuple[str, Color]] = {
    "Paper": ("blue", (0.05, 0.2, 0.7)), "Glass": ("green", (0.05, 0.42, 0.12)), "Metal": ("yellow", (0.85, 0.6, 0.03))}
ORDER = ("Paper", "Glass", "Metal", "Glass", "Paper", "Glass", "Metal", "Glass", "Glass", "Paper", "Metal", "Paper")
BIN_SIZE, BIN_HEIGHT = 0.56, 0.62
TABLE, TABLE_HEIGHT = (-2.0, -0.5), 0.5
_LITTER: dict[str, list[tuple[Place, Place, Color]]] = {
    "Paper": [((0, 0, -0.07 + 0.03 * sheet), (0.26 - 0.02 * sheet, 0.2, 0.025), (0.85, 0.83, 0.76))
              for sheet in range(4)],
    "Glass": [((0, 0, 0), (0.09, 0.09, 0.18), (0.15, 0.6, 0.4)), ((0, 0, 0.14), (0.035, 0.035, 0.1), (0.15, 0.6, 0.4))],
    "Metal": [((0, 0, -0.01), (0.11, 0.11, 0.16), (0.62, 0.64, 0.68)),
              ((0, 0, -0.01), (0.114, 0.114, 0.08), (0.7, 0.06, 0.05))],
}
_INK, _CARD = (0.03, 0.03, 0.04), (0.95, 0.93, 0.85)
_SIGN = (0.75, 1.5, 1.98)


@dataclass(frozen=True)
class Yard:
    bins: dict[str, Object]
    all_bins: Collection
    litter: Collection
    kinds: dict[str, Collection]
    signs: Collection
    meter: Collection  # the tree's parts, in the order of their names
    pot: Object
    camera: Object
    close_up: Object


def add_yard(scene: Scene, seconds: int) -> Yard:
    yard = look.open_set(scene, "Yard", seconds)
    look.add_countryside(scene)
    scenery.add_paving(yard, (-3.5, -2), columns=14, rows=8)
    scenery.add_shrubs(yard, [(x, 3.6) for x in (-5.5, -3.2, 0.9, 6.2)])
    add_table(yard, TABLE, (1.0, 0.8, TABLE_HEIGHT))
    all_bins, litter, signs, meter = (
        add_collection(scene.collection, name) for name in ("Bins", "Litter", "Signs", "Meter"))
    bins = {kind: _add_bin(all_bins, kind, (0.1 + 0.8 * index, -0.5, 0)) for index, kind in enumerate(KINDS)}
    kinds = {kind: add_collection(litter, kind) for kind in KINDS}
    for index, kind in enumerate(ORDER):
        row, column = divmod(index, 3)
        at = TABLE[0] + 0.3 * (column - 1), TABLE[1] + 0.18 * (row - 1.5), TABLE_HEIGHT + 0.09
        add_blocks(kinds[kind], f"{index + 1:02} {kind}", at, _LITTER[kind])
    pot = add_blocks(yard, "Meter", (2.6, 1.3, 0), [((0, 0, 0.16), (0.42, 0.42, 0.32), (0.55, 0.22, 0.1))])
    _add_tree(meter, pot.location.x, pot.location.y)
    cameras.add_camera(scene, (0.2, -6.6, 1.9), (0.2, 0.4, 1.0), 40)
    close_up = cameras.add_camera(scene, (0.9, -2.7, 2.3), (0.9, -0.5, 0.42), 42, "Close-Up")
    return Yard(bins, all_bins, litter, kinds, signs, meter, pot, scene.camera, close_up)


def add_sign(yard: Yard, name: str, words: str) -> Object:
    """They are stacked like cards, until the guide hides them."""
    x, y, z = _SIGN
    sign = add_blocks(yard.signs, name, (x, y + 0.03 * len(yard.signs.objects) / 2, z),
                      [((0, 0, 0), (2.2, 0.02, 0.56), _CARD)])
    _add_words(yard.signs, sign, words, (0, -0.012, 0), 0.19, _INK)
    sign.display.show_shadows = False
    return sign


def _add_bin(collection: Collection, kind: str, at: Place) -> Object:
    half, color = BIN_SIZE / 2, KINDS[kind][1]
    walls = [((side * half * across, side * half * (1 - across), BIN_HEIGHT / 2),
              (0.03 if across else BIN_SIZE + 0.03, BIN_SIZE - 0.03 if across else 0.03, BIN_HEIGHT), color)
             for side in (-1, 1) for across in (0, 1)]
    floor = ((0, 0, 0.22), (BIN_SIZE - 0.03, BIN_SIZE - 0.03, 0.44), (0.04, 0.04, 0.04))
    bin_ = add_blocks(collection, f"{kind} Bin", at, [*walls, floor])
    _add_words(collection, bin_, kind, (0, -half - 0.018, 0.36), 0.17, _CARD)
    return bin_


def _add_tree(meter: Collection, x: float, y: float) -> None:
    add_blocks(meter, "Meter 1", (x, y, 0.32), [((0, 0, 0.5), (0.09, 0.09, 1.0), (0.3, 0.17, 0.08))])
    for number, (out, up, radius) in enumerate(((0, 1.45, 0.34), (-0.3, 1.18, 0.27), (0.3, 1.2, 0.28)), start=2):
        add_ball(meter, f"Meter {number}", (x + out, y, up), radius, (0.13, 0.42, 0.1))
    for number, (out, up) in enumerate(((-0.2, 1.3), (0.25, 1.15)), start=5):
        add_ball(meter, f"Meter {number}", (x + out, y - 0.29, up), 0.07, (0.8, 0.05, 0.03))


def _add_words(collection: Collection, parent: Object, words: str, at: Place, size: float, color: Color) -> Object:
    text = bpy.data.curves.new(f"{parent.name} Words", "FONT")
    text.body, text.size, text.align_x, text.align_y = words, size, "CENTER", "CENTER"
    text.materials.append(plain_material("Words", color, 0.9))
    obj = add_object(collection, text.name, text)
    obj.parent, obj.location, obj.rotation_euler.x, obj.hide_select = parent, at, math.pi / 2, True
    obj.display.show_shadows = False
    return obj
