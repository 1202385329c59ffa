"""What makes a dressed rig a keyed member: its party, pace, personality and tree."""

import random

import bpy
from bpy.types import Object

from ...mind.feelings import presets
from ..feelings.personality import set_temperament
from ..nodes.tree import TREE_TYPE
from ..trees.grow import grow

# Seconds of a stay, and the pastimes.
TREES = {"Commuter": (0.8, ""), "Stroller": (4.0, "idle, idle, phone"), "Caller": (6.0, "phone"),
         "Companion": (5.0, "talk, talk, idle")}
PERSONALITIES = {"neutral": 5, "cheerful": 2, "confident": 2, "curious": 2, "kind": 2, "stoic": 2, "shy": 1,
                 "gloomy": 1, "excitable": 1, "haughty": 0.5, "irritable": 0.5}
SPREAD = 0.12


def enrol(rig: Object, crowd: Object, party: int, pace: float, has_company: bool, chance: random.Random,
          is_its_own: bool = False) -> None:
    """One that `is_its_own` keeps the tree and personality that it has."""
    member = rig.personae.member
    member.crowd, member.party, member.pace = crowd, party, pace
    rig.personae.locked = crowd.personae.crowd.locked
    if not (is_its_own and rig.personae.tree):
        rig.personae.tree = _tree("Companion" if has_company else chance.choice(list(TREES)[:-1]))
    if not is_its_own:
        (preset,) = chance.choices(list(PERSONALITIES), list(PERSONALITIES.values()))
        temperament = presets.shipped()[preset].temperament
        set_temperament(rig, presets.varied(temperament, SPREAD, chance.getrandbits(30), ""), preset)


def _tree(kind: str) -> bpy.types.NodeTree:
    """All crowds share them, so an edit to one reaches everyone of its kind."""
    tree = bpy.data.node_groups.get(f"Crowd {kind}")
    if tree is not None and tree.bl_idname == TREE_TYPE:
        return tree
    seconds, pastimes = TREES[kind]
    return grow(f"Crowd {kind}", {"node": "Repeat", "forever": True, "children": [
        {"node": "Errand", "seconds": seconds, "pastimes": pastimes}]})
