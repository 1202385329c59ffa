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


def show_only(panels, *names):
    for panel in sorted(panels, key=lambda kind: not getattr(kind, "bl_parent_id", "")):
        if panel.is_registered:
            bpy.utils.unregister_class(panel)
    for name in names:
        panel = next(kind for kind in panels if kind.__name__ == name)
        panel.bl_options = set()
        bpy.utils.register_class(panel)


def script():
    from personae.addon.blender.overlays import training

    kinds = [getattr(bpy.types, name) for name in dir(bpy.types)]
    panels = [kind for kind in kinds if getattr(kind, "bl_category", "") == "Personae"]
    show_only(panels, "StepsPanel")
    with ui.inside("VIEW_3D"):
        bpy.ops.personae.add_example(name="tag")
    ui.area("VIEW_3D").spaces.active.region_3d.view_perspective = "CAMERA"
    node = training.goal_node(bpy.data.objects["Chaser"])
    node.id_data.nodes.active = node
    yield from ui.open_sidebar()
    yield from picture("goal.png")
    show_only(panels, "PERSONAE_PT_learning", "PERSONAE_PT_learning_settings")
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
