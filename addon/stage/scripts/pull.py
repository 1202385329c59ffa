"""Takes hold of a crate or a cart, and pulls it along, walking backward."""

from ..play import Play, Script
from ..sliding import PULL, slide


def act(play: Play) -> Script:
    return slide(play, PULL)
