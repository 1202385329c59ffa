"""Presses buttons, and holds each press to the six promises to the animator."""

import re
from contextlib import contextmanager
from unittest.mock import patch

import bpy
import numpy as np
from support.lifecycle import buttons
from support.lifecycle.fingerprint import differences, fingerprint, rig_state

from personae.addon.blender import compat
from personae.addon.blender.live import running
from personae.addon.blender.output import keys
from personae.addon.blender.recording import connection
from personae.addon.errors import Refusal
from personae.operators import base

CANCELLED = "Esc was pressed. Press it again"
BORROWING = ("live", "step_live", "connect")  # no undo steps, though the scene shows them
REMOVING = ("remove_crowd", "repopulate_crowd", "delete_take", "redo_take", "keep_live", "use_run_style",
            "bake_run_cycle")  # that which they made themselves
REMEDY = re.compile(r"[.?] [A-Z]|^(Select|Go to|Return to|Leave) ")  # a second sentence, or an order


def is_long(name):
    return issubclass(getattr(bpy.types, getattr(bpy.ops.personae, name).idname()), base.LongOperator)


def is_undone(name):
    return "UNDO" in getattr(bpy.ops.personae, name).bl_options


@contextmanager
def escape(is_pressed):
    """Closes a long operator's work as Esc does, at the first yield for which `is_pressed(number, share)`."""
    def finish(work):
        number = 0
        while True:
            try:
                share = next(work)
            except StopIteration as stop:
                return stop.value
            assert -1e-9 <= share <= 1 + 1e-9
            if is_pressed(number, share):
                work.close()
                raise Refusal(CANCELLED)
            number += 1

    with patch.object(base, "finish", finish):
        yield


def settled():
    """With the keys in the place of whatever was set by hand, as after an undo."""
    scene = bpy.context.scene
    scene.frame_set(scene.frame_current)
    return fingerprint()


class Witness:
    def __init__(self, folder):
        self.folder, self.log, self.refusal = folder, [], ""
        self.steps = 0  # of undo, that the last press should have made with the one before it

    def press(self, name, esc=None, undo=False, **settings):
        """Whether it went through."""
        self.log.append((name, settings) if settings else name)
        is_live = running.now.session is not None
        if undo:
            bpy.ops.ed.undo_push()
        before, rigs, own = fingerprint() if is_live else settled(), _rigs(), _own_actions()
        try:
            with escape(esc or (lambda *_: False)):
                done = buttons.press(name, self.folder, undo, **settings) == {"FINISHED"}
            self.refusal, self.steps = "", undo * (1 + is_undone(name))
        except RuntimeError as error:
            done, self.refusal = False, re.sub(r"^Error: |^Operator \S+ ", "", str(error)).strip()
            assert "Traceback" not in self.refusal, (self.log, self.refusal)
            assert REMEDY.search(self.refusal), (self.log, self.refusal)
        may_change = (done or name == "keep_live") if is_live else done and (is_undone(name) or name in BORROWING)
        if not may_change:
            self.same(before, fingerprint(), f"by {self.refusal or name}")
        now = _rigs()
        assert all(now.get(rig, state) == state for rig, state in rigs.items()), self.log
        assert name in REMOVING or own <= {action.session_uid for action in bpy.data.actions}, self.log
        if done and running.now.session is None:
            self._nothing_linked_is_changed(before, after := settled() if is_undone(name) else before)
            if undo and is_undone(name) and not is_live:
                self._is_one_undo_step(before, after)
        return done

    def same(self, before, after, when):
        assert not (changed := differences(before, after)), (when, self.log, changed)

    def check_file(self):
        """It plays without the add-on, and holds nothing half made."""
        assert connection.studio or not bpy.app.handlers.frame_change_pre[:] + bpy.app.handlers.frame_change_post[:]
        for block in (*bpy.data.objects, *bpy.data.shape_keys):
            drivers = block.animation_data.drivers if block.animation_data else ()
            assert all(curve.driver.is_simple_expression for curve in drivers), self.log
            assert running.now.session or not any("lent" in name for name in block.keys()), self.log  # noqa: SIM118
        for action in bpy.data.actions:
            assert "Draft" not in action.name, self.log
            assert all(np.isfinite(keys.read_columns(curve, ["co"])["co"]).all() for curve in compat.curves(action)[:8])

    def _nothing_linked_is_changed(self, before, after):
        """It would be lost on saving."""
        linked = {key: value for key, value in before.items() if key[1].endswith(".blend]") and key in after}
        self.same(linked, {key: after[key] for key in linked}, "in a library")

    def _is_one_undo_step(self, before, after):
        bpy.ops.ed.undo()
        self.same(before, settled(), "after undo")
        bpy.ops.ed.redo()
        self.same(after, settled(), "after redo")


def _rigs():
    """Their bones and their start marks."""
    return {rig.session_uid: (rig_state(rig), np.array(rig.matrix_basis).round(5).tolist())
            for rig in bpy.data.objects if rig.type == "ARMATURE"}


def _own_actions():
    return {action.session_uid for action in bpy.data.actions if "personae" not in action}
