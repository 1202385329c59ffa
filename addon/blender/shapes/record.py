"""The record on a mesh's Key of which shapes each owner keys, and of the values that they had before."""

import json

from bpy.types import Key

from .. import compat
from ..data_paths import value_path
from ..output.label import LABEL
from . import tracks

VERSION = 1  # of the label on each action, and of the record on the mesh's Key


def read_record(key: Key) -> dict[str, dict]:
    label = key.get(LABEL, {})
    known = "record" in label and label["version"] <= VERSION
    record = json.loads(label["record"]) if known else {"keyed": {}, "before": {}}
    if override := key.user.override_library:
        return _with_overridden(record, key, override.reference.shape_keys)
    if not (names := _renamed(key, record)):
        return record
    return {"keyed": {owner: [names.get(name, name) for name in shapes] for owner, shapes in record["keyed"].items()},
            "before": {names.get(name, name): value for name, value in record["before"].items()}}


def _with_overridden(record: dict[str, dict], key: Key, reference: Key) -> dict[str, dict]:
    """An override keeps our tracks through saving, but not our record."""
    names = {value_path(name): name for name in reference.key_blocks.keys()}  # noqa: SIM118
    keyed = {owner: [names[curve.data_path] for action in actions for curve in compat.curves(action)
                     if curve.data_path in names]
             for owner in tracks.OWNERS if (actions := tracks.actions_of(key, owner))}
    before = {name: reference.key_blocks[name].value for shapes in keyed.values() for name in shapes}
    return {"keyed": keyed, "before": before | record["before"]}


def _renamed(key: Key, record: dict[str, dict]) -> dict[str, str]:
    """Blender mends the paths of an owner's curves, which are in the order of its shapes."""
    if all(name in key.key_blocks for name in record["before"]):
        return {}
    present = {value_path(name): name for name in key.key_blocks.keys()}  # noqa: SIM118
    names: dict[str, str] = {}
    for owner, shapes in record["keyed"].items():
        for curves in map(compat.curves, tracks.actions_of(key, owner)):
            if len(curves) == len(shapes):
                names |= {old: present[curve.data_path] for old, curve in zip(shapes, curves, strict=True)
                          if old not in key.key_blocks and curve.data_path in present}
    return names


def write_record(key: Key, record: dict[str, dict], owner: str, shapes: list[str] | None) -> None:
    blocks = key.key_blocks
    keyed = {each: names for each, names in (record["keyed"] | {owner: shapes}).items() if names is not None}
    in_use = {name for names in keyed.values() for name in names if name in blocks}
    for name, value in record["before"].items():
        if name not in in_use and name in blocks:
            blocks[name].value = value
    before = {name: record["before"].get(name, blocks[name].value) for name in sorted(in_use)}
    if keyed:
        key[LABEL] = {"version": VERSION, "record": json.dumps({"keyed": keyed, "before": before})}
    elif LABEL in key:
        del key[LABEL]
