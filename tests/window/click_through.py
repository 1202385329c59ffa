"""An animator's first minutes, with simulated clicks in a real window. Exits with 1 on a failure or any traceback.

    blender --factory-startup --enable-event-simulate --python tests/window/click_through.py
"""

import runpy
from pathlib import Path
from types import SimpleNamespace

import bpy

ui = SimpleNamespace(**runpy.run_path(str(Path(__file__).resolve().parents[1] / "support" / "window.py")))

DOOR = (1.0, -3.0, 0.0)
EDITOR = "PersonaeTree"


def rig():
    return bpy.data.objects["Character"]  # by name, since undo replaces it


def tree():
    return rig().personae.tree


def action():
    return rig().animation_data and rig().animation_data.action


def hips_to_door():
    """On the last frame, along the ground."""
    scene = bpy.context.scene
    scene.frame_set(scene.frame_end)
    posed = rig().evaluated_get(bpy.context.evaluated_depsgraph_get())
    distance = ((posed.matrix_world @ posed.pose.bones["hips"].head) - bpy.data.objects["Door"].location).xy.length
    scene.frame_set(scene.frame_start)
    return distance


def animation():
    curves = [(curve.data_path, [key.co[:] for key in curve.keyframe_points]) for curve in action().fcurves]
    return bpy.data.actions.keys(), action().name, curves, bpy.context.scene.frame_current


def undo(**modifiers):
    at = ui.middle(ui.region("VIEW_3D", "WINDOW"))
    yield from ui.move(at)
    yield from ui.press("Z", at, ctrl=True, **modifiers)
    yield from ui.settle()


def work(name):
    yield from ui.click_operator(name)
    yield from ui.until(lambda: not ui.running(), f"{name} ends")


def set_the_scene():
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    door = bpy.data.objects.new("Door", None)
    door.location = DOOR
    bpy.context.scene.collection.objects.link(door)
    bpy.context.scene.frame_end = 150
    with ui.inside("VIEW_3D"):
        bpy.ops.ed.undo_push(message="Set the scene")
    yield from ui.open_sidebar()


def add_a_character_and_a_step():
    yield from ui.click_operator("add_character")
    yield from ui.until(lambda: "Character" in bpy.data.objects, "there is a character")
    bpy.data.objects["Door"].select_set(True)
    yield from ui.choose("Add Step", "Walk")
    yield from ui.until(tree, "the character has a tree")
    assert (tree().nodes.active.motion, tree().nodes.active.target.name) == ("walk", "Door")


def preview():
    from personae.addon.blender.overlays import paths as shown

    yield from work("preview")
    assert len(shown["Scene"].left_feet), "Preview shows no footsteps"
    assert not bpy.data.actions, "Preview wrote keys"


def bake_and_undo():
    yield from work("bake")
    assert hips_to_door() < 0.1, "the hips did not arrive"
    yield from undo()
    assert not action() and hips_to_door() > 3, "one Ctrl+Z did not undo the bake"
    assert "Walk" in tree().nodes, "one Ctrl+Z undid more than the bake"
    yield from undo(shift=True)
    assert hips_to_door() < 0.1, "redo did not bring the bake back"


def cancel_a_long_bake():
    scene, door = bpy.context.scene, bpy.data.objects["Door"]
    door.driver_add("location", 0).driver.expression = "1 + sin(frame / 50)"
    scene.frame_end, before = 30_000, animation()
    at = yield from ui.click_operator("bake")
    assert ui.running() == ["PERSONAE_OT_bake"], "the long bake is not running"
    yield from ui.press("ESC", at)
    yield from ui.until(lambda: not ui.running(), "Esc cancels the bake")
    assert animation() == before, "the cancelled bake changed something"
    door.driver_remove("location", 0)
    scene.frame_end, door.location = 150, DOOR
    yield from ui.until(lambda: not any("out of date" in each.label for each in ui.sidebar()), "the bake is current")


def clear_the_bake():
    assert hips_to_door() < 0.1
    yield from ui.click_operator("clear_bake")
    yield from ui.until(lambda: not action(), "the bake is cleared")
    assert hips_to_door() > 3 and not bpy.data.actions


