"""Reaching for things, and using them."""

from bpy.types import Object

from .stagecraft import Place, box, character, mark, step

RED, BLUE, BLACK = (0.8, 0.1, 0.06), (0.1, 0.6, 0.85), (0.03, 0.03, 0.04)


def reach() -> tuple[int, int]:
    box("Shelf", (0.1, -0.55, 1.85), (0.8, 0.3, 0.04))
    step(character(at=(0, 0, 0), turned=0), "reach", mark("High", (-0.1, -0.38, 1.95)))
    return 1, 100


def pick_up() -> tuple[int, int]:
    step(character(), "pick_up", box("Bottle", (-0.2, -0.46, 0.11), (0.06, 0.06, 0.22), BLUE))
    return 1, 75


def put_down() -> tuple[int, int]:
    rig = _at_table("pick_up", "Bottle", (0.06, 0.06, 0.2), BLUE)
    step(rig, "put_down")
    return 40, 165


def carry() -> tuple[int, int]:
    rig = character(at=(-0.9, 0, 0), turned=90)
    step(rig, "carry", box("Box", (-0.4, 0, 0.14), (0.28, 0.38, 0.28)))
    step(rig, "carry", mark("There", (1.2, 0, 0)))
    return 1, 135


def eat() -> tuple[int, int]:
    _at_table("eat", "Bun", (0.065, 0.06, 0.08), RED)
    return 30, 135


def drink() -> tuple[int, int]:
    _at_table("drink", "Bottle", (0.06, 0.06, 0.2), BLUE)
    return 30, 135


def phone() -> tuple[int, int]:
    _at_table("phone", "Phone", (0.07, 0.14, 0.01), BLACK)
    return 30, 160


def _at_table(motion: str, name: str, size: Place, color: Place) -> Object:
    rig = character(turned=20)
    box("Table", (-0.05, -0.5, 0.38), (0.4, 0.3, 0.76))
    step(rig, motion, box(name, (0.02, -0.45, 0.76 + size[2] / 2), size, color))
    return rig
