"""Bakes a ready tree, clicks a line of its story, and draws the nodes that react. Pictures go to out/."""

import runpy
import subprocess
from pathlib import Path
from types import SimpleNamespace

import bpy

SUPPORT = Path(__file__).resolve().parents[1] / "support"
ui = SimpleNamespace(**runpy.run_path(str(SUPPORT / "window.py")))


def shoot(name):
    yield from ui.settle(8)
    ui.PICTURE.parent.mkdir(exist_ok=True)
    subprocess.run(["import", "-window", "root", ui.PICTURE.with_stem(name)], timeout=20)


def script():
    from personae.addon.blender.nodes import KINDS, editor
    from personae.addon.blender.properties.story import refresh
    from personae.addon.blender.trees.grow import grow

    scenes = runpy.run_path(str(SUPPORT / "scenes.py"))
    add_step, character, mark, scene = *map(scenes.get, ("add_step", "character", "mark")), bpy.context.scene
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    add_step(character("Bo", (6, 0, 0)), "walk", mark("Gate", -3, 1))
    ann = character("Ann", (-1, 0, 0))
    add_step(ann, "walk", mark("Bench", 2, 3))
    add_step(ann, "wave")
    bpy.ops.personae.add_ready_tree(name="flee", target="Bo")
    bpy.ops.personae.bake()
    view = ui.area("VIEW_3D").spaces.active
    view.region_3d.view_distance, view.region_3d.view_location, view.overlay.show_extras = 9, (1, 3, 1), False
    with ui.inside("VIEW_3D"):
        bpy.ops.personae.open_tree()
    yield from ui.open_sidebar()
    yield from ui.unfold("Story")
    yield from ui.settle(10)
    line = next(index for index, row in enumerate(refresh(bpy.context).rows) if "Run away" in row.name)
    refresh(bpy.context).index = line
    assert scene.frame_current > 1
    yield from shoot("story")

    before = scene.frame_current
    yield from ui.push("1", kind="label")  # the first line, by its frame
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
    tree.nodes.active = tree.nodes["Score"]
    area = next(editor.editors(ui.window()))
    editor.show(area, tree)
    yield from ui.open_sidebar()
    yield from shoot("steps")
    for index, node in enumerate(tree.nodes):
        node.location = 250 * (index % 6), -400 * (index // 6)
    with ui.inside("PersonaeTree"):
        bpy.ops.screen.screen_full_area()
    yield from ui.settle(6)
    with ui.inside("PersonaeTree"):
        bpy.ops.node.view_all()
        for _notch in range(4):
            bpy.ops.view2d.zoom_in()
    yield from shoot("nodes")


ui.play(script())
