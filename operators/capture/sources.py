"""The list of sources, and their ports."""

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty

from ...addon.blender.wording import comma_list
from ...addon.errors import Refusal
from ..base import Operator


class SourceOperator(Operator):
    bl_options = {"UNDO", "INTERNAL"}

    index: IntProperty(name="Index", description="The source's place in the list, from 0", min=0)

    def row(self, context: bpy.types.Context) -> bpy.types.PropertyGroup:
        rows = context.scene.personae.recording.sources
        if self.index >= len(rows):
            raise Refusal(f"There is no source number {self.index}. Give one below {len(rows)}")
        return rows[self.index]


class PERSONAE_OT_add_source(Operator):
    """Add a source to record at the same time: a glove, or another character's performer"""

    bl_idname = "personae.add_source"
    bl_label = "Add Source"
    bl_options = {"UNDO"}

    def run(self, context: bpy.types.Context) -> None:
        context.scene.personae.recording.more.add()


class PERSONAE_OT_remove_source(SourceOperator):
    """Take this source off the list"""

    bl_idname = "personae.remove_source"
    bl_label = "Remove Source"

    def run(self, context: bpy.types.Context) -> None:
        settings = context.scene.personae.recording
        if self.row(context) == settings.first:
            raise Refusal("The first source can't be removed. Change it instead")
        settings.more.remove(self.index - 1)


class PERSONAE_OT_choose_port(SourceOperator):
    """Use this port. Shift-click adds it to those that are chosen, or takes it out"""

    bl_idname = "personae.choose_port"
    bl_label = "Choose Port"

    port: StringProperty(name="Port", description="The port's name")
    extend: BoolProperty(name="Extend", description="Keep the ports that are chosen", options={"SKIP_SAVE"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        self.extend: bool = self.extend or event.shift
        return self.execute(context)

    def run(self, context: bpy.types.Context) -> None:
        row = self.row(context)
        ports = comma_list(row.address) if self.extend else ()
        row.address = ", ".join([port for port in ports if port != self.port] + [self.port] * (self.port not in ports))


CLASSES = (PERSONAE_OT_add_source, PERSONAE_OT_remove_source, PERSONAE_OT_choose_port)
