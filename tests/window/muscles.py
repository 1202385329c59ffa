"""Add Muscles, the anatomy view and Bake Muscles, with simulated clicks. Leaves a picture in out/muscles.png.

    blender --factory-startup --enable-event-simulate --python tests/window/muscles.py
"""

import runpy
import subprocess
from pathlib import Path
from types import SimpleNamespace

import bpy
from mathutils import Euler

ui = SimpleNamespace(**runpy.run_path(str(Path(__file__).resolve().parents[1] / "support" / "window.py")))


def rig():
    return bpy.data.objects["Character"]


def shape_keys():
    return rig().children[0].data.shape_keys.key_blocks


def show_only_muscles():
    """No script can open a panel, so ours move to a tab of their own, unfolded."""
    from personae.panels import muscles

    for panel in muscles.CLASSES[:0:-1]:
        bpy.utils.unregister_class(panel)
    for panel in muscles.CLASSES[1:]:
        panel.bl_options, panel.bl_category = set(), "Muscles"
        bpy.utils.register_class(panel)


def picture(name):
    yield from ui.settle()
    ui.PICTURE.parent.mkdir(exist_ok=True)
    subprocess.run(["import", "-window", "root", ui.PICTURE.with_name(name)], timeout=20)


def script():
    show_only_muscles()
    for obj in list(bpy.data.objects):
        bpy.data.objects.remove(obj)
    with ui.inside("VIEW_3D"):
        bpy.ops.personae.add_character()
        bpy.ops.personae.add_step(motion="cheer")
        bpy.context.scene.frame_end = 30
        bpy.ops.personae.bake()
        bpy.context.scene.frame_set(20)
        view = bpy.context.region_data
        view.view_location, view.view_distance = (0.2, 0, 1.05), 3.2
        view.view_rotation = Euler((1.5, 0, 0.4)).to_quaternion()
        bpy.ops.ed.undo_push()
    yield from ui.open_sidebar("Muscles")
    yield from ui.click_operator("add_muscles")
    yield from ui.until(lambda: rig().personae.muscles.muscles, "there are muscles")
    yield from ui.click_operator("bake_muscles")
    yield from ui.until(lambda: "Biceps Brachii.L" in shape_keys() and not ui.running(), "they are baked")
    yield from ui.press("Z", ui.middle(ui.region("VIEW_3D", "WINDOW")), ctrl=True)
    yield from ui.until(lambda: "Biceps Brachii.L" not in shape_keys(), "the bake is undone")
    settings = rig().personae.muscles
    settings.active = settings.muscles.find("Biceps Brachii.L")
    with ui.inside("VIEW_3D"):
        bpy.ops.personae.bake_muscles()
        bpy.ops.personae.edit_muscle_points()
    yield from picture("muscles.png")
    with ui.inside("VIEW_3D", "UI"):
        bpy.ops.personae.edit_muscle_points()
        for _ in range(2):
            bpy.ops.view2d.scroll_down(page=True)
        bpy.ops.personae.add_muscle("INVOKE_DEFAULT")
    yield from picture("muscles-below.png")


ui.play(script())
