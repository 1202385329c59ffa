"""Leans on a crate or a cart, and pushes it away."""

from ..furniture.sliding import PUSH, slide
from ..play import Play, Script


def act(play: Play) -> Script:
    return slide(play, PUSH)
