"""Refusals that many features share."""

from bpy.types import Object

from ..errors import Refusal


def check_unlinked(obj: Object) -> None:
    """An override will do."""
    if obj.library:
        raise Refusal(f'"{obj.name}" is linked from another file. Use Object > Library Override > Make on it first')


def check_known(version: int, newest: int, what: str) -> None:
    """Of stored data. `what` reads like '"Cup" was marked'."""
    if version > newest:
        raise Refusal(f"{what} by a newer Personae. Update the add-on")
