"""Sitting, doors, crates and climbing."""

from bpy.types import Object
from mathutils import Matrix

from .stagecraft import Place, box, character, step

PAINT = (0.25, 0.42, 0.5)


def _joined(whole: Object, *pieces: tuple[Place, Place]) -> Object:
    for centre, size in pieces:
        piece = box(f"{whole.name} Piece", centre, size)
        piece.parent, piece.matrix_parent_inverse = whole, Matrix.Translation(-whole.location)
    return whole


def _chair() -> Object:
    legs = [((x, y, 0.2), (0.04, 0.04, 0.4)) for x in (-0.2, 0.2) for y in (0.2, 0.6)]
    return _joined(box("Chair", (0, 0.4, 0.425), (0.46, 0.46, 0.05)), ((0, 0.61, 0.68), (0.46, 0.04, 0.46)), *legs)


def sit() -> tuple[int, int]:
    step(character(at=(-1.4, -0.7, 0), turned=90), "sit", _chair())
    return 1, 170


def stand_up() -> tuple[int, int]:
    rig = character(at=(0, -0.03, 0))
    step(rig, "sit", _chair())
    step(rig, "idle", seconds=1)
    step(rig, "stand_up")
    return 66, 135


def open() -> tuple[int, int]:
    door = _joined(box("Door", (0, 0, 1.02), (0.04, 0.9, 2.04), PAINT), ((0, -0.37, 1), (0.16, 0.05, 0.05)))
    for y in (-0.5, 0.5):
        box("Post", (0, y, 1.05), (0.1, 0.08, 2.1))
    box("Lintel", (0, 0, 2.1), (0.1, 1.08, 0.08))
    step(character(at=(-1.6, -0.3, 0), turned=90), "open", door)
    return 1, 140


def push() -> tuple[int, int]:
    step(character(at=(-1.6, 0, 0), turned=90), "push", box("Crate", (-0.2, 0, 0.65), (0.8, 0.8, 1.3)))
    return 1, 120


def pull() -> tuple[int, int]:
    step(character(at=(0, 0, 0), turned=90), "pull", box("Crate", (1.1, 0, 0.5), (0.7, 0.6, 1.0)))
    return 1, 140


def climb() -> tuple[int, int]:
    step(character(at=(-1.1, 0, 0), turned=90), "climb", box("Box", (0.5, 0, 0.5), (1.1, 1.2, 1.0)))
    return 1, 145
