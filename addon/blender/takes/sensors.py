"""Calibrating a character's performer, and assigning sensors."""

from collections.abc import Callable, Collection

from bpy.types import Object
from mathutils import Euler

from ...capture.converter import calibration as calibrating
from ...capture.converter.assign import moved_sensor
from ...capture.converter.calibration import Calibration, Setup, mean_frame
from ...capture.converter.facing import aimed_by_pose
from ...capture.converter.layouts import fitting_layout
from ...capture.converter.performer import SEGMENT_ENDS
from ...capture.converter.vmc import calibrate_bones
from ...capture.converter.wearable import WEARABLE, worn_on
from ...capture.raw import SENSORS, VMC, Frame, RawTake
from ...errors import Refusal
from .settings import check_human, layout_of, store_layout


def calibrate(rig: Object, still: RawTake) -> list[str]:
    """From samples of the performer in the chosen pose. Returns notes for the animator."""
    check_human(rig)
    settings, (frame, restless) = rig.personae.capture, mean_frame(still)
    if still.kind == VMC:
        settings.calibration = calibrate_bones(frame, settings.pose).to_text()
        return []
    layout = layout_of(rig) or fitting_layout(frame.turns)
    found = calibrating.calibrate(frame, layout, _setup(rig))
    store_layout(rig, layout)
    settings.calibration = found.to_text()
    notes = left_out(found, frame.turns)
    if silent := [f'"{sensor}" ({worn_on(joint)})' for sensor, joint in layout.items() if sensor not in found.joints]:
        notes.append(f"Nothing came from {', '.join(silent)}. Check the sensors, and calibrate again")
    if moved := [worn_on(found.joints[sensor]) for sensor in restless if sensor in found.joints]:
        notes.append(f"{', '.join(moved)} moved meanwhile. Hold still, and calibrate again")
    return notes


def calibrate_facing(rig: Object, still: RawTake) -> list[str]:
    """From samples of the performer in the ski pose. Returns notes for the animator."""
    frame, restless = mean_frame(still)
    found = stored_calibration(rig, SENSORS, frame.turns) if still.kind == SENSORS else None
    if found is None:
        raise Refusal(f'"{rig.name}" has no calibration of these sensors. Press Calibrate first')
    rig.personae.capture.calibration = aimed_by_pose(found, frame).to_text()
    return ["The performer moved meanwhile. Hold the pose still, and set the facing again"] if restless else []


def assign_moved(rig: Object, joint: str, moving: RawTake) -> str:
    """The sensor that moved most goes on that joint's segment. It swaps places with any that was there."""
    if moving.kind != SENSORS or joint not in WEARABLE:
        raise Refusal("Only strapped-on sensors can be assigned. A VMC sender names its bones itself")
    sensor, layout = moved_sensor(moving), layout_of(rig)
    before = layout.pop(sensor, None)
    others = {other: before if place == joint else place for other, place in layout.items()}
    store_layout(rig, {other: place for other, place in others.items() if place} | {sensor: joint})
    return sensor


def stored_calibration(rig: Object, kind: str, sensors: Collection[str]) -> Calibration | None:
    """The rig's, unless it is of other sensors or the layout has changed since."""
    if not (text := rig.personae.capture.calibration):
        return None
    found = Calibration.from_text(text)
    laid_out = kind == VMC or found.joints.items() <= layout_of(rig).items()
    return found if found.kind == kind and laid_out and not found.joints.keys().isdisjoint(sensors) else None


def calibration_for(rig: Object, kind: str, sensors: Collection[str], first: Callable[[], Frame]) -> Calibration | None:
    """The stored one, or else one that takes the `first` frame for the pose. VMC and gloves need none."""
    found = stored_calibration(rig, kind, sensors)
    if found is not None or kind == VMC or not sensors:
        return found
    frame = first()
    return calibrating.calibrate(frame, layout_of(rig) or fitting_layout(frame.turns), _setup(rig))


def left_out(calibration: Calibration, sensors: Collection[str]) -> list[str]:
    """A note on any of these sensors that move nothing."""
    unused = [sensor for sensor in sensors if sensor not in calibration.joints and calibration.kind == SENSORS]
    remedy = "Give them places under Capture > Sensors, and calibrate again"
    return [f"These sensors are not used: {', '.join(unused[:20])}. {remedy}"] if unused else []


def calibration_state(rig: Object) -> str:
    """For the panel: what is known, and what to do next."""
    try:
        text = rig.personae.capture.calibration
        found = Calibration.from_text(text) if text else None
        if found is None or stored_calibration(rig, found.kind, found.joints) is None:
            return "Not calibrated: the first moment is taken for the pose. VMC seldom needs more"
    except Refusal as refusal:
        return str(refusal)
    if found.kind == VMC:
        return f"{len(found.joints)} VMC bones calibrated"
    facing = "" if found.aimed else ". Now Set Facing: crouch as if skiing, with the forearms pointing ahead"
    return f"{len(found.joints)} sensors calibrated on a performer of {found.height:.2f} m{facing}"


def _setup(rig: Object) -> Setup:
    settings = rig.personae.capture
    lengths = {segment: length for segment in SEGMENT_ENDS if (length := getattr(settings, segment)) > 0.01}
    emitter = tuple(Euler(settings.emitter).to_quaternion()) if settings.knows_emitter else None
    return Setup(settings.pose, settings.height * (settings.height > 0.1), lengths, emitter, settings.emitter_height)
