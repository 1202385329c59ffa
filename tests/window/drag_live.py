"""Live in a real window: the cast goes on while a ball is grabbed, Keep bakes the run, and undo ends one."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import bpy

ui = SimpleNamespace(**runpy.run_path(str(Path(__file__).resolve().parents[1] / "support" / "window.py")))


def hips():
    rig = bpy.data.objects["Ann"]
    return rig.matrix_world @ rig.pose.bones["hips"].head


def script():
    from personae.addon.blender.live import running

    bpy.data.objects.remove(bpy.data.objects["Cube"])
    bpy.context.scene.frame_end = 20
    with ui.inside("VIEW_3D"):
        bpy.ops.personae.add_character(name="Ann")
        bpy.ops.mesh.primitive_uv_sphere_add(radius=0.15, location=(0, -1, 0.15))
        bpy.context.object.name = "Ball"
        bpy.context.view_layer.objects.active = bpy.data.objects["Ann"]
        bpy.ops.personae.add_step(motion="follow", target="Ball")
        bpy.data.objects["Ann"].select_set(False)
        bpy.ops.ed.undo_push(message="Set the scene")
        bpy.ops.personae.live()
    x, y = ui.middle(ui.region("VIEW_3D", "WINDOW"))
    yield from ui.move((x, y))
    yield from ui.press("G", (x, y))
    yield from ui.press("X", (x, y))
    yield from ui.move((x + 250, y))
    yield from ui.until(lambda: hips().x > 0.5, "she follows a ball that is still held")
    assert ui.running() == ["TRANSFORM_OT_translate"]
    yield from ui.click((x + 250, y))
    left_at = bpy.data.objects["Ball"].location.x
    with ui.inside("VIEW_3D"):
        assert bpy.ops.personae.keep_live("INVOKE_DEFAULT") == {"RUNNING_MODAL"}
    ui.send("ESC", "PRESS", (x, y))
    yield from ui.until(lambda: not ui.running(), "Esc stops Keep")
    assert running.now.session and not bpy.data.actions
    with ui.inside("VIEW_3D"):
        bpy.ops.personae.keep_live("INVOKE_DEFAULT")
    yield from ui.until(lambda: not ui.running(), "the run is kept after all")
    with ui.inside("VIEW_3D"):
        bpy.context.scene.frame_set(bpy.context.scene.frame_end)
        assert hips().x > 0.5
        assert abs(bpy.data.objects["Ball"].location.x - left_at) < 1e-3
        bpy.ops.ed.undo_push(message="Keep")
        bpy.ops.personae.live("INVOKE_DEFAULT")
    yield from ui.until(lambda: running.now.session and not ui.running(), "a click starts a run")
    yield from ui.press("Z", (x, y), ctrl=True)
    yield from ui.until(lambda: running.now.session is None, "undo ends the run")


ui.play(script())
