"""Writing a bake, and taking it back.

A bake is drafted as an action that nothing plays, and then committed, so that a failure changes nothing.
A rig is keyed on its bones, and stays on its mark. A prop is keyed on its deltas, and its own animation plays on.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import bpy
import numpy as np
from bpy.types import Action, Object

from ...body.arrays import some
from ...body.keys.channel import Channel
from ...errors import Refusal
from .. import compat
from ..data_paths import data_path
from ..rigs import renames
from ..takes.label import is_take
from . import keys, label, pose_values, settings, stack
from .splice import splice


@dataclass
class Draft:
    """Commit or discard it once, outside `muted`."""

    obj: Object
    action: Action
    keyed: list[pose_values.Property]

    def discard(self) -> None:
        bpy.data.actions.remove(self.action)

    def add(self, channels: Sequence[Channel], group: str, first_frame: int, keep_before: int | None = None) -> None:
        """More curves, on custom properties of the object, which the caller makes and removes."""
        holder, own = compat.curve_holder(self.action), label.read(self.action)
        found = [holder.fcurves.find(data_path("", channel.path, True)) for channel in channels]
        is_whole = all(found) and all(isinstance(self.obj.get(channel.path), float) for channel in channels)
        if is_whole and keep_before is not None and keep_before > first_frame:
            splice(self.action, self.obj, channels, first_frame, keep_before - 1)
            own["fingerprint"] = keys.fingerprint(self.action)
            return
        total = int(own["fingerprint"], 16)
        for curve in filter(None, found):
            total -= keys.digest(curve)
            holder.fcurves.remove(curve)
        own["fingerprint"] = f"{total + int(keys.write_channels(self.action, channels, first_frame, group), 16):x}"

    @contextmanager
    def tried_on(self) -> Iterator[None]:
        """For a while it plays on its rig, where `commit` would put it."""
        rig = self.obj
        with ExitStack() as undo:
            moved = [*self.keyed, *(("", path, False) for path in stack.TRANSFORMS)]
            undo.callback(pose_values.write, rig, pose_values.read(rig, moved))
            if rig.animation_data is None:
                undo.callback(rig.animation_data_clear)
            animation = rig.animation_data or rig.animation_data_create()
            undo.enter_context(stack.untweaked(animation))
            strips = [strip for _, strip in stack.strips_playing(rig, rig.personae.bake.action)]
            for player in strips or [animation]:
                undo.callback(compat.assign, player, player.action, compat.slot_of(player))
                compat.assign(player, self.action)
            yield

    def commit(self) -> list[str]:
        """Make it the object's bake, in the place of an earlier one. Returns notes for the animator."""
        obj, record = self.obj, self.obj.personae.bake
        old, replacing = record.action, has_bake(obj)
        renames.catch_up(obj)
        notes = []
        if replacing:
            self._replace(old)
        else:
            notes += self._activate()
        record.action = self.action
        self._remember_pose()
        own_name = old.name if replacing and label.is_renamed(old) else None
        notes += label.retire(obj, old) if old else []
        if own_name and own_name not in bpy.data.actions:
            self.action.name = own_name
        else:
            label.rename(self.action, label.plain_name(obj))
        return notes

    def _replace(self, old: Action) -> None:
        animation = self.obj.animation_data
        with stack.untweaked(animation):
            for _, strip in stack.strips_playing(self.obj, old):
                stack.swap_strip(strip, self.action)
            if animation.action == old:
                compat.assign(animation, self.action)

    def _activate(self) -> list[str]:
        obj, record = self.obj, self.obj.personae.bake
        animation = obj.animation_data or obj.animation_data_create()
        stack.leave_tweak_mode(obj)
        earlier, active = record.displaced, animation.action
        if record.action is not None and active is None:  # the last bake was unlinked, and its record stands
            stack.play_plainly(obj)
        else:
            if earlier not in (None, active):
                stack.keep(earlier)
            if earlier is not None and active is None:  # the last bake was deleted
                stack.give_back(obj)
            stack.displace(obj)
        compat.assign(animation, self.action)
        if active is None or not stack.is_rig(obj) or is_take(active):  # a take stays in sight, in its list
            return []
        return [f'{obj.name}: the bake took the place of "{active.name}". Clear Bake brings it back']

    def _remember_pose(self) -> None:
        before = pose_values.recall(self.obj)
        animated = {curve.data_path for curve in compat.curves(self.action)} if before else set()
        freed = {each: value for each, value in before.items() if data_path(*each) not in animated}
        pose_values.write(self.obj, freed)
        kept = {each: value for each, value in before.items() if each not in freed}
        pose_values.remember(self.obj, kept | pose_values.read(self.obj, (e for e in self.keyed if e not in kept)))


