"""The first screen, Check Scene and the notice of an outdated bake, and then every panel unfolded.

    blender --factory-startup --enable-event-simulate --python tests/window/sidebar.py
"""

import runpy
import time
from pathlib import Path
from types import SimpleNamespace

import bpy

ui = SimpleNamespace(**runpy.run_path(str(Path(__file__).resolve().parents[1] / "support" / "window.py")))


def says(words):
    return words in " ".join(each.label for each in ui.sidebar() if each.kind == "label")


def wait(seconds):
    end = time.monotonic() + seconds
    yield from ui.until(lambda: time.monotonic() > end, "the time has passed")


def work(label):
    yield from ui.push(label)
    yield from ui.until(lambda: not ui.running(), f"{label} ends")


def mend_a_fault():
    cube, bpy.context.scene.frame_end = bpy.data.objects["Cube"], 12
    cube.location.y = -4
    with ui.inside("VIEW_3D"):
        bpy.ops.personae.add_character(name="Ann")
        bpy.ops.personae.add_step(motion="follow")
        bpy.ops.personae.add_step(motion="wave")
    yield from ui.open_sidebar()
    assert not next(each for each in ui.sidebar() if each.name == "PERSONAE_OT_bake").scrolled, "Bake is out of sight"
    yield from work("Check Scene")
    yield from ui.push('Select "Follow"')
    node = bpy.data.objects["Ann"].personae.tree.nodes.active
    assert node.name == "Follow"
    node.target = cube
    yield from ui.settle()
    yield from work("Bake")
    assert not says("fault")


def outdate_the_bake():
    from personae.addon.blender.checks.watch import look

    yield from wait(1)
    assert not says("out of date")
    bpy.data.objects["Cube"].location.x = 1
    yield from ui.until(lambda: says('out of date: "Cube"'), "the panel notices")
    yield from ui.until(lambda: not bpy.app.timers.is_registered(look), "it comes to rest")
    with ui.inside("VIEW_3D"):
        bpy.ops.screen.animation_play()
    for _ in range(10):
        ui.area("VIEW_3D").tag_redraw()
        yield
        assert not bpy.app.timers.is_registered(look), "it looks during playback"
    with ui.inside("VIEW_3D"):
        bpy.ops.screen.animation_cancel()
    yield from work("Bake")
    yield from ui.until(lambda: not says("out of date"), "the bake is up to date")


def unfold_all():
    while closed := [each.label for each in ui.sidebar() if each.kind == "closed panel"]:
        header = yield from ui.find(closed[0], kind="closed panel")
        yield from ui.click(header.at)
        yield from wait(0.4)


def find_a_node_in_a_subtree():
    outer, inner = bpy.data.objects["Ann"].personae.tree, bpy.data.node_groups.new("Inner", "PersonaeTree")
    inner.links.new(inner.nodes.new("PersonaeRoot").outputs[0], inner.nodes.new("PersonaeSay").inputs[0])
    outer.links.new(outer.nodes["Sequence"].outputs[-1], outer.nodes.new("PersonaeSubtree").inputs[0])
    outer.nodes["Subtree"].tree = inner
    ui.area("VIEW_3D").tag_redraw()
    yield from ui.settle()
    yield from work("Check Scene")
    yield from ui.push('Select "Say"')
    yield from wait(1)
    assert ui.area("PersonaeTree").spaces.active.edit_tree.nodes.active == inner.nodes["Say"]


def script():
    yield from mend_a_fault()
    yield from outdate_the_bake()
    yield from find_a_node_in_a_subtree()
    yield from unfold_all()


ui.play(script())
