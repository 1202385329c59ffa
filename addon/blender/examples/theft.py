"""Two carry off a crate, and a neighbour phones for help. Move the Officer further away, and they escape"""

from functools import partial

import bpy
from bpy.types import Object, Scene

from ..events.editing import add_event, add_roles, add_row, add_starting_fact
from ..objects import add_object
from ..trees.grow import grow
from ..trees.steps import add_step
from . import cameras, look, scenery, troupe
from .blocks import add_blocks

SECONDS = 23
BRICK, PLASTER, DARK, WOOD, BATTEN = ((0.55, 0.25, 0.17), (0.9, 0.68, 0.36), (0.1, 0.2, 0.3), (0.62, 0.42, 0.2),
                                      (0.36, 0.22, 0.1))
AWNING = (0.7, 0.08, 0.06)


def build(context: bpy.types.Context) -> None:
    scene = context.scene
    street = look.open_set(scene, "Street", SECONDS)
    look.add_countryside(scene, clearing=40)
    scenery.add_paving(street, (-14, -7), columns=120, rows=22)
    scenery.add_shrubs(street, [(x, 5.4) for x in (-12, -9.5, 10, 13, 16)])
    _add_houses(street)
    crate = add_blocks(scene.collection, "Crate", (1.2, 0.6, 0), [
        ((0, 0, 0.27), (0.98, 0.48, 0.54), WOOD),
        *(((x, 0, 0.275), (0.08, 0.5, 0.55), BATTEN) for x in (-0.46, 0, 0.46))])

    person = partial(troupe.add_person, context)

    def mark(name: str, x: float, y: float) -> Object:
        spot = add_object(scene.collection, name)
        spot.location, spot.empty_display_size = (x, y, 0), 0.4
        return spot

    neighbor = person("Neighbor", 4.6, 3.4, -45, height=1.62, build=0.6, shirt=(0.8, 0.2, 0.4), shorts=troupe.WHITE,
                      skin=troupe.PALE, hair=troupe.GREY, wears="bun")
    sly = person("Sly", 0.25, 0.6, 90, height=1.7, build=0.3, shirt=(0.2, 0.27, 0.1), skin=troupe.PALE, wears="beanie")
    rex = person("Rex", 2.15, 0.6, -90, height=1.84, build=0.75, shirt=(0.07, 0.07, 0.08), shorts=troupe.KHAKI,
                 wears="beanie")
    officer = person("Officer", 10, -2, -90, height=1.86, build=0.6, shirt=(0.03, 0.12, 0.55), skin=troupe.DARK,
                     hair=troupe.BLACK, wears="cap")
    cameras.add_dolly(scene, [rex], (-0.9, -6.6, 1.5), aim=1.1, lens=42)

    add_starting_fact(scene, "thieves at large")
    hideout = mark("Hideout", -4.3, 0.6)
    _add_theft(scene, rex, sly, crate, hideout)
    _add_law(scene, rex, sly, crate, neighbor, officer, mark("Scene of the Crime", -0.1, -2.4), hideout)
    _add_custody(scene, rex, sly, officer, mark("Way Off, Left", -1.7, -3.9), mark("Way Off, Right", -0.1, -4.1))
    rex.personae.tree = grow("Rex Behavior", {
        "node": "Selector", "fall_back": True,
        "children": [{"node": "Achieve", "words": "loot hidden"}, {"node": "Wait"}]})
    add_step(sly, "face", rex)
    add_step(neighbor, "face", crate)
    add_step(officer, "idle")


def _add_houses(street: bpy.types.Collection) -> None:
    windows = [((x, -1.0, z), (1.0, 0.06, 1.1), DARK) for x in (-3, -0.9, 3.2) for z in (1.6, 3.9)]
    frames = [((x, -0.99, z), (1.2, 0.06, 1.3), troupe.WHITE) for (x, _, z), *_ in windows]
    awning = [((x / 2 - 3.7, -1.3, 2.45), (0.5, 0.7, 0.16), (AWNING, troupe.WHITE)[x % 2]) for x in range(8)]
    add_blocks(street, "Shop", (3.4, 5.2, 0), [((0, 0, 2.6), (9, 2, 5.2), PLASTER), *windows, *frames, *awning,
                                                ((1.2, -1.0, 1.05), (1.0, 0.06, 2.1), (0.1, 0.3, 0.25))])
    # A yard with a gateway. Its near wall is low, so that the camera sees what the street does not.
    add_blocks(street, "Yard", (-2.6, 0.6, 0), [
        ((0, 2.2, 1.15), (0.25, 2.8, 2.3), BRICK), ((0, -1.3, 1.15), (0.25, 1.0, 2.3), BRICK),
        ((-2.5, 3.5, 1.15), (5, 0.25, 2.3), BRICK), ((-2.6, -1.68, 0.25), (5, 0.25, 0.5), BRICK)])


