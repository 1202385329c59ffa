"""Practises by a click, cancels with Esc, and leaves pictures in out/. Run it like click_through.py."""

import runpy
import subprocess
from pathlib import Path
from types import SimpleNamespace

import bpy

ui = SimpleNamespace(**runpy.run_path(str(Path(__file__).resolve().parents[1] / "support" / "window.py")))


def picture(name):
    yield from ui.settle(4)
    ui.PICTURE.parent.mkdir(exist_ok=True)
    subprocess.run(["import", "-window", "root", ui.PICTURE.with_name(name)], timeout=60, check=True)


def script():
    from personae.addon.blender.overlays import training
    from personae.addon.blender.trees.outline import goal_node

    with ui.inside("VIEW_3D"):
        bpy.ops.personae.add_example(name="tag")
    ui.area("VIEW_3D").spaces.active.region_3d.view_perspective = "CAMERA"
    node = goal_node(bpy.data.objects["Chaser"])
    node.id_data.nodes.active = node
    yield from ui.open_sidebar()
    yield from picture("goal.png")
    yield from ui.unfold("Events and Learning", "Learning", "Training")
    ui.window().scene.personae.learning.show_curve = True
    ui.area("VIEW_3D").tag_redraw()
    yield from picture("learning.png")
    before = node.brain
    at = yield from ui.click_operator("practise")
    yield from ui.until(lambda: training and len(training[0].curve) > 1, "it has a curve")
    yield from picture("practising.png")
    yield from ui.press("ESC", at)
    yield from ui.until(lambda: not ui.running(), "Esc has stopped it")
    assert node.brain == before and not training


ui.play(script())
