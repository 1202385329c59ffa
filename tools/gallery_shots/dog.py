"""Dog."""

from bpy.types import Object

from .stagecraft import character, mark, step


def _dog(at: tuple[float, float, float] = (0, 0, 0), turned: float = -25) -> Object:
    return character("Rex", at, turned, kind="dog")


def dog_walk() -> tuple[int, int]:
    step(_dog((1, 0.5, 0), -45), "walk", distance=3)
    return 36, 49


def dog_trot() -> tuple[int, int]:
    step(_dog((2, 2, 0), -45), "trot", distance=7)
    return 36, 45


def dog_sit() -> tuple[int, int]:
    step(_dog(), "sit")
    return 1, 36


def dog_stand_up() -> tuple[int, int]:
    rex = _dog()
    step(rex, "sit")
    step(rex, "stand_up")
    return 34, 56


def dog_bark() -> tuple[int, int]:
    step(_dog(), "bark")
    return 1, 16


def dog_wag() -> tuple[int, int]:
    step(_dog(turned=15), "wag")
    return 18, 25


def dog_look_at() -> tuple[int, int]:
    rex = _dog()
    step(rex, "sit")
    step(rex, "look_at", mark("Treat", (1.2, -2, 1.1)))
    return 32, 62