def _add_theft(scene: Scene, boss: Object, mate: Object, crate: Object, hideout: Object) -> None:
    event = add_event(scene, "Conspire")
    add_roles(event, Boss=boss, Mate=mate)
    add_row(event, "steps", role="Boss", motion="talk", target="Mate", seconds=1.2, pace=1.4)
    add_row(event, "steps", role="Mate", motion="nod", target="Boss", together=True)
    add_row(event, "effects", words="plot agreed")

    event = add_event(scene, "Steal")
    add_roles(event, Boss=boss, Mate=mate, Loot=crate, Hideout=hideout)
    add_row(event, "needs", words="plot agreed")
    add_row(event, "needs", words="thieves at large")
    add_row(event, "steps", role="Boss", motion="carry_together", target="Loot", partner="Mate", destination="Hideout")
    add_row(event, "effects", words="loot hidden")

    event = add_event(scene, "Gloat", start="coincidence")
    add_roles(event, Boss=boss, Mate=mate)
    add_row(event, "rules", test="fact", words="loot hidden")
    add_row(event, "steps", role="Boss", motion="cheer")
    add_row(event, "steps", role="Mate", motion="clap", together=True)


def _add_law(scene: Scene, boss: Object, mate: Object, crate: Object, neighbor: Object, officer: Object,
             spot: Object, hideout: Object) -> None:
    event = add_event(scene, "Report", start="coincidence")
    add_roles(event, Witness=neighbor, Thief=boss)
    add_row(event, "rules", test="during", subject="Thief", event="Steal")
    add_row(event, "rules", test="sees", subject="Witness", object="Thief", distance=10)
    add_row(event, "steps", role="Witness", motion="wait", seconds=0.4)
    add_row(event, "steps", role="Witness", motion="phone", pace=1.25, seconds=3)
    add_row(event, "effects", words="theft reported")

    event = add_event(scene, "Respond", start="coincidence")
    add_roles(event, Officer=officer, Scene=spot, Witness=neighbor)
    add_row(event, "rules", test="fact", words="theft reported")
    add_row(event, "needs", words="thieves at large")
    add_row(event, "steps", role="Officer", motion="run", target="Scene")
    add_row(event, "steps", role="Officer", motion="face", target="Witness")
    add_row(event, "steps", role="Officer", motion="shrug")
    add_row(event, "steps", role="Witness", motion="scold", target="Officer", together=True)

    event = add_event(scene, "Arrest", start="coincidence", priority=5)
    add_roles(event, Officer=officer, Boss=boss, Mate=mate, Loot=crate, Hideout=hideout)
    add_row(event, "rules", test="during", subject="Boss", event="Steal")
    add_row(event, "rules", test="sees", subject="Officer", object="Loot", distance=6)
    add_row(event, "rules", test="near", subject="Loot", object="Hideout", distance=1.7, invert=True)
    add_row(event, "steps", role="Officer", motion="run", target="Boss", distance=1.8)
    add_row(event, "steps", role="Boss", motion="face", target="Officer", together=True)
    add_row(event, "steps", role="Mate", motion="face", target="Officer", together=True)
    add_row(event, "steps", role="Officer", motion="scold", target="Boss")
    add_row(event, "effects", words="thieves at large", invert=True, early=True)
    add_row(event, "effects", words="thieves arrested")


def _add_custody(scene: Scene, boss: Object, mate: Object, officer: Object, left: Object, right: Object) -> None:
    """Two events that share the thieves: one has their arms, and the other their legs."""
    event = add_event(scene, "Hands Up", start="coincidence")
    add_roles(event, Boss=boss, Mate=mate)
    add_row(event, "rules", test="fact", words="thieves at large", invert=True)
    add_row(event, "steps", role="Boss", motion="wait", seconds=0.7)
    add_row(event, "steps", role="Boss", motion="surrender", seconds=SECONDS)
    add_row(event, "steps", role="Mate", motion="surrender", seconds=SECONDS, together=True)

    event = add_event(scene, "March Off", start="coincidence")
    add_roles(event, Officer=officer, Boss=boss, Mate=mate, Left=left, Right=right)
    add_row(event, "rules", test="fact", words="thieves arrested")
    add_row(event, "steps", role="Officer", motion="point", target="Right")
    add_row(event, "steps", role="Boss", motion="walk", target="Right", speed=0.8)
    add_row(event, "steps", role="Mate", motion="walk", target="Left", speed=0.8, together=True)
    add_row(event, "steps", role="Officer", motion="follow", target="Boss", distance=1.6, seconds=8, together=True)
