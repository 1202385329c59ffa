"""Tables of bone names: the built-in ones, and the mappings that the animator saves."""

from contextlib import suppress
from functools import cache
from pathlib import Path

import bpy

from ...body.kinds import SKELETONS
from ...body.rig.names import by_names
from ...body.rig.tables import Table, read_table, write_table
from ...errors import Refusal
from .read import read_bones, store_mapping, stored_mapping


@cache
def built_in_tables(kind: str = "human") -> tuple[Table, ...]:
    tables = map(read_table, sorted((Path(__file__).parents[3] / "presets" / "rigs").rglob("*.json")))
    return tuple(table for table in tables if table.kind == kind)


def user_folder(create: bool = False) -> Path:
    """Beside Blender's own presets, where an update of the add-on leaves it alone."""
    return Path(bpy.utils.user_resource("SCRIPTS", path="presets/personae/rigs", create=create))


def saved_tables() -> list[Table]:
    tables = []
    for path in sorted(user_folder().glob("*.json")):
        with suppress(Refusal):  # a broken file must not stop other rigs; Load Mapping says what is wrong with it
            tables.append(read_table(path))
    return tables


def save_mapping(rig: bpy.types.Object, path: Path) -> None:
    mapping = stored_mapping(rig)
    if not mapping:
        raise Refusal(f'"{rig.name}" has no bones mapped. Press Recognise Bones, or choose them, before saving')
    write_table(path, mapping, rig.personae.rig.kind)


def load_mapping(rig: bpy.types.Object, path: Path) -> list[str]:
    """Returns the file's slots that no bone was found for. Names may differ in prefix, case and punctuation."""
    table = read_table(path)
    mapping, _ = by_names(read_bones(rig), [table], SKELETONS[table.kind])
    if not mapping:
        raise Refusal(f'"{path.name}" names no bone of "{rig.name}". Choose a mapping saved from this kind of rig')
    store_mapping(rig, mapping, table.name, SKELETONS[table.kind])
    return [slot for slot in table.bones if slot not in mapping and f"{slot}.L" not in mapping]
