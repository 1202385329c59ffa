"""The Story panel: what each character did and why."""


import bpy

from ..addon.blender.cast import active_character
from ..addon.blender.frames import frame_shown
from ..addon.blender.properties.story import StoryRow, StoryView, listed_lines, refresh
from ..addon.errors import Refusal
from .base import SidebarPanel, fault, paragraph

ICONS = {"Says": "OUTLINER_OB_SPEAKER", "Asks": "HELP", "Tells": "EXPORT", "Agrees": "CHECKMARK", "Refuses": "CANCEL",
         "Feels": "HEART", "Fails": "ERROR", "Can't": "ERROR", "Remembers": "BOOKMARKS", "Resumes:": "PLAY"}
DIGIT = 0.35  # its width, in the interface's units


class PERSONAE_PT_story(SidebarPanel):
    bl_label = "Story"
    bl_description = "What each character did in the bake, and why"
    bl_parent_id = "PERSONAE_PT_bake"
    bl_order = 3
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        from ..addon.blender import story

        layout = self.layout
        layout.row().prop(context.window_manager.personae_story, "whose", expand=True)
        try:
            view = refresh(context)
        except Refusal as refusal:
            fault(layout, context, str(refusal))
            return
        if not listed_lines:
            is_nobody = view.whose == "active" and active_character(context) is None
            paragraph(layout, context, "Select a character" if is_nobody else
                      "Press Bake, and this lists what each character did and why")
            return
        layout.template_list("PERSONAE_UL_story", "", view, "rows", view, "index", rows=min(len(listed_lines), 8))
        if len(listed_lines) == story.MOST_LINES:
            paragraph(layout, context, f"Only the first {story.MOST_LINES:,} lines are listed", "INFO")
        if view.index >= 0:
            line, box = listed_lines[view.index], layout.box()
            paragraph(box, context, f"{line.who}: {line.entry.text}")
            paragraph(box, context, f"Why: {line.entry.why or 'it came next in the tree'}")


class PERSONAE_UL_story(bpy.types.UIList):

    def draw_item(
        self, context: bpy.types.Context, layout: bpy.types.UILayout, view: StoryView, _row: StoryRow, _icon: int,
        _owner: StoryView, _name: str, index: int,
    ) -> None:
        if index >= len(listed_lines):
            return
        line, row = listed_lines[index], layout.row(align=True)
        row.active = line.frame <= frame_shown(context.scene)
        number = row.row()
        number.ui_units_x = DIGIT * len(str(listed_lines[-1].frame)) + DIGIT
        number.label(text=str(line.frame))
        text = f"{line.who}: {line.entry.text}" if view.whose == "cast" else line.entry.text
        row.label(text=text, icon=ICONS.get(line.entry.text.partition(" ")[0].replace("Says:", "Says"), "NONE"),
                  translate=False)


CLASSES = (PERSONAE_PT_story, PERSONAE_UL_story)