def make_a_motion():
    editor = bpy.context.scene.personae_motions
    yield from ui.unfold("Motions and Clips", "Motions")
    at = yield from ui.click_operator("duplicate_motion")
    yield from ui.type_text("hi", at)
    yield from ui.press("RET", at)
    yield from ui.settle()
    if not bpy.data.texts:  # the first Return only ended the typing
        yield from ui.press("RET", at)
    yield from ui.until(lambda: editor.motion == "hi", "the copy is chosen")
    yield from work("play_motion")
    assert not editor.shown_on and not bpy.data.actions, "Play left something behind"
    yield from ui.click_operator("show_phase")
    pose = [bone.matrix.copy() for bone in rig().pose.bones]
    yield from ui.push("has_flex")
    assert [bone.matrix for bone in rig().pose.bones] != pose, "the shown pose did not follow the edit"
    yield from undo()
    assert bpy.context.scene.personae_motions.has_flex, "one Ctrl+Z did not undo the edit"
    yield from ui.click_operator("show_phase")


def add_a_node_in_the_editor():
    yield from ui.click_operator("open_tree")
    yield from ui.until(lambda: ui.area(EDITOR), "an editor is open")
    assert ui.area(EDITOR).spaces.active.edit_tree == tree()
    x, y = ui.middle(ui.region(EDITOR, "WINDOW"))
    at = (x, y + 250)
    yield from ui.move(at)
    yield from ui.press("A", at, shift=True)
    yield from ui.settle()
    yield from ui.type_text("selector", at)
    yield from ui.press("RET", at)
    yield from ui.until(lambda: "Selector" in tree().nodes, "the Add menu adds a Selector")
    yield from ui.click(at)
    yield from ui.until(lambda: not ui.running(), "the node is dropped")
    yield from ui.until(tree().nodes["Selector"].marked_faults, "the empty Selector is marked")


def reorder_by_the_arrow():
    with ui.inside(EDITOR):
        bpy.ops.personae.add_step(motion="run")
        bpy.ops.node.view_all()
    yield from ui.settle()
    sequence, view = tree().nodes["Sequence"], ui.region(EDITOR, "WINDOW")
    arrow = (sequence.location.x + sequence.width - 35, sequence.location.y - 57)  # beside the second socket
    x, y = view.view2d.view_to_region(*(value * bpy.context.preferences.system.ui_scale for value in arrow))
    yield from ui.click((view.x + x, view.y + y))
    yield from ui.until(lambda: sequence.outputs[0].links[0].to_node.name == "Run", "the run comes first")


def draw_every_kind():
    """In the editor and in the sidebar. A traceback from any of them ends the run."""
    from personae.addon.blender.nodes import KINDS, layout
    from personae.addon.blender.trees import outline
    from personae.addon.motion.catalog import MOTIONS

    fields = [("PersonaeMotion", {"motion": motion, "unfolded": True}) for motion in (*MOTIONS, "hi", "unknown")]
    fields += [("PersonaeCondition", {"test": test}) for test in ("chance", "before_frame", "after_marker")]
    yield from ui.unfold("Settings and Pins")
    for kind, values in fields + [(kind, {}) for kind in KINDS if KINDS[kind].has_parent]:
        node = tree().nodes.new(kind)
        for name, value in values.items():
            setattr(node, name, value)
        tree().links.new(tree().nodes["Sequence"].outputs[-1], node.inputs[0])
        if hasattr(node, "start"):
            node.start.mode, node.end.mode = "frame", "marker"
        outline.choose(node)
        ui.region("VIEW_3D", "UI").tag_redraw()
        yield
    layout.tidy(tree())
    ui.area(EDITOR).spaces.active.show_region_ui = True
    yield from ui.until(tree().nodes["Subtree"].marked_faults, "the Subtree without a tree is marked")


def script():
    yield from set_the_scene()
    yield from add_a_character_and_a_step()
    yield from preview()
    yield from bake_and_undo()
    yield from cancel_a_long_bake()
    yield from clear_the_bake()
    yield from make_a_motion()
    yield from add_a_node_in_the_editor()
    yield from reorder_by_the_arrow()
    yield from draw_every_kind()


ui.play(script())
