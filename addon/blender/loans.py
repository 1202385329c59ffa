"""Live and performers borrow present values, and give them back.

An undo step or an autosave that is made meanwhile holds the borrowed values, so the true ones are noted beside them, on
the same data-block. Whoever meets a note with no borrower at work puts them back.
"""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import bpy
from bpy.types import ID, Key, Object

from .data_paths import bone_path

NOTES = {"live": "personae_lent_to_live", "capture": "personae_lent_to_capture"}  # custom properties, by borrower
DELTAS = ("delta_location", "delta_rotation_euler", "delta_rotation_quaternion", "delta_scale")

Row = tuple[str, str, bool, Any]  # the path of an owner, its property, whether that is a custom one, and its value


def lend_pose(rig: Object, borrower: str, values: dict[tuple[str, str, bool], Any]) -> None:
    _note(rig, borrower, [(bone_path(bone), path, custom, value)
                          for (bone, path, custom), value in values.items() if value is not None])


def lend_deltas(obj: Object, borrower: str) -> None:
    _note(obj, borrower, [("", path, False, getattr(obj, path)[:]) for path in DELTAS])


def lend_shapes(key: Key, borrower: str) -> None:
    tracks = key.animation_data.nla_tracks if key.animation_data else ()
    _note(key, borrower, [*((block.path_from_id(), "value", False, block.value) for block in key.key_blocks), *(
        (f'animation_data.nla_tracks["{bpy.utils.escape_identifier(track.name)}"]', "mute", False, track.mute)
        for track in tracks)])


def forget(blocks: Iterable[ID], borrower: str) -> None:
    """For what the borrower has put back itself."""
    for block in blocks:
        with suppress(ReferenceError):
            block.pop(NOTES[borrower], None)


def call_in(borrower: str) -> None:
    """Puts back all that is noted: on copies made meanwhile too."""
    for block in (*bpy.data.objects, *bpy.data.shape_keys):
        if NOTES[borrower] in block and block.library is None:
            for owner, path, custom, value in json.loads(block.pop(NOTES[borrower])):
                with suppress(ValueError):  # it is gone, or has another name
                    _put(block.path_resolve(owner) if owner else block, path, custom, value)
            block.update_tag()


@bpy.app.handlers.persistent
def _call_all_in(*_arguments: object) -> None:
    """Undoing and loading have ended every borrower by now."""
    for borrower in reversed(NOTES):
        call_in(borrower)


def _note(block: ID, borrower: str, rows: list[Row]) -> None:
    if block.library is None and NOTES[borrower] not in block:
        block[NOTES[borrower]] = json.dumps(rows)


def _put(owner: bpy.types.bpy_struct, path: str, custom: bool, value: Any) -> None:
    if custom:
        owner[path] = value
    else:
        setattr(owner, path, value)


HANDLERS = dict.fromkeys(("undo_post", "redo_post", "load_post"), _call_all_in)
