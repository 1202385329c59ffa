"""A raw take or a capture file becomes a new action. All is drafted first, so a failure changes nothing."""

from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

import bpy
from bpy.types import Action, Object, Scene

from ...capture.bvh.convert import convert_bvh
from ...capture.bvh.parse import read_file
from ...capture.captured import PARTS, Captured
from ...capture.cleanup.retarget import retarget
from ...capture.converter.calibration import Calibration, mean_frame
from ...capture.converter.convert import convert_take
from ...capture.raw import RawTake
from ...capture.raw_file import pack, unpack
from ...errors import Refusal
from ...progress import Work, portion
from .. import compat
from ..awake import awake
from ..frames import frame_rate, frame_shown
from ..output import bakes, keys, stack
from ..rigs.check import check_bake
from ..rigs.fitting import read_fit
from ..rigs.presets import built_in_tables, saved_tables
from ..shapes.faces import face_of
from ..shapes.output import clear_shapes
from .label import LABEL, VERSION, free_name, label_of, owned_by, rig_of
from .sensors import calibration_for, left_out
from .settings import check_human, cleanup_of, for_parts, require_parts
from .write import draft_face, play, start_action, write_keys

FIRST_MOMENTS = 0.25  # seconds of an uncalibrated take that are taken for the calibration pose


@dataclass(frozen=True)
class _Order:
    name: str
    source: str
    data: bytes
    first_frame: int
    parts: tuple[str, ...]
    base: tuple[Action, int] | None  # the action, and slot, whose other keys the take gets too
    replaces: Action | None = None
    file: str = ""  # the name that messages give it


def make_take(rig: Object, scene: Scene, raw: RawTake, name: str = "", first_frame: int | None = None
              ) -> Work[list[str]]:
    """Returns notes for the animator."""
    _check(rig)
    if not raw.calibration:
        found = calibration_for(rig, raw.kind, raw.turns, lambda: mean_frame(raw, raw.span[0] + FIRST_MOMENTS)[0])
        raw = replace(raw, calibration=found.to_text() if found else "")
    first = scene.frame_start if first_frame is None else first_frame
    order = _order(rig, name or f"{rig.name} Take", "raw", pack(raw), first)
    notes = yield from _make(rig, scene, order)
    return notes + (left_out(Calibration.from_text(raw.calibration), raw.turns) if raw.calibration else [])


def import_take(rig: Object, scene: Scene, path: Path) -> Work[list[str]]:
    _check(rig)
    order = _order(rig, path.stem, "bvh", read_file(path), scene.frame_start)
    return (yield from _make(rig, scene, replace(order, file=path.name)))


def redo_take(rig: Object, scene: Scene, take: Action) -> Work[list[str]]:
    """From its raw data, with the present clean-up. One that was edited, or is another rig's, gives a new take."""
    _check(rig)
    label = label_of(take)
    own, parts = rig_of(take) == rig, tuple(label["parts"].split())
    untouched = own and take.library is None and label["fingerprint"] == keys.fingerprint(take)
    notes = yield from _make(rig, scene, _Order(
        take.name, label["source"], bytes(label["data"]), label["first_frame"], parts,
        (take, compat.first_slot(take)) if own and parts != PARTS else None, take if untouched else None))
    if own and not untouched:
        notes.append(f'The keys that you edited are kept in "{take.name}"')
    return notes


def play_take(rig: Object, scene: Scene, take: Action) -> Work[list[str]]:
    """A mesh holds one captured face at a time, so the take's is keyed again. Another rig's take is retargeted."""
    if rig_of(take) != rig:
        return (yield from redo_take(rig, scene, take))
    _check(rig)
    label, notes = label_of(take), []
    if label.get("face"):
        captured, _ = yield from _convert(rig, scene, take.name, label["source"], bytes(label["data"]))
        notes = [note for draft in draft_face(rig, captured.shapes, label["first_frame"]) for note in draft.commit()]
    return notes + play(rig, take)


