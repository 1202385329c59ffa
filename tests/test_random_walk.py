"""A seeded walk over the operators and an animator's own edits. After each move, the promises to the animator hold.

PERSONAE_WALKS=200 takes more walks.
"""

import os
import random

import bpy
import numpy as np
import pytest
from support import rigs, scenes

from personae.addon.blender import compat
from personae.addon.blender.cast import cast
from personae.addon.blender.live import running
from personae.addon.blender.output import keys

ops = bpy.ops.personae
NAMES = ('Tür "1"', "back\\slash", "a.b.001", "人物", "it's [x]", "=1+1")
MOTIONS = ("walk", "run", "wave", "follow", "face", "pick_up", "handshake", "look_at", "kick", "wait", "sit")


def rig_states():
    """What no operator may alter."""
    return {rig.name: (np.array(rig.matrix_basis).round(5).tolist(), len(rig.constraints),
                       [(bone.name, bone.rotation_mode, len(bone.constraints), bone.bone.matrix_local.copy())
                        for bone in rig.pose.bones]) for rig in bpy.data.objects if rig.type == "ARMATURE"}


def animation():
    return {action.name: keys.fingerprint(action) for action in bpy.data.actions}


def playing():
    return {obj.name: keys.fingerprint(obj.animation_data.action) for obj in bpy.context.scene.objects
            if obj.animation_data and obj.animation_data.action}


