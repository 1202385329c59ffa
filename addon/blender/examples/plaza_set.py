"""The plaza's floors, its row of houses and its stall. Lengths are metres."""

from bpy.types import Collection, Object, Scene

from ..places.tags import tag
from . import scenery, tableware
from .blocks import Block, add_blocks
from .look import LAWN

FRONTS = ((0.85, 0.42, 0.3), (0.9, 0.78, 0.55), (0.4, 0.62, 0.62), (0.92, 0.62, 0.3), (0.62, 0.68, 0.85))
TRIM, GLASS, ROOF, RED = (0.92, 0.9, 0.84), (0.16, 0.3, 0.42), (0.42, 0.14, 0.09), (0.8, 0.04, 0.06)
HOUSE, ROW = 4.0, 16.0  # the width of one, and the y of them all
STALL, COUNTER = (-2.15, 0.75), 0.9


def add_plaza(scene: Scene, plaza: Collection) -> Object:
    """Returns the present."""
    tag(scenery.add_tiles(plaza, "Square", (-10, -5), columns=40, rows=23), "square")
    tag(scenery.add_tiles(plaza, "Promenade", (-10, 6.5), columns=40, rows=13), "sidewalk")
    lawn = add_blocks(plaza, "Lawn", (0, 0, -0.06), [((0, 0, 0), (400, 400, 0.1), LAWN)])
    houses = add_blocks(plaza, "Houses", (0, ROW, 0), [block for nth in range(-3, 4) for block in _house(nth)])
    lawn.personae.place.is_dressing = houses.personae.place.is_dressing = True
    scenery.add_shrubs(plaza, [(x, 14.4) for x in (-10, -6, -2, 2, 6, 10)])
    x, y = STALL
    tableware.add_table(plaza, STALL, (1.0, 0.6, COUNTER))
    for across, back in (-0.38, 0), (-0.29, -0.05), (-0.2, 0.02), (-0.11, -0.06):
        tableware.add_apple(plaza, (x + across, y + back, COUNTER))
    return add_blocks(scene.collection, "Present", (x + 0.33, y - 0.1, COUNTER), [
        ((0, 0, 0.1), (0.26, 0.26, 0.2), RED), ((0, 0, 0.101), (0.264, 0.05, 0.202), TRIM),
        ((0, 0, 0.102), (0.05, 0.264, 0.204), TRIM), ((0, 0, 0.22), (0.11, 0.06, 0.04), TRIM)])


def _house(nth: int) -> list[Block]:
    x, height = HOUSE * nth, 3.0 + 0.45 * (nth * 2 % 3)
    blocks: list[Block] = [((x, 2, height / 2), (HOUSE, 4, height), FRONTS[nth % len(FRONTS)]),
                           ((x, 2, height + 0.12), (HOUSE, 4.5, 0.25), ROOF),
                           ((x - 1.1, 0, 1.05), (1.1, 0.08, 2.3), TRIM), ((x - 1.1, 0, 1), (0.9, 0.12, 2.2), ROOF)]
    for across in 0.2, 1.3:
        blocks += [((x + across, 0, 1.9), (0.9, 0.08, 1.4), TRIM), ((x + across, 0, 1.9), (0.72, 0.12, 1.22), GLASS)]
    return blocks
