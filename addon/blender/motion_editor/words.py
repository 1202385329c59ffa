"""Motions, joints and moves as menus and lists name them."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import bpy

from ...motion.assemblies.assembly import Library, Use
from ..cast import active_character

if TYPE_CHECKING:
    from ...motion.assemblies.editing import Move
    from ...motion.catalog import Motion

Item = tuple[str, str, str]  # an enum's identifier, label and tooltip


def active_kind(context: bpy.types.Context) -> str:
    rig = active_character(context)
    return rig.personae.rig.kind if rig else "human"


def menu_items(motions: "Iterable[Motion]") -> list[Item]:
    """With a heading for each category, which makes a column of it."""
    from ...motion.catalog import by_category

    return [item for category, each in by_category(motions).items()
            for item in [("", category, ""), *((motion.name, motion.label, motion.description) for motion in each)]]


def joint_label(joint: str) -> str:
    stem, _, side = joint.partition(".")
    words = f"{stem[:-1]} {stem[-1]}" if stem[-1].isdigit() else stem.replace("_", " ")
    return f"{ {'L': 'left', 'R': 'right', '': ''}[side]} {words}".strip().title()


def move_label(move: "Move", library: Library) -> str:
    if isinstance(move, Use):
        label = library[move.name].label if move.name in library else move.name
        return label + {"same": "", "other": ", other side", "both": ", both sides"}[move.side]
    return joint_label(move.joint) + (": released" if move.release else f" at {move.at}" if move.at else "")
