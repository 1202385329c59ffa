"""Opens editors, and keeps them current. Nothing says that a marker or a target has gone, so a timer looks."""

from collections.abc import Iterator
from functools import partial

import bpy

from ...errors import Refusal
from ..cast import active_character
from ..redraw import redraw
from .base import marks
from .tree import TREE_TYPE
from .wiring import Wiring

INTERVAL = 0.2  # seconds
PLAYHEAD_INTERVAL = 0.05

_followed: dict[int, tuple[str, str]] = {}  # for each editor, the character and the tree that it last turned to
_drawn: dict[int, object] = {}  # for each window, the frame and the character that its editors show
_listed: dict[str, object] = {}  # for each open tree, what the Steps panel last had to show of it


def editors(window: bpy.types.Window) -> Iterator[bpy.types.Area]:
    return (area for area in window.screen.areas if area.type == "NODE_EDITOR" and area.ui_type == TREE_TYPE)


def open_tree(context: bpy.types.Context, tree: bpy.types.NodeTree) -> None:
    """In the editor that was clicked in, or else in any of the window's, or else in a new one."""
    if context.area.ui_type == TREE_TYPE:
        context.space_data.path.append(tree)  # the header's arrow leads back
        area = context.area
    else:
        area = next(editors(context.window), None) or _split_off_editor(context)
        show(area, tree)
    bpy.app.timers.register(partial(_view_all, area.as_pointer()), first_interval=0.1)


def show(area: bpy.types.Area, tree: bpy.types.NodeTree) -> None:
    """Turn an editor to `tree`, and keep it there until another character or tree becomes active."""
    area.spaces.active.node_tree = tree
    _followed[area.spaces.active.as_pointer()] = _names(active_character(bpy.context.window))


def refresh() -> float:
    fresh = {}
    for window in bpy.context.window_manager.windows:
        for area in editors(window):
            _follow(area, active_character(window))
            if tree := area.spaces.active.edit_tree:
                from ..read.tree import TreeSurvey

                fresh[tree.name_full] = TreeSurvey(tree, window.scene).marks()
                if fresh[tree.name_full] != marks.get(tree.name_full):
                    area.tag_redraw()
                _redraw_sidebars_on_change(tree)
    marks.clear()
    marks.update(fresh)
    return INTERVAL


def follow_playhead() -> float:
    """Nodes are colored by their state on the current frame, and a node editor is not redrawn for a new one."""
    for window in bpy.context.window_manager.windows:
        if not (areas := list(editors(window))):
            continue
        moment = window.scene.frame_current, _names(active_character(window))
        if _drawn.get(window.as_pointer()) != moment:
            _drawn[window.as_pointer()] = moment
            for area in areas:
                area.tag_redraw()
    return PLAYHEAD_INTERVAL


def _follow(area: bpy.types.Area, rig: bpy.types.Object | None) -> None:
    """Only on a change, unlike `NodeTree.get_from_context`, which would not let the animator browse other trees."""
    space = area.spaces.active
    if rig is None or rig.personae.tree is None:
        return
    if space.node_tree is None or (not space.pin and _followed.get(space.as_pointer()) != _names(rig)):
        space.node_tree = rig.personae.tree
        area.tag_redraw()
    _followed[space.as_pointer()] = _names(rig)


def _redraw_sidebars_on_change(tree: bpy.types.NodeTree) -> None:
    """The viewport doesn't hear of changes to nodes."""
    wires = [row.wire for row in Wiring(tree).outline()]
    listed = [(wire.parent.name, wire.child.name, wire.muted, wire.child.mute, wire.child == tree.nodes.active)
              for wire in wires]
    if _listed.get(tree.name_full) != listed:
        _listed[tree.name_full] = listed
        redraw("VIEW_3D")


def _names(rig: bpy.types.Object | None) -> tuple[str, str]:
    return (rig.name_full, rig.personae.tree.name_full) if rig and rig.personae.tree else ("", "")


def register() -> None:
    for timer in (refresh, follow_playhead):
        bpy.app.timers.register(timer, first_interval=INTERVAL, persistent=True)


def unregister() -> None:
    for timer in filter(bpy.app.timers.is_registered, (refresh, follow_playhead)):
        bpy.app.timers.unregister(timer)


def _split_off_editor(context: bpy.types.Context) -> bpy.types.Area:
    before = set(context.screen.areas)
    bpy.ops.screen.area_split(direction="VERTICAL", factor=0.45)
    area = next((area for area in context.screen.areas if area not in before), None)
    if area is None:
        raise Refusal("The viewport can't be split here. Turn another editor into a Behavior Tree editor")
    area.ui_type = TREE_TYPE
    area.spaces.active.show_region_ui = False
    return area


def _view_all(pointer: int) -> None:
    """From a timer, because nodes have no size until they have been drawn."""
    for window in bpy.context.window_manager.windows:
        for area in editors(window):
            if area.as_pointer() == pointer and area.spaces.active.edit_tree:
                region = next(region for region in area.regions if region.type == "WINDOW")
                with bpy.context.temp_override(window=window, area=area, region=region):
                    bpy.ops.node.view_all()
                    for _notch in range(4):  # it leaves a third of the editor empty
                        bpy.ops.view2d.zoom_in()