def draft_bake(obj: Object, channels: Sequence[Channel], first_frame: int, keep_before: int | None = None,
               memo: label.Memo | None = None) -> Draft:
    """With `keep_before`, earlier frames play as in the present bake, if there is one."""
    check_writable(obj)
    _check_channels(obj, channels)
    old, name = obj.personae.bake.action, f"{obj.name} Draft"
    seam = None if old is None or keep_before is None or keep_before <= first_frame else keep_before - 1
    action = _blank(obj, name, channels) if seam is None else old.copy()
    draft = Draft(obj, action, [(channel.bone, channel.path, channel.custom) for channel in channels])
    with ExitStack() as on_failure:
        on_failure.callback(draft.discard)
        action.name, action.use_fake_user = name, False
        fingerprint = None
        if seam is None:
            was_empty = not compat.curves(action)
            written = keys.write_channels(action, channels, first_frame)
            fingerprint = written if was_empty else None
            settings.hand_on(obj, action, has_bake(obj))
        else:
            splice(action, obj, channels, first_frame, seam)
        if stack.is_rig(obj) and stack.hold_place(obj, action, first_frame):
            fingerprint = None
        fingerprint = fingerprint or keys.fingerprint(action)
        label.write(action, fingerprint, memo)
        on_failure.pop_all()
    return draft


def _blank(obj: Object, name: str, channels: Sequence[Channel]) -> Action:
    """A prop's bake starts as a copy of the action that it takes the place of, less the curves that it writes."""
    record, animation = obj.personae.bake, obj.animation_data
    covered, slot = None, 0
    if has_bake(obj):
        covered, slot = record.displaced, record.displaced_slot
    elif animation is not None:
        with stack.untweaked(animation):
            covered, slot = animation.action, compat.slot_of(animation)
    if covered is None or stack.is_rig(obj):
        return compat.new_action(name, obj.name)
    action = compat.copy_slot(covered, slot)
    curves, paths = compat.curve_holder(action).fcurves, {channel.path for channel in channels}
    for curve in [curve for curve in curves if curve.data_path in paths]:
        curves.remove(curve)
    return action


def stamp(action: Action | None) -> str:
    """Tells one bake from another, whatever is renamed or edited later. Empty for what is no bake."""
    return label.read(action).get("fingerprint", "")


def has_bake(obj: Object) -> bool:
    action = obj.personae.bake.action
    return action is not None and (stack.active_action(obj) == action or bool(stack.strips_playing(obj, action)))


def has_record(obj: Object) -> bool:
    """Whether there is anything to give back, as there is even when the baked action has been deleted."""
    record = obj.personae.bake
    return bool(record.action or record.displaced or record.overwritten != "[]")


def stored_memo(obj: Object) -> label.Memo | None:
    return label.memo_of(obj.personae.bake.action)


def clear_bake(obj: Object) -> list[str]:
    """Give back what the object had before it was baked. Returns notes for the animator."""
    record = obj.personae.bake
    old, displaced, before = record.action, record.displaced, pose_values.recall(obj)
    if not has_record(obj):
        return []
    check_writable(obj)
    renames.catch_up(obj)
    notes, was_playing = [], has_bake(obj)
    animation = obj.animation_data or obj.animation_data_create()
    stack.leave_tweak_mode(obj)
    stack.remove_strips(obj, old)
    if animation.action in (None, old):
        stack.give_back(obj)
    elif displaced not in (None, animation.action):
        stack.keep(displaced)
        notes.append(f'{obj.name}: "{animation.action.name}" stays active. The action from before the bake is kept '
                     f'as "{displaced.name}"')
    if was_playing:
        settings.hand_back(obj, old)
    pose_values.write(obj, before)
    record.action, record.displaced, record.displaced_slot = None, None, 0
    pose_values.remember(obj, {})
    if not (animation.action or animation.nla_tracks or animation.drivers or obj.override_library):
        obj.animation_data_clear()
    return notes + (label.retire(obj, old) if old else [])


def check_writable(obj: Object) -> None:
    if obj.library is not None:
        raise Refusal(f"{obj.name} is linked from another file, so it can't be keyed. "
                      "Use Object > Library Override > Make first")
    if label.read(obj.personae.bake.action).get("version", 0) > label.VERSION:
        raise Refusal(f"{obj.name} was baked by a newer Personae. Update the add-on to change its bake")


def _check_channels(obj: Object, channels: Sequence[Channel]) -> None:
    for channel in channels:
        if pose_values.value_of(obj, channel.bone, channel.path, channel.custom) is None:
            raise Refusal(f'{obj.name} has no bone "{channel.bone}" with "{channel.path}". Press Make Character again')
        if some(~np.isfinite(channel.values)):
            raise Refusal(f'{obj.name}: the motion of "{channel.bone or channel.path}" can\'t be worked out. '
                          "Check that no bone or object has a scale of zero")
