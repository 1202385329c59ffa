"""What Personae stores in a .blend: `Object.personae` and `Scene.personae`.

A module here adds its own groups to them by naming them in `ON_OBJECT` and `ON_SCENE`.
"""

from types import ModuleType

import bpy
from bpy.props import BoolProperty, IntProperty, PointerProperty, StringProperty

from ..nodes.tree import is_behavior_tree
from .bake import BakeRecord
from .clips import GaitClips
from .options import FIXED, OVERRIDABLE
from .prop import PropSettings
from .rig import RigSettings

FORMAT_VERSION = 1


class CharacterSettings(bpy.types.PropertyGroup):
    version: IntProperty(options={"HIDDEN"}, override=OVERRIDABLE)  # 0 until the armature is made a character
    tree: PointerProperty(
        name="Tree", description="The behavior tree that this character acts. Characters can share one",
        type=bpy.types.NodeTree, poll=lambda _owner, tree: is_behavior_tree(tree), override=OVERRIDABLE)
    locked: BoolProperty(
        name="Lock", description="Keep this character's animation when baking. The others still see it",
        **FIXED)
    enter_moving: BoolProperty(
        name="Enter Mid-Stride", description="Be at full speed on the first frame, if the first step is a walk or run",
        **FIXED)
    joins_in: BoolProperty(
        name="Joins In",
        options=set(),
        override=OVERRIDABLE,
        description="Break off a walk or run when someone asks for a handshake or the like, and go on afterwards",
    )
    rig: PointerProperty(type=RigSettings, override=OVERRIDABLE)
    gaits: PointerProperty(type=GaitClips, override=OVERRIDABLE)
    prop: PointerProperty(type=PropSettings, override=OVERRIDABLE)
    bake: PointerProperty(type=BakeRecord, override=OVERRIDABLE)

    @property
    def is_character(self) -> bool:
        return self.version > 0


class SceneSettings(bpy.types.PropertyGroup):
    seed: IntProperty(
        name="Seed", description="The same seed bakes the same keys; another gives another take", min=0, options=set())
    ground: PointerProperty(
        name="Ground", description="Walk only on this collection's meshes. Without one, every visible mesh counts",
        type=bpy.types.Collection)
    notes: StringProperty(options={"HIDDEN"})  # the last bake's warnings, a line each


def attach_groups(module: ModuleType) -> None:
    """Before the classes are registered."""
    for name, group in getattr(module, "ON_OBJECT", {}).items():
        CharacterSettings.__annotations__[name] = PointerProperty(type=group, override=OVERRIDABLE)
    for name, group in getattr(module, "ON_SCENE", {}).items():
        SceneSettings.__annotations__[name] = PointerProperty(type=group)


CLASSES = (CharacterSettings, SceneSettings)


def register() -> None:
    bpy.types.Object.personae = PointerProperty(type=CharacterSettings, override=OVERRIDABLE)
    bpy.types.Scene.personae = PointerProperty(type=SceneSettings)


def unregister() -> None:
    from ..compat import drop_evaluated_trees

    drop_evaluated_trees()
    del bpy.types.Scene.personae
    del bpy.types.Object.personae
