"""Clear Bake, for the whole scene."""

from bpy.types import Scene

from .additions import ADDITIONS
from .cast import cast
from .crowds import members
from .output import bakes
from .props.bake import free_props
from .wording import counted


def clear(scene: Scene) -> tuple[str, list[str]]:
    """Of all who are not locked, with their props and crowds. Returns a summary, and notes for the animator."""
    baked = [rig for rig in cast(scene) if bakes.has_record(rig)]
    rigs = [rig for rig in baked if not rig.personae.locked and rig.library is None]
    objects = rigs + free_props(scene, rigs)
    for obj in objects:
        bakes.check_writable(obj)
    cleared = len(objects) + sum(map(members.has_tracks, members.unlocked(scene)))
    notes = [note for kind in ADDITIONS for note in kind.clear(scene, rigs)]
    notes += [note for obj in objects for note in bakes.clear_bake(obj)]
    scene.personae.notes = ""
    summary = f"Cleared {counted(cleared, 'bake')}" if baked or cleared else "Nothing is baked"
    if locked := [rig.name for rig in baked if rig.personae.locked]:
        summary += f". Locked, and left alone: {', '.join(locked)}"
    return summary, notes
