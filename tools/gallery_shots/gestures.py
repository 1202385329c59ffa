"""Gestures, and motions of the whole body that need no prop."""

from .stagecraft import box, character, mark, step

Span = tuple[int, int]


def _alone(motion: str, first: int, last: int) -> Span:
    step(character(), motion)
    return first, last


def walk() -> Span:
    rig = character(at=(-1.2, 0, 0), turned=90)
    rig.personae.enter_moving = True
    step(rig, "walk")
    return 14, 25


def run() -> Span:
    rig = character(at=(-1, 0, 0), turned=90)
    rig.personae.enter_moving = True
    step(rig, "run")
    return 4, 11


def turn() -> Span:
    step(character(), "turn", angle=2.4)
    return 1, 41


def wave() -> Span:
    return _alone("wave", 3, 25)


def nod() -> Span:
    return _alone("nod", 5, 28)


def shake_head() -> Span:
    return _alone("shake_head", 1, 29)


def look_at() -> Span:
    bird = mark("Bird", (-2, -2, 2.6))
    bird.keyframe_insert("location", frame=10)
    bird.location = 2, -1, 0.3
    bird.keyframe_insert("location", frame=50)
    step(character(), "look_at", bird)
    return 1, 51


def point() -> Span:
    step(character(), "point", mark("Sight", (-1.5, -3, 2.2)))
    return 3, 23


def talk() -> Span:
    return _alone("talk", 12, 72)


def shrug() -> Span:
    return _alone("shrug", 2, 30)


def clap() -> Span:
    return _alone("clap", 4, 21)


def cheer() -> Span:
    return _alone("cheer", 3, 28)


def bow() -> Span:
    return _alone("bow", 5, 55)


def cry() -> Span:
    return _alone("cry", 5, 55)


def scold() -> Span:
    return _alone("scold", 3, 23)


def cower() -> Span:
    return _alone("cower", 2, 22)


def surrender() -> Span:
    return _alone("surrender", 2, 36)


def flex() -> Span:
    return _alone("flex", 4, 62)


def crouch() -> Span:
    return _alone("crouch", 3, 28)


def jump() -> Span:
    return _alone("jump", 7, 32)


def dodge() -> Span:
    ball = box("Ball", (0.1, -5, 1.6), (0.16, 0.16, 0.16), (0.9, 0.3, 0.1))
    ball.keyframe_insert("location", frame=1)
    ball.location.y = 5
    ball.keyframe_insert("location", frame=60)
    step(character(), "dodge", ball)
    return 20, 40
