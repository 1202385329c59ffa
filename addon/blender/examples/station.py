"""Travellers queue at a gate, and take an escalator, the stairs or the lift to the platform"""

import bpy

from ..trees.grow import grow
from . import cameras, look, troupe
from . import station_set as parts
from .station_set import UPPER

SECONDS = 37
SHIRTS = ((0.6, 0.08, 0.05), (0.02, 0.36, 0.46), (0.85, 0.55, 0.05), (0.12, 0.35, 0.1), (0.35, 0.12, 0.45),
          (0.8, 0.78, 0.7), (0.05, 0.1, 0.35))
SKINS = (troupe.TAN, troupe.DARK, troupe.PALE, troupe.BROWN)
SHORTS = (troupe.NAVY, troupe.KHAKI, troupe.DENIM)
HEADS = ((troupe.GINGER, "bob"), (troupe.BLACK, ""), (troupe.BLOND, "ponytail"), (troupe.BLACK, "curls"),
         (troupe.CHESTNUT, "bun"), (troupe.GREY, "cap"))
# Name, where each starts, and the tree. Which way they take, and who goes first, is up to them.
TRAVELLERS = (
    ("Ada", (-11.2, 0.6, 0), "Catch the Train"), ("Ben", (-12.4, -0.9, 0), "Hurry"),
    ("Cleo", (-12.8, 1.9, 0), "Catch the Train"), ("Dev", (-14, 0.2, 0), "Catch the Train"),
    ("Eve", (-15, -2, 0), "Hurry"), ("Finn", (-16.2, 2.6, 0), "Catch the Train"),
    ("Gus", (-17.2, -0.5, 0), "Catch the Train"), ("Hana", (-6.5, -1.8, 0), "Catch the Train"),
    ("Ivo", (-7, 3.5, 0), "Step-Free"), ("June", (8, -1.5, UPPER), "Go Home"), ("Kit", (10.5, 2, UPPER), "Go Home"),
)


def build(context: bpy.types.Context) -> None:
    scene = context.scene
    station = look.open_set(scene, "Station", SECONDS)
    parts.add_floor(station, "Entrance", "square", (-20, -12), (-12, 6))
    parts.add_floor(station, "Concourse", "floor", (-12, 12), (-12, 6))
    parts.add_floor(station, "Gallery", "floor", (4, 8), (-4, 6), UPPER)
    parts.add_floor(station, "Platform", "platform", (8, 12), (-4, 6), UPPER)
    parts.add_surroundings(station)
    parts.add_escalator(station, "Up Escalator", 4, -2.8)
    parts.add_escalator(station, "Down Escalator", 4, -1.3, runs_down=True)
    parts.add_stairs(station, 4, 1.1, 2)
    parts.add_lift(station, 3, 4.3)
    parts.add_gate(station, -8.5, 0.6)
    parts.add_railings(station, [
        (-8.5 - 12j, -8.5 - 0.1j, 0), (-8.5 + 1.3j, -8.5 + 6j, 0), (4.05 - 3.95j, 12 - 3.95j, UPPER),
        *((4.05 + 1j * a, 4.05 + 1j * b, UPPER) for a, b in ((-3.95, -3.5), (-0.6, 0.05), (2.15, 3.2), (5.4, 5.9)))])

    def errand(place: str, **how: bool) -> dict:
        return {"node": "Sequence", "children": [{"node": "GoTo", "place": place, **how}, {"node": "idle"}]}

    trees = {name: grow(name, spec) for name, spec in {
        "Catch the Train": errand("Platform"), "Hurry": errand("Platform", fastest=True),
        "Step-Free": errand("Platform"), "Go Home": errand("Entrance")}.items()}
    rigs = {}
    for nth, (name, (x, y, z), tree) in enumerate(TRAVELLERS):
        hair, wears = HEADS[nth % len(HEADS)]
        rigs[name] = rig = troupe.add_person(
            context, name, x, y, -90 if tree == "Go Home" else 90, floor=z, height=1.62 + 0.055 * (3 * nth % 5),
            shirt=SHIRTS[nth % len(SHIRTS)], shorts=SHORTS[nth % len(SHORTS)], skin=SKINS[nth % len(SKINS)], hair=hair,
            wears=wears)
        rig.personae.tree, rig.personae.enter_moving = trees[tree], True
        rig.personae.smart.wheelchair = tree == "Step-Free"

    cameras.cut(scene, {
        0: cameras.add_camera(scene, (-14.5, -12.5, 5), (-6.5, 1, 1.6), 28),
        4: cameras.add_camera(scene, (-12.6, -6.2, 1.9), (-10.6, 0.3, 1.15), 34, "Gate Camera"),
        9.5: cameras.add_dolly(scene, [rigs["Ivo"]], (-5.2, 1.1, 1.0), 0.15, 35, "Lift Camera", climbs=True),
        19: cameras.add_dolly(scene, [rigs["Cleo"]], (-2.4, -5.4, 1.9), 0.2, 35, "Escalator Camera", climbs=True),
        31: cameras.add_camera(scene, (3.5, -9.5, 6.2), (7, 0, 3.9), 32, "Platform Camera")})
