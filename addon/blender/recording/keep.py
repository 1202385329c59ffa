"""Recordings and journals become takes. A journal is deleted only once its take has been made."""

from dataclasses import replace
from pathlib import Path

from bpy.types import Context

from ...capture.converter.calibration import Calibration
from ...capture.journal import read_journal
from ...capture.log import first_seconds
from ...errors import Refusal
from ...progress import Work, portion
from ..cast import is_character, require_character
from ..frames import frame_rate
from ..takes.make import make_take
from .studio import Studio


def keep_recording(studio: Studio) -> Work[list[str]]:
    """Ends it, and makes a take for each character that was sent anything. Returns warnings."""
    studio.drain()
    problems = studio.problems()
    recording = studio.end_recording()
    studio.let_go()
    logs = {character: log for character, log in recording.logs.items() if log.streams} if recording else {}
    if recording is None or not logs:
        raise Refusal(". ".join(["Nothing was recorded", *problems[:3]]))
    scene, began = studio.scene, min(log.began for log in logs.values())
    notes, refusals = [*problems, *studio.session.notes(), *recording.notes], []
    for number, (character, log) in enumerate(logs.items()):
        header, feed = recording.headers[character], studio.session.feeds[character]
        late = round((log.began - began) * frame_rate(scene))
        raw = first_seconds(log.raw(header.kind), max(recording.seconds - late / frame_rate(scene), 0))
        try:
            making = make_take(studio.rig(character), scene, raw, first_frame=header.first_frame + late)
            notes += yield from portion(making, number / len(logs), (number + 1) / len(logs))
        except Refusal as refusal:
            refusals.append(f"{refusal}. The recording is kept: put that right, and press Recover Take")
            continue
        if journal := recording.journals.get(character):
            journal.path.unlink(missing_ok=True)
        if lost := recording.lost(character):
            notes.append(f"{header.character}: {lost} of the packets got lost or damaged, and the gaps are filled in")
        if not problems and (silent := [name for name, live in feed.sensors(studio.now).items() if not live]):
            notes.append(f"{header.character}: these fell silent before the end: {', '.join(silent[:16])}")
    if len(refusals) == len(logs):
        raise Refusal(refusals[0])
    return notes + refusals


def recover(context: Context, path: Path) -> Work[list[str]]:
    """Onto the character that was recorded, or if that is not in the scene, the active one."""
    header, log = read_journal(path)
    rig = context.scene.objects.get(header.character)
    rig = rig if is_character(rig) else require_character(context)
    raw = log.raw(header.kind)
    if header.calibration:  # the rig's own may have been lost with the unsaved file
        found = Calibration.from_text(header.calibration)
        if found.kind == raw.kind and not found.joints.keys().isdisjoint(raw.turns):
            raw = replace(raw, calibration=header.calibration)
    return (yield from make_take(rig, context.scene, raw, first_frame=header.first_frame))
