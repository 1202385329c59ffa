"""The one studio that may be open, and what closes it. Light enough to import at registration."""

from pathlib import Path
from typing import TYPE_CHECKING

import bpy

from ...errors import Refusal

if TYPE_CHECKING:
    from .studio import Studio

DRAIN_EVERY = 0.05  # seconds

studio: "Studio | None" = None
messages: list[str] = []  # how the last thing ended, for the panel


def require_studio() -> "Studio":
    if studio is None:
        raise Refusal("No source is connected. Press Connect first")
    return studio


def adopt(opened: "Studio") -> None:
    global studio
    studio = opened
    messages.clear()
    bpy.app.timers.register(_drain, first_interval=DRAIN_EVERY)


def disconnect(why: str = "") -> None:
    """A recording under way stays in its journal."""
    global studio
    closing, studio = studio, None
    if closing is None:
        return
    if bpy.app.timers.is_registered(_drain):
        bpy.app.timers.unregister(_drain)
    kept = ["Press Recover Take for what was being recorded"] if closing.recording else []
    if why:
        messages[:] = [". ".join([why, *kept])]
    closing.close()


def journal_folder() -> Path:
    """Not among temporary files, which a restart may clear."""
    return Path(bpy.utils.user_resource("DATAFILES"), "personae", "journals")


def orphans() -> list[Path]:
    """The journals that never became takes, the newest first."""
    from ...capture.journal import SUFFIX

    writing = [journal.path for journal in studio.recording.journals.values()] if studio and studio.recording else []
    try:
        found = [(path.stat(), path) for path in journal_folder().glob(f"*{SUFFIX}") if path not in writing]
    except OSError:
        return []
    return [path for status, path in sorted(found, key=lambda each: -each[0].st_mtime) if status.st_size]


def _drain() -> float:
    """An open menu or a drag keeps timer events from the modal operator, and the ports must be read all the same."""
    if studio:
        studio.drain()
    return DRAIN_EVERY


@bpy.app.handlers.persistent
def _before_undo(*_arguments: object) -> None:
    disconnect("Undo closed the connection")


@bpy.app.handlers.persistent
def _before_load(*_arguments: object) -> None:
    messages.clear()
    disconnect("Opening a file closed the connection")


@bpy.app.handlers.persistent
def _before_save(*_arguments: object) -> None:
    """The file gets the rigs' own poses, and not the performers'."""
    if studio:
        studio.let_go()


HANDLERS = {"undo_pre": _before_undo, "redo_pre": _before_undo, "load_pre": _before_load, "save_pre": _before_save}
