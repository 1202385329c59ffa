"""The Story panel: what each character did and why. Its list lives on the window manager, and is never saved."""

from bisect import bisect_right
from typing import TYPE_CHECKING

import bpy
from bpy.props import CollectionProperty, EnumProperty, IntProperty, PointerProperty, StringProperty

from ..addon.blender.cast import active_character, cast
from ..addon.blender.frames import frame_playing, frame_shown
from ..addon.errors import Refusal
from .base import SidebarPanel, fault, paragraph

if TYPE_CHECKING:
    from ..addon.blender.story import Line

ICONS = {"Says": "OUTLINER_OB_SPEAKER", "Asks": "HELP", "Tells": "EXPORT", "Agrees": "CHECKMARK", "Refuses": "CANCEL",
         "Feels": "HEART", "Fails": "ERROR", "Can't": "ERROR", "Remembers": "BOOKMARKS", "Resumes:": "PLAY"}

_shown: list["Line"] = []


class StoryRow(bpy.types.PropertyGroup):
    """Its name is what the list's search looks in."""


class StoryView(bpy.types.PropertyGroup):
    def _current(self) -> int:
        """The line that was clicked, while the playhead is on it, and else the last one so far."""
        frame = frame_shown(bpy.context.scene)
        if self.clicked < len(_shown) and _shown[self.clicked].frame == frame:
            return self.clicked
        return bisect_right(_shown, frame, key=lambda line: line.frame) - 1

    def _jump(self, index: int) -> None:
        if 0 <= index < len(_shown):
            scene = bpy.context.scene
            self.clicked, scene.frame_current = index, frame_playing(scene, _shown[index].frame)

    whose: EnumProperty(
        name="Whose", description="Whose story to list",
        items=(("cast", "Everyone", "The whole cast's story", 0), ("active", "Active", "The active character's", 1)))
    rows: CollectionProperty(type=StoryRow)
    listed: StringProperty(description="Tells which bakes the rows are of")
    clicked: IntProperty(min=0)
    index: IntProperty(name="Line", description="Click a line to go to its frame", get=_current, set=_jump)


def refresh(context: bpy.types.Context) -> StoryView:
    from ..addon.blender import story

    view = context.window_manager.personae_story
    rigs = cast(context.scene) if view.whose == "cast" else [*filter(None, [active_character(context)])]
    listed = str(hash(tuple(map(story.bake_identity, rigs))))
    if view.listed != listed or len(view.rows) != len(_shown):
        _shown[:] = story.lines(rigs)
        view.rows.clear()
        for line in _shown:
            view.rows.add().name = f"{line.who} {line.entry.text} {line.entry.why}"
        view.listed = listed
    return view


class StoryPanel(SidebarPanel):
    bl_idname = "PERSONAE_PT_story"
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
        if not _shown:
            is_nobody = view.whose == "active" and active_character(context) is None
            paragraph(layout, context, "Select a character" if is_nobody else
                      "Press Bake, and this lists what each character did and why")
            return
        layout.template_list(StoryList.bl_idname, "", view, "rows", view, "index", rows=min(len(_shown), 8))
        if len(_shown) == story.MOST_LINES:
            paragraph(layout, context, f"Only the first {story.MOST_LINES:,} lines are listed", "INFO")
        if view.index >= 0:
            line, box = _shown[view.index], layout.box()
            paragraph(box, context, f"{line.who}: {line.entry.text}")
            paragraph(box, context, f"Why: {line.entry.why or 'it came next in the tree'}")


class StoryList(bpy.types.UIList):
    bl_idname = "PERSONAE_UL_story"

    def draw_item(
        self, context: bpy.types.Context, layout: bpy.types.UILayout, view: StoryView, _row: StoryRow, _icon: int,
        _owner: StoryView, _name: str, index: int,
    ) -> None:
        if index >= len(_shown):
            return
        line, row = _shown[index], layout.split(factor=0.15)
        row.active = line.frame <= frame_shown(context.scene)
        row.label(text=str(line.frame))
        text = f"{line.who}: {line.entry.text}" if view.whose == "cast" else line.entry.text
        row.label(text=text, icon=ICONS.get(line.entry.text.partition(" ")[0].replace("Says:", "Says"), "DOT"),
                  translate=False)


CLASSES = (StoryRow, StoryView, StoryPanel, StoryList)


def register() -> None:
    bpy.types.WindowManager.personae_story = PointerProperty(type=StoryView, options={"SKIP_SAVE"})


def unregister() -> None:
    del bpy.types.WindowManager.personae_story
