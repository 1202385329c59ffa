"""Two play tag among obstacles, and change places after a catch. Both have learned it by practice"""

import bpy

from ..trees.grow import Spec, grow
from . import cameras, look, pasture, scenery, troupe
from .blocks import add_blocks

SECONDS = 20
YARD = ((-8, -6), (8, -6), (8, 6), (-8, 6), (-8, -6))
OBSTACLES = (("Crates", (-3.6, 1.2), (1.6, 1.6, 1.1), (0.55, 0.3, 0.1)),
             ("Hedge", (3.2, 2.0), (3.0, 0.8, 1.0), (0.14, 0.33, 0.13)),
             ("Trough", (1.0, -2.3), (1.0, 1.6, 0.8), (0.42, 0.44, 0.48)))
CAUGHT = 1.1  # metres between their middles
HEAD_START = 3.0  # seconds


def build(context: bpy.types.Context) -> None:
    scene = context.scene
    yard = look.open_set(scene, "Yard", SECONDS)
    look.add_countryside(scene, clearing=10)
    scenery.add_paving(yard, YARD[0], columns=32, rows=24)
    pasture.add_fence(yard, "Fence", YARD, (0.8, 0.78, 0.72))
    for name, spot, size, color in OBSTACLES:
        add_blocks(yard, name, (*spot, 0), [((0, 0, size[2] / 2), size, color)])
    runner = troupe.add_person(context, "Runner", 0.5, 0.3, -90, height=1.64, build=0.35, hair=troupe.BLOND,
                               wears="ponytail")
    chaser = troupe.add_person(context, "Chaser", -5.5, -2.5, 90, shirt=(0.75, 0.12, 0.05), shorts=troupe.WHITE,
                               skin=troupe.DARK, hair=troupe.BLACK)
    for rig, other, turns in ((chaser, runner, (_chase, _flee)), (runner, chaser, (_flee, _chase))):
        rig.personae.tree = grow(f"{rig.name}'s Game", {"node": "Repeat", "forever": True, "children": [
            step for turn in turns for step in turn(other)]})
    camera = cameras.add_dolly(scene, [runner, chaser], (0, -6, 2.1), aim=1.05, lens=35)
    cameras.back_away(scene, camera, runner, chaser, beyond=2.5, rate=0.95)


def _chase(other: bpy.types.Object) -> list[Spec]:
    """Having caught the other, it makes off."""
    chase = {"node": "Goal", "label": "Chase", "limit": 16, "speed": 3.1, "brain": pasture.shipped_brain("chaser"),
             "wishes": [{"kind": "near", "target": other, "distance": CAUGHT}]}
    escape = {**_flight(other), "label": "Make Off", "endless": True}
    return [{"node": "Invert", "result": "succeed", "children": [chase]},
            {"node": "Timeout", "seconds": HEAD_START, "succeeds": True, "children": [escape]}]


def _flee(other: bpy.types.Object) -> list[Spec]:
    """Whoever is caught gives the other a head start."""
    caught = {"node": "Sequence", "children": [{"node": "stop"}, {"node": "shrug"}, {"node": "face", "target": other}]}
    return [{"node": "Invert", "result": "succeed", "children": [_flight(other)]},
            {"node": "Parallel", "children": [{"node": "Wait", "seconds": HEAD_START}, caught]}]


def _flight(other: bpy.types.Object) -> Spec:
    return {"node": "Goal", "label": "Flee", "limit": 16, "speed": 2.9, "brain": pasture.shipped_brain("runner"),
            "wishes": [{"kind": "away", "target": other, "distance": CAUGHT}]}
