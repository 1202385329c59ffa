"""What tells a bake from the animator's own actions: its label, with the memo in it, and its name."""

import json
from typing import Any

import bpy
import numpy as np
from bpy.types import Action, Object

from .. import compat
from . import keys, stack

LABEL = "personae"  # the action's custom property: version, fingerprint, the name we gave it, and the memo
VERSION = 1

Memo = dict[str, Any]  # of str, int, float and 1-D float64 arrays


def read(action: Action | None) -> Any:
    return action.get(LABEL, {}) if action else {}


def write(action: Action, fingerprint: str, memo: Memo | None) -> None:
    action[LABEL] = {"version": VERSION, "fingerprint": fingerprint, **_packed(memo)}


def memo_of(action: Action | None) -> Memo | None:
    label = read(action)
    if "memo" not in label or label["version"] > VERSION:
        return None
    numbers = np.array(label["arrays"], float)
    return {name: numbers[slice(*value)] if isinstance(value, list) else value
            for name, value in json.loads(label["memo"]).items()}


def _packed(memo: Memo | None) -> dict[str, Any]:
    """JSON, in which an array is its start and stop in one run of numbers."""
    if memo is None:
        return {}
    index: dict[str, Any] = {}
    arrays, used = [np.zeros(1)], 1  # Blender can't store an empty array
    for name, value in memo.items():
        if isinstance(value, np.ndarray):
            index[name] = [used, used + len(value)]
            arrays.append(value)
            used += len(value)
        else:
            index[name] = value.item() if isinstance(value, np.generic) else value
    return {"memo": json.dumps(index), "arrays": np.concatenate(arrays)}


def plain_name(rig: Object) -> str:
    return f"{rig.name} Bake"


def rename(action: Action, name: str) -> None:
    action.name = name
    if LABEL in action:
        action[LABEL]["name"] = action.name


def is_renamed(action: Action) -> bool:
    """By the animator, that is: duplicating a character only numbers the copy of its action."""
    def stem(name: str) -> str:
        return name[:-4] if name[-4:-3] == "." and name[-3:].isdigit() else name

    return stem(action.name) != stem(read(action).get("name", ""))


def retire(rig: Object, old: Action) -> list[str]:
    """Delete a bake that the rig has let go of, unless it was edited or something else still uses it."""
    if old.library is not None:
        return []
    if read(old).get("fingerprint") != keys.fingerprint(old):
        if not is_renamed(old) and not old.use_fake_user:
            rename(old, f"{plain_name(rig)} (edited)")
        stack.keep(old)
        return [f'{rig.name}: the keys that you edited are kept in the action "{old.name}"']
    compat.drop_stale_settings(rig)
    if old.users == 0:
        bpy.data.actions.remove(old)
    elif old.name == plain_name(rig):
        rename(old, f"{old.name} (earlier)")
    return []
