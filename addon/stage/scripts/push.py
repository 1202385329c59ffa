"""Leans on a crate or a cart, and pushes it away."""

from ..play import Play, Script
from ..sliding import PUSH, slide


def act(play: Play) -> Script:
    return slide(play, PUSH)
