"""Takes hold of a crate or a cart, and pulls it along, walking backward."""

from ..furniture.sliding import PULL, slide
from ..play import Play, Script


def act(play: Play) -> Script:
    return slide(play, PULL)