def delete_take(take: Action) -> list[str]:
    """With its strips, and the face that it gave a rig which is playing it."""
    if take.library is not None:
        raise Refusal(f'"{take.name}" is linked from another file. Delete it there')
    rig, notes = rig_of(take), []
    if rig and rig.animation_data:
        if take[LABEL].get("face") and stack.active_action(rig) == take:
            notes = [note for mesh in face_of(rig) for note in clear_shapes(mesh, "capture")]
        stack.leave_tweak_mode(rig)
        stack.remove_strips(rig, take)
    bpy.data.actions.remove(take)
    return notes


def _check(rig: Object) -> None:
    check_human(rig)
    bakes.check_writable(rig)


def _order(rig: Object, name: str, source: str, data: bytes, first_frame: int) -> _Order:
    parts, base = require_parts(rig), None
    if {*PARTS} - {*parts} - {"face"} and rig.personae.capture.keep_others and stack.active_action(rig):
        with stack.untweaked(rig.animation_data):
            base = rig.animation_data.action, compat.slot_of(rig.animation_data)
    return _Order(name, source, data, first_frame, parts, base)


def _convert(rig: Object, scene: Scene, name: str, source: str, data: bytes) -> Work[tuple[Captured, list[str]]]:
    rate, cleanup = frame_rate(scene), cleanup_of(rig)
    if source == "bvh":
        return (yield from convert_bvh(name, data, built_in_tables(), saved_tables(), rate, cleanup))
    raw = unpack(data)
    yield 0.1
    return convert_take(raw, Calibration.from_text(raw.calibration) if raw.calibration else None, rate, cleanup), []


def _make(rig: Object, scene: Scene, order: _Order) -> Work[list[str]]:
    bpy.context.view_layer.update()
    with awake(scene, [rig]):
        fit, cleanup = for_parts(read_fit(rig), order.parts), cleanup_of(rig)
    converting = _convert(rig, scene, order.file or order.name, order.source, order.data)
    captured, notes = yield from portion(converting, 0, 0.3)
    yield 0.3
    poses = retarget(captured, fit.body, fit.mark, cleanup)
    yield 0.4
    with ExitStack() as on_failure:
        channels = fit.channels(poses)
        action = start_action(rig, order.base, channels)
        on_failure.callback(bpy.data.actions.remove, action)
        fingerprint = yield from portion(write_keys(rig, action, channels, order.first_frame, cleanup.thinning), 0.5, 1)
        faces = draft_face(rig, captured.shapes if "face" in order.parts else {}, order.first_frame)
        on_failure.pop_all()
    if captured.shapes and "face" in order.parts and not faces:
        notes.append(f'No mesh of "{rig.name}" has shape keys with the names of the face that was sent')
    notes += [note for draft in faces for note in draft.commit()]
    if order.replaces:
        _swap(rig, order.replaces, action)
    action.name, action.use_fake_user = order.name if order.replaces else free_name(order.name), True
    action[LABEL] = owned_by(rig) | {
        "version": VERSION, "source": order.source, "data": order.data, "face": bool(faces),
        "parts": " ".join(order.parts), "first_frame": order.first_frame, "fingerprint": fingerprint}
    if not stack.strips_playing(rig, action):
        notes += play(rig, action)
    rig.personae.capture.take = action
    shown = frame_shown(scene) - order.first_frame
    is_on_a_key = scene.frame_current_final == frame_shown(scene)
    if is_on_a_key and order.parts == PARTS and stack.active_action(rig) == action and 0 <= shown < len(poses.hips):
        notes += check_bake(rig, fit, poses, shown) if cleanup.thinning <= 5 and rig.visible_get() else []
    return notes


def _swap(rig: Object, old: Action, new: Action) -> None:
    """Wherever the old one plays, and in Clip nodes."""
    for _, strip in stack.strips_playing(rig, old):
        with stack.untweaked(rig.animation_data):
            stack.swap_strip(strip, new)
    old.user_remap(new)
    bpy.data.actions.remove(old)
