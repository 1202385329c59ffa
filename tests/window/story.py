"""Bakes a ready tree, clicks a line of its story, and draws the nodes that react. Pictures go to out/."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import bpy

SUPPORT = Path(__file__).resolve().parents[1] / "support"
ui = SimpleNamespace(**runpy.run_path(str(SUPPORT / "window.py")))


def shoot(name):
    yield from ui.settle(8)
    bpy.ops.screen.screenshot(filepath=str(ui.CHECKOUT / "out" / f"{name}.png"))


def script():
    from personae.addon.blender.grow import grow
    from personae.addon.blender.nodes import KINDS, editor
    from personae.panels.story import StoryPanel, refresh

    scenes = runpy.run_path(str(SUPPORT / "scenes.py"))
    add_step, character, mark, scene = *map(scenes.get, ("add_step", "character", "mark")), bpy.context.scene
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    add_step(character("Bo", (6, 0, 0)), "walk", mark("Gate", -3, 1))
    ann = character("Ann", (-1, 0, 0))
    add_step(ann, "walk", mark("Bench", 2, 3))
    add_step(ann, "wave")
    bpy.ops.personae.add_ready_tree(name="flee", target="Bo")
    bpy.ops.personae.bake()
    panels = [panel for panel in StoryPanel.__base__.__subclasses__() if panel.is_registered]
    for panel in sorted(panels, key=lambda panel: not hasattr(panel, "bl_parent_id")):  # to have room for the story
        if "PT_step" not in panel.bl_idname:
            bpy.utils.unregister_class(panel)
    StoryPanel.bl_options = set()
    bpy.utils.register_class(StoryPanel)
    with ui.inside("VIEW_3D"):
        bpy.ops.personae.open_tree()
    yield from ui.open_sidebar()
    yield from ui.settle(10)
    line = next(index for index, row in enumerate(refresh(bpy.context).rows) if "Run away" in row.name)
    refresh(bpy.context).index = line
    assert scene.frame_current > 1
    yield from shoot("story")

    before, sidebar = scene.frame_current, ui.region("VIEW_3D", "UI")
    for up in range(30, sidebar.height // 2, 40):
        yield from ui.click((sidebar.x + sidebar.width // 2, sidebar.y + up))
        if scene.frame_current != before:
            break
    assert scene.frame_current != before, "a click on a line goes to its frame"

    tests = [{"node": "Condition", "test": test} for test in ("inside", "sees", "feels", "memory", "message")]
    leaves = [{"node": "Ask", "subject": "help", "target": {"kind": "most"}}, {"node": "Answer"},
              {"node": "Say", "words": "Well done"}, {"node": "Remember", "key": "errors", "change": "add"},
              {"node": "sit", "target": {"kind": "nearest", "among": "seat"}, "inflictor": ann, "unfolded": True}]
    tests[0]["target"], tests[1]["target"] = ann, {"kind": "nearest"}
    tests[3]["key"], tests[4]["subject"] = "errors", "help"
    spec = leaves.pop()
    for kind, leaf, test in zip(("Timeout", "Cooldown", "ForEach", "Score"), leaves, tests, strict=False):
        spec = {"node": kind, "children": [spec, test, leaf]}
    spec["terms"] = [{"source": "agreeableness"}, {"source": "disgust", "weight": -1}]
    tree = ann.personae.tree = grow("All", {"node": "Selector", "mode": "utility", "children": [spec, tests[4]]})
    assert {node.bl_idname for node in tree.nodes} < set(KINDS)
    area = next(editor.editors(ui.window()))
    editor.show(area, tree)
    yield from ui.settle(6)
    with ui.inside("PersonaeTree"):
        bpy.ops.node.view_all()
        for _ in range(4):
            bpy.ops.view2d.zoom_in()
    yield from shoot("nodes")


ui.play(script())
