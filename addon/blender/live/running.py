"""The run that is under way, and the timer that drives it. It holds references, so an undo or a load ends it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

import bpy
from bpy.app.handlers import persistent

from ...errors import Refusal
from ...progress import Work
from ..redraw import redraw

if TYPE_CHECKING:
    from .session import Session

ENDED_BY = ("undo_pre", "redo_pre", "load_pre", "save_pre")
LEAST_PAUSE = 0.001  # seconds in which Blender draws and takes input


@dataclass
class Running:
    session: "Session | None" = None
    paused: bool = False
    notice: str = ""  # why it paused or ended by itself


now = Running()


def start(scene: bpy.types.Scene) -> Work[None]:
    from .session import open_session

    discard()
    _attach((yield from open_session(scene)))
    now.notice = ""
    advance()
    pause(False)


def advance() -> None:
    """One frame. A run whose scene was changed under it is discarded."""
    session = now.session
    if session is not None and not session.why_over:
        with _discarded_if_changed():
            session.advance()


@contextmanager
def set_aside() -> Iterator[None]:
    """Discards the run, and brings it back as it was if the work within is refused or cancelled."""
    session, paused, shown = now.session, now.paused, None
    if session is not None:
        with _discarded_if_changed():
            shown = session.drags.present()
    discard()
    try:
        yield
    except (Refusal, GeneratorExit):
        if session is not None and shown is not None:
            _attach(session)
            with _discarded_if_changed():
                session.resume(shown)
                pause(paused)
        raise


@contextmanager
def _discarded_if_changed() -> Iterator[None]:
    try:
        yield
    except (ReferenceError, KeyError, Refusal) as error:
        discard()
        now.notice = str(error) if isinstance(error, Refusal) else (
            "Live ended, because something in it was deleted or renamed. Press Live again")


def keep() -> Work[list[str]]:
    session = now.session
    assert session is not None
    session.check_keepable()
    pause(True)
    try:
        warnings = yield from session.keep()
    finally:
        now.notice = session.why_over
    _detach()
    session.scene.personae.notes, now.notice = "\n".join(warnings), ""
    return warnings


def pause(paused: bool) -> None:
    now.paused = paused
    if bpy.app.timers.is_registered(_beat):
        bpy.app.timers.unregister(_beat)
    if not paused and now.session is not None:
        bpy.app.timers.register(_beat)


def _attach(session: "Session") -> None:
    now.session = session
    for name in ENDED_BY:
        getattr(bpy.app.handlers, name).append(_interrupt)


def _detach() -> "Session | None":
    session, now.session = now.session, None
    pause(False)
    for handlers in (getattr(bpy.app.handlers, name) for name in ENDED_BY):
        if _interrupt in handlers:
            handlers.remove(_interrupt)
    return session


def discard() -> None:
    if session := _detach():
        session.discard()


def _beat() -> float | None:
    began = time.perf_counter()
    advance()
    redraw("VIEW_3D")
    if now.session is None:
        return None
    if reason := now.session.why_over:
        now.paused, now.notice = True, reason
        return None
    return max(1 / now.session.take.rate - (time.perf_counter() - began), LEAST_PAUSE)


@persistent
def _interrupt(*_: object) -> None:
    discard()
    now.notice = "Live was discarded by undoing, saving or opening a file"
