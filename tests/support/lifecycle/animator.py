"""A seeded animator who presses any button and makes any edit, in a shot that has every feature."""

import random
from contextlib import suppress

import bpy
import numpy as np
from support import rigs, scenes
from support.lifecycle import mishaps, shot
from support.lifecycle.buttons import BUTTONS, SLOW
from support.lifecycle.fingerprint import fingerprint
from support.lifecycle.promises import Witness, is_long, settled

import personae
from personae.addon.blender.cast import cast
from personae.addon.blender.live import running
from personae.addon.blender.output import keys
from personae.addon.blender.recording import connection

MOTIONS = ("walk", "run", "wave", "follow", "face", "pick_up", "handshake", "look_at", "kick", "wait", "sit", "give")
MOST_OBJECTS = 45


def playing():
    return {obj.name_full: keys.fingerprint(obj.animation_data.action) for obj in bpy.context.scene.objects
            if obj.animation_data and obj.animation_data.action}


class Animator(Witness):
    def __init__(self, seed, folder):
        super().__init__(folder)
        self.chance, self.files = random.Random(seed), 0

    def move(self):
        move = self.chance.choices(list(self.MOVES), self.MOVES.values())[0]
        self.log.append(move.__name__)
        move(self)
        running.discard()
        connection.disconnect()
        self.check_file()

    def pick(self, objects):
        return self.chance.choice(sorted(objects, key=lambda obj: obj.name_full) or [None])

    def anyone(self):
        return shot.activate(self.pick(cast(bpy.context.scene)))

    def anything(self):
        return self.pick(obj for obj in bpy.context.scene.objects if obj.parent is None and obj.library is None)

    def somewhere(self):
        return self.chance.uniform(-2, 2), self.chance.uniform(-2, 2), 0

    def press_any(self):
        name = self.chance.choice(sorted(BUTTONS))
        if (name in SLOW and self.chance.random() < 0.7) or len(bpy.context.scene.objects) > MOST_OBJECTS:
            return
        BUTTONS[name].prepare(self.folder, self.pick)
        if self.chance.random() < 0.15:
            shot.activate(self.pick(bpy.context.view_layer.objects))
        if self.chance.random() < 0.25:
            self._change_mode()
        self.press(name, undo=True)

    def cancel_any(self):
        name, late = self.chance.choice(sorted(filter(is_long, BUTTONS))), self.chance.random()
        BUTTONS[name].prepare(self.folder, self.pick)
        self.press(name, esc=lambda _, share: share >= late * (0.1 if name in SLOW else 1))

    def mishap(self):
        objects = [*{self.pick(bpy.context.scene.objects) for _ in range(self.chance.randint(1, 3))} - {None}]
        mishap = self.chance.choice(mishaps.MISHAPS)
        if objects and len(bpy.data.objects) < MOST_OBJECTS:
            self.log.append((mishap.__name__, names := sorted(obj.name_full for obj in objects)))
            mishap(sorted(objects, key=lambda obj: names.index(obj.name_full)))

    def add_character(self):
        if len(cast(bpy.context.scene)) < 7:
            shot.activate(None)
            rigs.build_rig("mixamo").location = self.somewhere()
            self.press("make_character")
            self.press("add_step", motion="walk")

    def add_thing(self):
        shot.activate(None)
        scenes.block(self.chance.choice(mishaps.NAMES), np.add(self.somewhere(), (0, 0, 0.1)), (0.2, 0.2, 0.2))

    def add_step(self):
        self.anyone()
        target = self.anything()
        self.press("add_step", motion=self.chance.choice(MOTIONS), target=target.name if target else "",
                   together=self.chance.random() < 0.2)

    def bake(self):
        """Twice gives what once gave. What stops it is thrown out, as a hurried animator would."""
        if self.chance.random() < 0.3 and self.anyone():
            self._change_mode()
        for _ in range(3):
            if self.press("bake"):
                once = playing()
                assert self.press("bake"), (self.log, self.refusal)
                assert playing() == once, self.log
                return
            for rig in cast(bpy.context.scene):
                if not rig.library and (tree := rig.personae.tree) and f'"{tree.name}"' in self.refusal:
                    rig.personae.tree = None

    def bake_from_frame(self):
        self.press("bake", from_frame=bpy.context.scene.frame_start + 4)

    def live(self):
        shot.activate(None)
        before = settled()
        if not self.press("live"):
            return
        self.press("step_live", frames=2)
        if self.chance.random() < 0.5:
            late = 0.9 * self.chance.random()
            self.press("bake", esc=lambda _, share: share >= late)
        bpy.ops.ed.undo_push()
        ending = self.chance.choice(("keep", "cancel", "discard", "undo", "drag"))
        if ending == "drag":
            self.move_something()
            self.press("step_live")
        if ending in ("keep", "drag"):
            self.press("keep_live")
            return
        if ending == "undo":
            bpy.ops.ed.undo_push()
            bpy.ops.ed.undo()
            bpy.context.scene.frame_current = before["scenes", bpy.context.scene.name_full, "frames"][2]
        else:
            self.press("keep_live" if ending == "cancel" else "discard_live", esc=lambda _, share: share > 0.09)
        if ending != "cancel" or running.now.session:
            self.same(before, settled(), f"after Live's {ending}")

    def key_by_hand(self):
        if (rig := self.anyone()) and not rig.library and rig.pose:
            with suppress(RuntimeError):  # a linked action takes no keys
                rig.pose.bones[0].keyframe_insert("scale", frame=len(self.log) % 9)

    def lock(self):
        if (rig := self.anyone()) and not rig.library:
            rig.personae.locked = not rig.personae.locked

    def move_something(self):
        if (obj := self.anything()) and not (running.now.session and obj.pose):
            obj.location.xy = self.somewhere()[:2]
            obj.scale.x *= self.chance.choice((1, 1, -1))

    def change_clock(self):
        scene = bpy.context.scene
        scene.render.fps, scene.render.fps_base = self.chance.choice(((4, 1.001), (6, 1), (24, 1.001)))
        scene.frame_start = self.chance.choice((0, 1, 3))
        scene.frame_set(self.chance.randrange(-5, 15))

    def reopen(self):
        """And it plays the same with the add-on off."""
        # A deleted parent that a setting pointed at lingers without users, and is not saved.
        bpy.data.batch_remove([obj for obj in bpy.data.objects if not obj.users])
        path, before = self._save(), shot.poses(_animated())
        personae.unregister()
        try:
            bpy.ops.wm.open_mainfile(filepath=path, load_ui=False)
            assert np.allclose(shot.poses(_animated()), before, atol=1e-4), self.log
        finally:
            personae.register()
        bpy.ops.wm.open_mainfile(filepath=path, load_ui=False)

    def bring_in(self):
        if not bpy.data.libraries:
            self.log.append(how := self.chance.choice(("append", "link", "override", "override", "system override")))
            mishaps.bring_in(self._save(), how)

    def finish(self):
        """Clear Bake takes every bake off."""
        shot.activate(None)
        own = [rig for rig in cast(bpy.context.scene) if not (rig.library or rig.override_library)]
        for rig in own:
            rig.personae.locked = False
        assert self.press("clear_bake"), (self.log, self.refusal)
        left = [rig.name for rig in own if rig.personae.bake.action]
        assert not left, (self.log, left, fingerprint())

    def _change_mode(self):
        if (obj := bpy.context.object) and obj.type in ("ARMATURE", "MESH"):
            self.log.append(mode := self.chance.choice(("EDIT", "POSE" if obj.pose else "WEIGHT_PAINT")))
            bpy.ops.ed.undo_push()  # a step in Edit mode would not hold the edits so far
            with suppress(RuntimeError, TypeError):  # it is hidden or linked
                bpy.ops.object.mode_set(mode=mode)

    def _save(self):
        shot.activate(None)
        self.files += 1
        bpy.ops.wm.save_as_mainfile(filepath=(path := str(self.folder / f"walk {self.files}.blend")))
        return path

    MOVES = {press_any: 12, cancel_any: 2, mishap: 6, add_character: 0.5, add_thing: 0.5, add_step: 2, bake: 2,
             bake_from_frame: 0.7, live: 1, key_by_hand: 1, lock: 0.5, move_something: 1, change_clock: 0.5, reopen: 1,
             bring_in: 0.7}


def _animated():
    """Those that the view layer plays."""
    return sorted((obj for obj in bpy.context.scene.objects if obj.visible_get()), key=lambda obj: obj.name_full)
