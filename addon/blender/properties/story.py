"""`WindowManager.personae_story`: the Story panel's list, which is never saved."""

from bisect import bisect_right
from typing import TYPE_CHECKING

import bpy
from bpy.props import CollectionProperty, EnumProperty, IntProperty, PointerProperty, StringProperty

from ..cast import active_character, cast
from ..frames import frame_playing, frame_shown

if TYPE_CHECKING:
    from ..story import Line

listed_lines: list["Line"] = []


class StoryRow(bpy.types.PropertyGroup):
    """Its name is what the list's search looks in."""


class StoryView(bpy.types.PropertyGroup):
    def _current(self) -> int:
        """The line that was clicked, while the playhead is on it, and else the last one so far."""
        frame = frame_shown(bpy.context.scene)
        if self.clicked < len(listed_lines) and listed_lines[self.clicked].frame == frame:
            return self.clicked
        return bisect_right(listed_lines, frame, key=lambda line: line.frame) - 1

    def _jump(self, index: int) -> None:
        if 0 <= index < len(listed_lines):
            scene = bpy.context.scene
            self.clicked, scene.frame_current = index, frame_playing(scene, listed_lines[index].frame)

    whose: EnumProperty(
        name="Whose", description="Whose story to list",
        items=(("cast", "Everyone", "The whole cast's story", 0), ("active", "Active", "The active character's", 1)))
    rows: CollectionProperty(type=StoryRow)
    listed: StringProperty(description="Tells which bakes the rows are of")
    clicked: IntProperty(min=0)
    index: IntProperty(name="Line", description="Click a line to go to its frame", get=_current, set=_jump)


def refresh(context: bpy.types.Context) -> StoryView:
    from .. import story

    view = context.window_manager.personae_story
    rigs = cast(context.scene) if view.whose == "cast" else [*filter(None, [active_character(context)])]
    listed = str(hash(tuple(map(story.bake_identity, rigs))))
    if view.listed != listed or len(view.rows) != len(listed_lines):
        listed_lines[:] = story.lines(rigs)
        view.rows.clear()
        for line in listed_lines:
            view.rows.add().name = f"{line.who} {line.entry.text} {line.entry.why}"
        view.listed = listed
    return view


CLASSES = (StoryRow, StoryView)


def register() -> None:
    bpy.types.WindowManager.personae_story = PointerProperty(type=StoryView, options={"SKIP_SAVE"})


def unregister() -> None:
    del bpy.types.WindowManager.personae_story
