"""An operator is one undo step, redo gives the same, and Esc changes nothing.

With PERSONAE_WALKS set every operator is pressed, and otherwise one or two of each feature.
"""

import os

import bpy
from support.lifecycle import shot
from support.lifecycle.buttons import BUTTONS
from support.lifecycle.promises import CANCELLED, Witness, is_long

from personae.addon.blender.live import running
from personae.addon.blender.recording import connection

CLICKS_ONLY = {"play_motion", "poll_sources"}
NO_WORK_HERE = {"live", "play_take", "show_places"}  # in this small shot they end before their first pause
SAMPLE = ("add_step", "bake", "bake_muscles", "edit_member", "import_capture", "import_map", "add_move", "mark_prop",
          "add_event_row", "stop_recording", "tag_place", "add_wish")


def test_no_operator_is_forgotten(scene):
    assert set(dir(bpy.ops.personae)) == set(BUTTONS), "say how to press it, in support/lifecycle/buttons.py"


def test_no_operator_goes_round_the_base_that_keeps_the_promises(scene):
    classes = {name: getattr(bpy.types, getattr(bpy.ops.personae, name).idname()) for name in BUTTONS}
    assert [name for name, each in classes.items() if "execute" in vars(each)] == []


def test_each_is_one_undo_step_and_can_be_cancelled(whole_shot):
    shot.lighten()
    shot.spare_the_instances()
    for name in sorted(set(BUTTONS) - CLICKS_ONLY) if os.environ.get("PERSONAE_WALKS") else SAMPLE:
        bpy.context.scene["step"] = name
        bpy.ops.ed.undo_push()
        witness = Witness(whole_shot)
        BUTTONS[name].prepare(whole_shot)
        bpy.context.scene["step"] = "prepared"
        if is_long(name) and name not in NO_WORK_HERE:
            assert not witness.press(name, esc=lambda *_: True), f"{name} never pauses"
            assert witness.refusal == CANCELLED, name
            if name == "stop_recording":
                BUTTONS[name].prepare(whole_shot)
        assert witness.press(name, undo=True), (name, witness.refusal)
        running.discard()
        connection.disconnect()
        for _ in range(witness.steps):
            bpy.ops.ed.undo()
        assert bpy.context.scene["step"] == name, f"{name} made another number of undo steps"
