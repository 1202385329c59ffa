"""What holds for every panel, menu, node and button. tests/window/sidebar.py draws them in a window."""

import bpy
import pytest
from support import layouts, scenes

from personae.addon.blender.nodes import KINDS
from personae.panels._groups import Group

ops = bpy.ops.personae


def states(scene, folder):
    scene.frame_end = 6
    yield "empty"
    block = scenes.block("Block", (4, 0, 0), (6, 6, 0.1))
    yield "a mesh"
    for kind in ("DOOR", "SEAT", "PORTABLE"):
        ops.mark_prop(kind=kind)
        yield kind
    ops.tag_place(kind="sidewalk"), ops.mark_smart(kind="GATE"), ops.show_places()
    yield "a place"
    ops.show_places(show=False), bpy.data.objects.remove(block), bpy.ops.object.armature_add()
    yield "an armature"
    scenes.character("Rex", at=(3, 3, 0), kind="dog").personae.locked = True
    yield "a locked dog"
    rig = scenes.character()
    yield "a character"
    scenes.add_step(rig, "follow"), ops.check_scene()
    yield "a fault"
    ops.remove_step(), scenes.add_step(rig, "wave"), ops.add_muscles(preset="arms"), ops.edit_muscle_points()
    yield "muscles being edited"
    ops.edit_muscle_points(), scenes.bake()
    yield "baked"
    ops.live()
    yield "live"
    ops.discard_live(), scenes.add_step(rig, "goal"), ops.add_event()
    for part in ("roles", "needs", "steps", "effects", "facts"):
        ops.add_event_row(part=part)
    yield "a goal and an event"
    bpy.data.libraries.write(str(folder / "cast.blend"), {rig})
    with bpy.data.libraries.load(str(folder / "cast.blend"), link=True) as (_, linked):
        linked.objects = ["Ann"]
    scene.collection.objects.link(linked.objects[0])
    bpy.context.view_layer.objects.active = linked.objects[0]
    yield "linked"
    bpy.context.view_layer.objects.active = crowd = scenes.mark("Crowd", 0, 0)
    crowd.personae.crowd.version = 1
    ops.add_crowd_order()
    yield "a crowd"


def refusal_of(operator):
    with pytest.raises(RuntimeError) as refused:
        operator()
    return str(refused.value)


def test_in_every_state_each_panel_shows_something_and_all_that_is_off_says_why(scene, tmp_path):
    seen = set()
    for state in states(scene, tmp_path):
        for panel in layouts.panels():
            seen.add(panel)
            drawn = layouts.draw(panel)
            kinds = {kind for kind, _ in drawn}
            assert drawn or issubclass(panel, Group), (state, panel)
            assert "label" in kinds or "disabled" not in kinds, (state, panel)
            for menu in (name for kind, name in drawn if kind == "menu" and "ports" not in name.__name__):
                assert layouts.draw(menu), (state, menu)
        off = [operator for name in dir(ops) if not (operator := getattr(ops, name)).poll()]
        assert [each.idname() for each in off if "context is incorrect" in refusal_of(each)] == [], state
    every = {getattr(bpy.types, name) for name in dir(bpy.types) if name.startswith("PERSONAE_PT_")}
    assert {panel.bl_label for panel in every - seen} == {"Matrix", "When"}  # a popover, and a part of reflexes


def test_only_what_leads_to_a_bake_is_open_at_first(scene):
    scenes.add_step(scenes.character(), "walk")
    top = [panel for panel in layouts.panels() if not hasattr(panel, "bl_parent_id")]
    is_open = [panel for panel in layouts.panels() if "DEFAULT_CLOSED" not in getattr(panel, "bl_options", ())]
    assert [panel.bl_label for panel in is_open if panel in top] == [panel.bl_label for panel in top[:3]] == [
        "Character", "Steps", "Bake"]
    assert not [panel for panel in is_open if getattr(bpy.types, getattr(panel, "bl_parent_id", ""), None) in top[:3]]
    assert len(top) <= 8


def test_every_kind_of_node_draws(scene):
    tree = bpy.data.node_groups.new("All", "PersonaeTree")
    for kind in KINDS:
        node = tree.nodes.new(kind)
        choices = [(field.identifier, item.identifier) for field in node.bl_rna.properties
                   if field.is_runtime and field.type == "ENUM" and not field.is_enum_flag for item in field.enum_items]
        for name, value in [("select", True), *choices]:
            setattr(node, name, value)
            for draw in (node.draw_buttons, node.draw_buttons_ext):
                draw(layouts.Context(), layouts.Layout())
            assert node.draw_label()
