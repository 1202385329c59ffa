"""The objects that the animator can drag during Live, and the keys that Keep gives them."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

import bpy
import numpy as np
from bpy.types import Action, Object

from ...body.keys.channel import Channel
from ...body.rig.turns import rotation_path
from .. import compat
from ..objects import ancestors
from ..output import bakes, keys, stack

LABEL = "personae_live"  # the action's custom property: version and fingerprint
LABEL_VERSION = 1
TOLERANCE = 5e-4  # metres, and radians

Transforms = list[tuple]  # the location and rotation of each object


class Drags:
    def __init__(self, targets: list[Object]) -> None:
        """What a target hangs from can be dragged too."""
        near = dict.fromkeys(each for obj in targets for each in (obj, *ancestors(obj)))
        self.objects = [obj for obj in near if is_free(obj)]
        self.names = [obj.name for obj in self.objects]
        self._paths = [("location", rotation_path(obj.rotation_mode)) for obj in self.objects]
        self._frames: list[Transforms] = []

    def present(self) -> Transforms:
        return [tuple(getattr(obj, path)[:] for path in paths)
                for obj, paths in zip(self.objects, self._paths, strict=True)]

    def note(self) -> None:
        """Before the frame changes, which would put an earlier run's keys in the place of the drag."""
        now = self.present()
        self._frames.append(self._frames[-1] if self._frames and self._frames[-1] == now else now)

    def put(self, frame: int) -> None:
        """As they were on a frame of the run."""
        self.restore(self._frames[frame])

    def restore(self, transforms: Transforms) -> None:
        for obj, paths, values in zip(self.objects, self._paths, transforms, strict=True):
            for path, value in zip(paths, values, strict=True):
                if getattr(obj, path)[:] != value:
                    setattr(obj, path, value)

    @contextmanager
    def keyed(self, first_frame: int, metre: float) -> Iterator[None]:
        """Keys what was dragged, in the place of an earlier run's keys. They stay unless the bake within fails."""
        swapped = []
        with ExitStack() as unless_finished:
            for row, (obj, paths) in enumerate(zip(self.objects, self._paths, strict=True)):
                places, turns = (np.array(each) for each in zip(*(frame[row] for frame in self._frames), strict=True))
                moves = Channel("", paths[0], places, TOLERANCE * metre), Channel("", paths[1], turns, TOLERANCE)
                was_dragged, earlier = np.ptp(places, axis=0).any() or np.ptp(turns, axis=0).any(), _own_action(obj)
                if not was_dragged and earlier is None:
                    continue
                run = _run_action(obj, moves, first_frame) if was_dragged else None
                if run:
                    unless_finished.callback(bpy.data.actions.remove, run)
                if obj.animation_data is None:
                    unless_finished.callback(obj.animation_data_clear)
                unless_finished.callback(_play, obj, earlier)
                _play(obj, run)
                swapped.append((obj, earlier, run, obj.personae.bake.action))
            yield
            unless_finished.pop_all()
        for obj, earlier, run, bake in swapped:
            if bake is not None and obj.personae.bake.action == bake:  # a locked character's, which hides the run
                bakes.clear_bake(obj)
            if earlier is not None and not earlier.users:
                bpy.data.actions.remove(earlier)
            if run:
                run.name = f"{obj.name} Live"


def is_free(obj: Object) -> bool:
    """Whether nothing but an earlier run, or a bake, animates it."""
    if obj.type == "ARMATURE" or obj.library is not None:
        return False
    animation, own = obj.animation_data, _own_action(obj)
    if animation is None:
        return True
    is_stacked = any(not track.mute for track in animation.nla_tracks)
    return not is_stacked and (own is None or _is_run(own))


def _own_action(obj: Object) -> Action | None:
    return obj.personae.bake.displaced if bakes.has_bake(obj) else stack.active_action(obj)


def _is_run(action: Action) -> bool:
    """Keys that were edited by hand have become the animator's."""
    label = action.get(LABEL, {})
    return label.get("version") == LABEL_VERSION and label["fingerprint"] == keys.fingerprint(action)


def key_run(obj: Object, channels: Sequence[Channel], first_frame: int) -> None:
    """Keys that the next run may drag over and replace."""
    _play(obj, _run_action(obj, channels, first_frame))


def _run_action(obj: Object, channels: Sequence[Channel], first_frame: int) -> Action:
    action = compat.new_action(f"{obj.name} Live", obj.name)
    action[LABEL] = {"version": LABEL_VERSION, "fingerprint": keys.write_channels(action, channels, first_frame)}
    return action


def _play(obj: Object, action: Action | None) -> None:
    """As its own action, which under a bake is the one that the bake displaces."""
    if bakes.has_bake(obj):
        record = obj.personae.bake
        record.displaced, record.displaced_slot = action, compat.first_slot(action)
    else:
        compat.assign(obj.animation_data or obj.animation_data_create(), action)