class Animator:
    def __init__(self, seed, folder):
        self.chance, self.folder, self.log, self.own_actions = random.Random(seed), folder, [], {}
        scene = bpy.context.scene
        scene.frame_start, scene.frame_end = 1, 40
        self.add_character()
        self.add_thing()

    def press(self, operator, **settings):
        """Whether it went through. A refusal is no traceback, and changes nothing."""
        self.log.append((operator.idname_py(), settings))
        states, actions = rig_states(), animation()
        try:
            operator(**settings)
        except RuntimeError as error:
            assert "Traceback" not in str(error), self.log
            assert animation() == actions, self.log
            return False
        finally:
            now = rig_states()
            assert all(now[name] == state for name, state in states.items()), self.log
        return True

    def pick(self, objects):
        return self.chance.choice(sorted(objects, key=lambda obj: obj.name) or [None])

    def activate(self, obj):
        if bpy.context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        for each in bpy.context.view_layer.objects:
            each.select_set(each == obj)
        bpy.context.view_layer.objects.active = obj
        return obj

    def anyone(self):
        return self.activate(self.pick(cast(bpy.context.scene)))

    def anything(self):
        return self.pick(obj for obj in bpy.context.scene.objects if obj.parent is None)

    def somewhere(self):
        return self.chance.uniform(-2, 2), self.chance.uniform(-2, 2), 0

    def add_character(self):
        self.activate(None)
        if len(cast(bpy.context.scene)) > 2:
            return
        if self.chance.random() < 0.4:
            bpy.context.scene.cursor.location = self.somewhere()
            self.press(ops.add_character, name=self.chance.choice(NAMES))
        else:
            self.activate(rigs.build_rig("mixamo")).location = self.somewhere()
            self.press(ops.make_character)
        self.press(ops.add_step, motion="walk")

    def add_thing(self):
        self.activate(None)
        scenes.block(self.chance.choice(NAMES), np.add(self.somewhere(), (0, 0, 0.1)), (0.2, 0.2, 0.2))

    def add_step(self):
        self.anyone()
        target = self.anything()
        self.press(ops.add_step, motion=self.chance.choice(MOTIONS), target=target.name if target else "",
                   together=self.chance.random() < 0.2)

    def add_ready_tree(self):
        self.anyone()
        self.press(ops.add_ready_tree, name=self.chance.choice(("wander", "chat", "flee")))

    def set_personality(self):
        self.anyone()
        self.press(ops.set_personality, preset=self.chance.choice(("cheerful", "gloomy", "anxious")))

    def bake(self):
        if self.press(ops.bake):
            once = playing()
            assert self.press(ops.bake), self.log
            assert playing() == once, self.log

    def bake_from_frame(self):
        self.press(ops.bake, from_frame=bpy.context.scene.frame_start + 15)

    def clear_bake(self):
        self.press(ops.clear_bake)

    def check_scene(self):
        self.press(ops.check_scene)

    def live(self):
        if self.press(ops.live):
            self.press(ops.step_live, frames=3)
            self.press(self.chance.choice((ops.keep_live, ops.discard_live)))

    def key_by_hand(self):
        if (rig := self.anyone()) and not (rig.animation_data and rig.animation_data.action):
            rig.pose.bones[0].keyframe_insert("scale", frame=len(self.log))
            self.own_actions[rig.animation_data.action.name] = rig.name

    def lock(self):
        if rig := self.anyone():
            rig.personae.locked = not rig.personae.locked

    def move(self):
        if obj := self.anything():
            obj.location.xy = self.somewhere()[:2]

    def mirror(self):
        if obj := self.anything():
            obj.scale.x *= -1

    def rename(self):
        if obj := self.anything():
            obj.name = self.chance.choice(NAMES)

    def duplicate(self):
        if len(cast(bpy.context.scene)) < 4 and (obj := self.activate(self.anything())):
            for child in obj.children:
                child.select_set(True)
            bpy.ops.object.duplicate(linked=self.chance.random() < 0.5)

    def delete(self):
        if self.activate(self.anything()):
            bpy.ops.object.delete()

    def change_mode(self):
        if self.anyone():
            bpy.ops.object.mode_set(mode=self.chance.choice(("POSE", "EDIT")))
            self.bake()

    def change_clock(self):
        scene = bpy.context.scene
        scene.render.fps, scene.render.fps_base = self.chance.choice(((24, 1.001), (30, 1), (60, 1)))
        scene.frame_start = self.chance.choice((0, 1, 9))
        scene.frame_set(self.chance.randrange(-5, 50))

    def reopen(self):
        self.activate(None)
        for name in self.own_actions:  # Blender drops what a deleted rig has left unused
            bpy.data.actions[name].use_fake_user |= not bpy.data.actions[name].users
        path = str(self.folder / "shot.blend")
        bpy.ops.wm.save_as_mainfile(filepath=path)
        before = playing()
        bpy.ops.wm.open_mainfile(filepath=path)
        assert playing() == before, self.log

    MOVES = (add_character, add_thing, add_step, add_step, add_step, add_ready_tree, set_personality, bake, bake,
             bake_from_frame, clear_bake, check_scene, live, key_by_hand, lock, move, mirror, rename, duplicate,
             delete, change_mode, change_clock, reopen)


@pytest.mark.parametrize("seed", range(int(os.environ.get("PERSONAE_WALKS", 3))))
def test_the_promises_hold_after_any_moves(scene, tmp_path, seed):
    animator = Animator(seed, tmp_path)
    for _ in range(18):
        move = animator.chance.choice(Animator.MOVES)
        animator.log.append(move.__name__)
        move(animator)
        assert running.now.session is None
        assert set(animator.own_actions) <= set(bpy.data.actions.keys()), animator.log
        assert all(np.isfinite(key.co.y) for action in bpy.data.actions for curve in compat.curves(action)[:8]
                   for key in curve.keyframe_points)
    assert not bpy.app.handlers.frame_change_pre[:] + bpy.app.handlers.frame_change_post[:]
    assert not any(obj.animation_data.drivers for obj in bpy.data.objects if obj.animation_data)

    animator.activate(None)
    for rig in cast(bpy.context.scene):
        rig.personae.locked = False
    assert animator.press(ops.clear_bake)
    assert [name for name in playing() if "personae" in bpy.data.objects[name].animation_data.action] == []
