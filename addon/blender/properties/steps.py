"""`WindowManager.personae_step`: the row that is chosen in the Steps panel."""

import bpy
from bpy.props import IntProperty

from ..cast import active_character
from ..trees import outline
from ..trees.outline import chosen_step


def _get_chosen(_manager: bpy.types.WindowManager) -> int:
    node = chosen_step(bpy.context)
    return node.id_data.nodes.find(node.name) if node else -1


def _set_chosen(_manager: bpy.types.WindowManager, index: int) -> None:
    rig = active_character(bpy.context)
    if rig and rig.personae.tree and 0 <= index < len(rig.personae.tree.nodes):
        outline.choose(rig.personae.tree.nodes[index])


def register() -> None:
    # The chosen step is the tree's active node. The index isn't on the tree, where a linked one would lock it.
    bpy.types.WindowManager.personae_step = IntProperty(
        name="Step", description="Click a step to see its settings", get=_get_chosen, set=_set_chosen)


def unregister() -> None:
    del bpy.types.WindowManager.personae_step
