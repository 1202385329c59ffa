"""Writing the values of shape keys, and taking them back.

Each owner has one action on an NLA track of its own, under the animator's active action and drivers, which are never
touched and so have the last word. As with a bake, a draft plays nowhere until it is committed.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from bpy.types import Action, Key, Object

from ...errors import Refusal
from .. import compat
from ..cast import armature_of
from ..data_paths import value_path
from ..output import keys
from ..output.label import LABEL
from ..output.stack import keep, untweaked
from . import tracks
from .curves import Curves, write_curves
from .record import VERSION, read_record, write_record

TOLERANCE = 0.01


@dataclass
class ShapeDraft:
    """Commit or discard it once, outside `muted`."""

    mesh: Object
    owner: str
    action: Action
    shapes: list[str]
    notes: list[str]

    def discard(self) -> None:
        bpy.data.actions.remove(self.action)

    def commit(self) -> list[str]:
        """Puts it in the place of the owner's earlier output. Returns notes for the animator."""
        key = self.mesh.data.shape_keys
        record, animation = read_record(key), key.animation_data or key.animation_data_create()
        with untweaked(animation):
            old = tracks.actions_of(key, self.owner)
            tracks.place(key, self.owner, self.action)
            notes = self.notes + _hindrances(self.mesh, self.owner, self.shapes)
        write_record(key, record, self.owner, self.shapes)
        notes += [note for action in old for note in _retire(self.mesh, action)]
        self.action.name = f"{self.mesh.name} {self.owner.title()}"
        return notes


def draft_shapes(mesh: Object, owner: str, curves: Curves, first_frame: int, keep_before: int | None = None,
                 tolerance: float = TOLERANCE) -> ShapeDraft:
    """With `keep_before`, earlier frames play as in the owner's present output, if there is any."""
    if owner not in tracks.OWNERS:
        raise ValueError(f"{owner} is not among {tracks.OWNERS}")
    check_keyable(mesh)
    _check_curves(mesh, curves)
    key = mesh.data.shape_keys
    frames = max(map(len, curves.values()), default=1)
    if keep_before is not None:
        curves = _spliced(key, owner, curves, range(first_frame, min(keep_before, first_frame + frames)), frames)
    covered = tracks.paths_below(key, owner)
    left = [name for name in curves if value_path(name) in covered]
    shapes = [name for name in curves if name not in left]
    action = compat.new_action(f"{mesh.name} Draft", key.name, "KEY")
    with ExitStack() as on_failure:
        on_failure.callback(bpy.data.actions.remove, action)
        write_curves(action, owner.title(), {name: curves[name] for name in shapes}, first_frame, tolerance)
        action.use_frame_range = True  # or the strip of a shape that holds still would be one frame long
        action.frame_start, action.frame_end = first_frame, first_frame + max(frames - 1, 1)
        action[LABEL] = {"version": VERSION, "owner": owner, "fingerprint": keys.fingerprint(action)}
        on_failure.pop_all()
    return ShapeDraft(mesh, owner, action, shapes, _left_alone(mesh, owner, left))


def has_shapes(mesh: Object, owner: str) -> bool:
    """Whether there is anything to clear."""
    key = mesh.data.shape_keys if mesh.type == "MESH" else None
    return key is not None and (owner in read_record(key)["keyed"] or bool(tracks.actions_of(key, owner)))


def clear_shapes(mesh: Object, owner: str) -> list[str]:
    """Takes away the owner's animation, but no shape key. Returns notes for the animator."""
    if not has_shapes(mesh, owner):
        return []
    if reason := why_unwritable(mesh):
        raise Refusal(reason)
    key, old = mesh.data.shape_keys, []
    record = read_record(key)
    if animation := key.animation_data:
        if animation.use_tweak_mode:
            animation.use_tweak_mode = False
        old = tracks.actions_of(key, owner)
        tracks.remove(key, owner)
        if not (animation.action or animation.nla_tracks or animation.drivers or mesh.data.override_library):
            key.animation_data_clear()
    write_record(key, record, owner, None)
    return [note for action in old for note in _retire(mesh, action)]


@contextmanager
def muted(meshes: Sequence[Object], owner: str) -> Iterator[None]:
    """From the next change of frame, they evaluate without the owner's animation."""
    with ExitStack() as undo:
        for key in {mesh.data.shape_keys for mesh in meshes if has_shapes(mesh, owner)}:
            record = read_record(key)
            # A strip that is muted by itself still resets its shapes to zero.
            changes: list[tuple[Any, str, Any]] = [
                (track if len(track.strips) == 1 else strip, "mute", True)
                for track, strip in tracks.strips_of(key, owner)]
            changes += [(key.key_blocks[name], "value", record["before"][name])
                        for name in record["keyed"].get(owner, ()) if name in key.key_blocks]
            for each, setting, value in changes:
                undo.callback(put_back, key, _path_of(each), setting, getattr(each, setting))
                setattr(each, setting, value)
        yield


