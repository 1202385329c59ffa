"""The people of the examples, who should be told apart at a glance."""

import math
from collections.abc import Sequence
from typing import Any

from bpy.types import Context, Object
from mathutils import Matrix

from ...body.mannequin.surface import Paint
from ..feelings.personality import set_personality
from ..mannequin import SHIRT_COLOR, add_mannequin
from ..materials import Color, dye
from .blocks import Lump, add_lumps

PALE, TAN, BROWN, DARK = (0.85, 0.58, 0.42), (0.78, 0.44, 0.27), (0.5, 0.28, 0.15), (0.3, 0.16, 0.09)
BLACK, CHESTNUT, GINGER, BLOND, GREY = ((0.015, 0.012, 0.012), (0.085, 0.04, 0.022), (0.42, 0.12, 0.025),
                                        (0.62, 0.42, 0.12), (0.6, 0.6, 0.6))
NAVY, KHAKI, DENIM, WHITE = (0.035, 0.045, 0.075), (0.42, 0.32, 0.17), (0.06, 0.14, 0.32), (0.85, 0.85, 0.82)

# These two meet in more than one example.
ANN: dict[str, Any] = {"height": 1.62, "build": 0.35, "skin": PALE, "hair": GINGER, "shorts": WHITE,
                       "wears": "ponytail"}
BEN: dict[str, Any] = {"height": 1.9, "build": 0.6, "skin": DARK, "hair": BLACK, "shirt": (0.8, 0.22, 0.04)}

# The middles and radii of lumps, for someone 1.75 m tall, from the crown of the head. The face looks along -y.
Shape = Sequence[tuple[tuple[float, float, float], tuple[float, float, float]]]
HAIRDOS: dict[str, Shape] = {
    "bob": (((0, 0.032, -0.125), (0.105, 0.1, 0.12)), ((0, 0.04, -0.19), (0.108, 0.085, 0.06))),
    "bun": (((0, 0.095, -0.02), (0.052, 0.052, 0.05)),),
    "curls": (((0, 0.022, -0.05), (0.115, 0.122, 0.085)),),
    "ponytail": (((0, 0.122, -0.075), (0.036, 0.04, 0.036)), ((0, 0.152, -0.155), (0.034, 0.034, 0.09))),
}
HATS: dict[str, Shape] = {
    "cap": (((0, 0, -0.035), (0.098, 0.125, 0.062)), ((0, -0.115, -0.052), (0.078, 0.085, 0.011))),
    "beanie": (((0, 0, -0.025), (0.098, 0.125, 0.072)), ((0, 0, 0.05), (0.024, 0.024, 0.024))),
    "sun hat": (((0, 0, -0.025), (0.098, 0.122, 0.066)), ((0, 0, -0.045), (0.19, 0.205, 0.011))),
}


def add_person(
    context: Context, name: str, x: float, y: float, turned: float, *, floor: float = 0.0, height: float = 1.75,
    build: float = 0.5, shirt: Color = SHIRT_COLOR, shorts: Color = NAVY, skin: Color = TAN, hair: Color = CHESTNUT,
    wears: str = "", personality: str = "",
) -> Object:
    """`turned` is in degrees, from facing -y. What it `wears` is a hairdo, or a hat in the color of its shirt."""
    rig = add_mannequin(context, name, (x, y, floor), height, build, shirt, skin, hair)
    rig.rotation_euler.z, rig.show_in_front = math.radians(turned), False
    body = rig.children[0].data
    dye(body.materials[Paint.SHORTS], shorts)
    if wears:
        _put_on(rig, HAIRDOS.get(wears) or HATS[wears], hair if wears in HAIRDOS else shirt, height)
    if personality:
        set_personality([rig], personality)
    return rig


def _put_on(rig: Object, shape: Shape, color: Color, height: float) -> None:
    skin, head = rig.children[0], rig.data.bones["head"]
    lumps: list[Lump] = [(middle, radii, color) for middle, radii in shape]
    wear = add_lumps(skin.users_collection[0], f"{rig.name} Wear", lumps, detail=3)
    wear.data.transform(Matrix.Translation((0, 0, height)) @ Matrix.Scale((height / 1.75) ** 0.45, 4))
    wear.parent, wear.parent_type, wear.parent_bone = rig, "BONE", head.name
    wear.matrix_parent_inverse = (head.matrix_local @ Matrix.Translation((0, head.length, 0))).inverted()
