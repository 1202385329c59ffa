"""Personalities and castings."""

from pathlib import Path

import bpy
from bpy.props import BoolProperty, FloatProperty, IntProperty, StringProperty

from ..addon.blender.cast import armature_of, cast, require_character
from ..addon.errors import Refusal
from ..addon.mind.feelings import presets
from ..addon.mind.feelings.presets import Preset
from ..addon.mind.feelings.temperament import MOST_LETTERS
from .base import CharacterOperator, GuardedOperator, Operator
from .files import FileOperator, SaveOperator


def _preset_names(_operator: bpy.types.Operator, _context: bpy.types.Context, _text: str) -> list[str]:
    from ..addon.blender.feelings import personality

    return [*presets.shipped(), *personality.saved()]


class PERSONAE_OT_set_personality(Operator):
    """Give the active character a personality"""

    bl_idname = "personae.set_personality"
    bl_label = "Set Personality"

    preset: StringProperty(name="Preset", description="The name of a personality", default="neutral",
                           search=_preset_names)
    selected: BoolProperty(name="All Selected", description="Give it to every selected character",
                           options={"SKIP_SAVE"})
    spread: FloatProperty(
        name="Spread", description="How far each character's traits may differ from the preset's", min=0, max=0.5,
        subtype="FACTOR", options={"SKIP_SAVE"})
    seed: IntProperty(name="Seed", description="Another seed spreads the group in another way", min=0,
                      options={"SKIP_SAVE"})

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        from ..addon.blender.feelings import personality

        found = (presets.shipped() | personality.saved()).get(properties.preset)
        return (found and found.description) or str(cls.__doc__)

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.feelings import personality

        chosen = {armature_of(obj) for obj in context.view_layer.objects.selected}
        rigs = [rig for rig in cast(context.scene) if rig in chosen] if self.selected else [require_character(context)]
        if not rigs:
            raise Refusal("No character is selected. Select those that are to have this personality")
        personality.set_personality(rigs, self.preset, self.spread, self.seed)


class PERSONAE_OT_save_personality(CharacterOperator):
    """Keep the active character's personality in this file as a preset"""

    bl_idname = "personae.save_personality"
    bl_label = "Save Personality"

    name: StringProperty(name="Name", description="A saved preset of this name is replaced", maxlen=MOST_LETTERS + 1)

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        self.name = require_character(context).name
        return context.window_manager.invoke_props_dialog(self)

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.feelings import personality

        rig = require_character(context)
        personality.check_editable(rig)
        rig.personae.personality.preset = personality.save(Preset(self.name, "", personality.temperament_of(rig)))


class PERSONAE_OT_delete_personality(Operator):
    """Remove this preset from the file. Characters keep their settings"""

    bl_idname = "personae.delete_personality"
    bl_label = "Delete Personality"
    bl_options = {"UNDO"}

    preset: StringProperty(name="Preset", description="The name of a personality that is saved in this file")

    def run(self, _context: bpy.types.Context) -> None:
        from ..addon.blender.feelings import personality

        personality.delete(self.preset)


class PERSONAE_OT_import_personality(FileOperator):
    """Add a personality from a file to this file's presets"""

    bl_idname = "personae.import_personality"
    bl_label = "Import Personality"
    bl_options = {"UNDO"}

    def run(self, _context: bpy.types.Context) -> None:
        from ..addon.blender.feelings import personality

        name = personality.adopt(presets.read(self.path()))
        self.report({"INFO"}, f'"{personality.find(name)[1].label}" is in the menu of personalities')


class PERSONAE_OT_export_personality(SaveOperator, CharacterOperator):
    """Write the active character's personality to a file, to share it. The file's name becomes the preset's"""

    bl_idname = "personae.export_personality"
    bl_label = "Export Personality"

    def suggestion(self, context: bpy.types.Context) -> str:
        return f"{bpy.path.clean_name(require_character(context).name)}.json"

    def write(self, context: bpy.types.Context, path: Path) -> None:
        from ..addon.blender.feelings import personality

        personality.export_file(require_character(context), path)


class PERSONAE_OT_reset_matrix(CharacterOperator):
    """Give the active character the usual matrix"""

    bl_idname = "personae.reset_matrix"
    bl_label = "Reset Matrix"

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.feelings import personality

        personality.reset_matrix(require_character(context))


class PERSONAE_OT_save_casting(GuardedOperator):
    """Keep every character's personality under a name, to come back to with one click"""

    bl_idname = "personae.save_casting"
    bl_label = "Save Casting"

    name: StringProperty(name="Name", description="A casting of this name is replaced", default="Casting",
                         maxlen=MOST_LETTERS + 1)

    @classmethod
    def require(cls, context: bpy.types.Context) -> None:
        if not cast(context.scene):
            raise Refusal("The scene has no character. Press Add Character")

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        return context.window_manager.invoke_props_dialog(self)

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.feelings import personality

        personality.save_casting(context.scene, self.name)


class PERSONAE_OT_apply_casting(Operator):
    """Give every character the personality that it has in this casting. Then press Bake"""

    bl_idname = "personae.apply_casting"
    bl_label = "Apply Casting"
    bl_options = {"UNDO"}

    name: StringProperty(name="Name", description="A casting of this scene")

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.feelings import personality

        personality.apply_casting(context.scene, self.name)
        self.report({"INFO"}, f'The cast is as in "{self.name}". Press Bake to see it')


class PERSONAE_OT_delete_casting(Operator):
    """Forget this casting. Characters keep their settings"""

    bl_idname = "personae.delete_casting"
    bl_label = "Delete Casting"
    bl_options = {"UNDO"}

    name: StringProperty(name="Name", description="A casting of this scene")

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.feelings import personality

        personality.delete_casting(context.scene, self.name)


CLASSES = (PERSONAE_OT_set_personality, PERSONAE_OT_save_personality, PERSONAE_OT_delete_personality,
           PERSONAE_OT_import_personality, PERSONAE_OT_export_personality, PERSONAE_OT_reset_matrix,
           PERSONAE_OT_save_casting, PERSONAE_OT_apply_casting, PERSONAE_OT_delete_casting)
