"""Two-person motions."""

from bpy.types import Object

from .stagecraft import Place, box, character, step


def _partner(at: Place, turned: float) -> Object:
    return character("Ben", at, turned, height=1.88, color=(0.75, 0.25, 0.08), skin_color=(0.3, 0.16, 0.09))


def handshake() -> tuple[int, int]:
    ben = _partner((1, 0, 0), -90)
    step(character(at=(-1, 0, 0), turned=90, height=1.65), "handshake", ben)
    return 10, 115


def give() -> tuple[int, int]:
    ben = _partner((0.7, 0, 0), -90)
    box("Table", (-1, 0.65, 0.4), (0.5, 0.5, 0.8))
    bottle = box("Bottle", (-1, 0.5, 0.9), (0.06, 0.06, 0.2), (0.2, 0.55, 0.25))
    step(character(at=(-1, 0, 0), turned=180, height=1.65), "give", bottle, partner=ben)
    return 70, 160


def carry_together() -> tuple[int, int]:
    ben = _partner((0.45, 0, 0), -90)
    crate = box("Crate", (-0.55, 0, 0.2), (1.1, 0.45, 0.4))
    step(character(at=(-1.5, 0, 0), turned=90, height=1.7), "carry_together", crate, partner=ben, distance=1.1)
    return 30, 215


def help_climb() -> tuple[int, int]:
    ledge = box("Ledge", (-0.45, 0.3, 0.45), (1.5, 1.5, 0.9))
    ann = character(at=(0.8, 0, 0), turned=-90, height=1.6)
    step(_partner((-0.2, 0.6, 0.9), 70), "help_climb", ledge, partner=ann)
    return 30, 160
