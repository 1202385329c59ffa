"""Where tables of bone names are kept."""

from contextlib import suppress
from functools import cache
from pathlib import Path

import bpy

from ..body.rig.tables import Table, read_table
from ..errors import Refusal


@cache
def built_in_tables() -> tuple[Table, ...]:
    return tuple(map(read_table, sorted((Path(__file__).parents[2] / "presets" / "rigs").glob("*.json"))))


def user_folder(create: bool = False) -> Path:
    """Beside Blender's own presets, where an update of the add-on leaves it alone."""
    return Path(bpy.utils.user_resource("SCRIPTS", path="presets/personae/rigs", create=create))


def saved_tables() -> list[Table]:
    tables = []
    for path in sorted(user_folder().glob("*.json")):
        with suppress(Refusal):  # a broken file must not stop other rigs; Load Mapping says what is wrong with it
            tables.append(read_table(path))
    return tables