def put_back(key: Key, path: str, setting: str, value: Any) -> None:
    """By its path: during Live a shape or track may be deleted, and a reference to that would crash Blender."""
    with suppress(ValueError):
        setattr(key.path_resolve(path), setting, value)


def _path_of(part: bpy.types.bpy_struct) -> str:
    if isinstance(part, bpy.types.NlaTrack):  # Blender can follow a track's path, but not make it
        return f"animation_data.nla_tracks[{part.id_data.animation_data.nla_tracks.values().index(part)}]"
    return part.path_from_id()


def check_keyable(mesh: Object) -> None:
    if reason := why_unkeyable(mesh):
        raise Refusal(reason)


def why_unkeyable(mesh: Object) -> str:
    """Empty if this object's shape keys can have animation of their own. It need not have any yet."""
    data = mesh.data
    if reason := why_unwritable(mesh):
        return reason
    if data.users - data.use_fake_user > 1:
        rig = armature_of(mesh)
        for other in bpy.data.objects:
            if other.data == data and other.users and armature_of(other) not in (rig, None):
                return (f'"{mesh.name}" shares its mesh with "{other.name}", so their shape keys would move as one. '
                        "Select it and use Object > Relations > Make Single User > Object & Data")
    return ""


def why_unwritable(mesh: Object) -> str:
    data = mesh.data
    if data.library:
        return (f'The mesh of "{mesh.name}" is linked from another file, so its shape keys can\'t be keyed. Give it '
                "an override: in its Data tab, Shift-click the chain. Or use Object > Relations > Make Local")
    if data.shape_keys and data.shape_keys.get(LABEL, {}).get("version", 0) > VERSION:
        return f'The shape keys of "{mesh.name}" were keyed by a newer Personae. Update the add-on to change them'
    return ""


def _check_curves(mesh: Object, curves: Curves) -> None:
    key = mesh.data.shape_keys
    if key is None or not key.use_relative:
        raise Refusal(f'"{mesh.name}" has no relative shape keys. Add some, and turn on Relative in its Shape Keys')
    for name, values in curves.items():
        if name not in key.key_blocks:
            raise Refusal(f'"{mesh.name}" has no shape key "{name}". Give it its name back, or add it again')
        if not len(values) or not np.isfinite(values).all():
            raise Refusal(f'"{mesh.name}": the values of the shape key "{name}" can\'t be worked out. '
                          "Check that no bone or object has a scale of zero")


def _spliced(key: Key, owner: str, curves: Curves, kept: range, frames: int) -> Curves:
    old = {curve.data_path: curve for action in tracks.actions_of(key, owner) for curve in compat.curves(action)}
    if not old:
        return curves
    spliced = {}
    for name in key.key_blocks.keys():  # noqa: SIM118
        curve = old.get(value_path(name))
        if curve or name in curves:
            spliced[name] = np.broadcast_to(curves.get(name, 0.0), frames).astype(float)
            spliced[name][:len(kept)] = [curve.evaluate(frame) for frame in kept] if curve else 0.0
    return spliced


def _retire(mesh: Object, old: Action) -> list[str]:
    if old.library is not None:
        return []
    if old[LABEL].get("fingerprint") != keys.fingerprint(old):
        if old.users == 0:
            old.name = f"{old.name} (edited)"
            del old[LABEL]  # it is the animator's now, wherever they put it
        keep(old)
        return [f'{mesh.name}: the keys that you edited are kept in the action "{old.name}"']
    if old.users == 0:
        bpy.data.actions.remove(old)
    return []


def _hindrances(mesh: Object, owner: str, shapes: list[str]) -> list[str]:
    key = mesh.data.shape_keys
    animation, ours = key.animation_data, [track for track, _ in tracks.strips_of(key, owner)]
    if ours and (not animation.use_nla or any(track.is_solo and track not in ours for track in animation.nla_tracks)):
        return [f'{mesh.name}: the track "{ours[0].name}" of its shape keys does not play. '
                "In the NLA editor, turn their tracks on and Solo off"]
    above = tracks.paths_above(key)
    return _left_alone(mesh, owner, [name for name in shapes if value_path(name) in above])


def _left_alone(mesh: Object, owner: str, shapes: list[str]) -> list[str]:
    if not shapes:
        return []
    more = f" and {len(shapes) - 1} more" * (len(shapes) > 1)
    return [f'{mesh.name}: your own animation of the shape key "{shapes[0]}"{more} plays instead of the {owner}. '
            "Mute or remove it to change that"]
