"""What takes time and a performer: calibrating, finding a sensor, and starting to record."""

import math
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress

import bpy
from bpy.types import Scene

from ...capture.captured import LONGEST_RECORDING, MOST_FRAMES
from ...capture.journal import Header
from ...capture.log import Log
from ...capture.raw import SENSORS, RawTake
from ...capture.recording import Recording
from ...errors import Refusal
from ..frames import frame_rate
from ..takes import sensors
from .connection import journal_folder
from .studio import Studio, Task

STILL, MOVING = 0.8, 2.5  # seconds that are sampled
SETTLING = 1.0  # seconds at least, for the simulated performer to get into a pose
LEAST_PATIENCE, MOST_PATIENCE = 4.0, 12.0  # seconds for the first packet: an Arduino restarts when its port opens
POSES = {"STAND": "Stand straight, arms down", "T": "Stand in a T pose", "A": "Stand in an A pose",
         "SKI": "Crouch as on skis, forearms forward"}


def calibrate(studio: Studio, characters: list[str], facing: bool = False) -> Task:
    yield from first_packets(studio, MOST_PATIENCE)
    pose = "SKI" if facing else studio.rig(characters[0]).personae.capture.pose
    with _held(studio, pose):
        yield from _count_down(studio, POSES[pose], SETTLING if studio.session.performer else 0)
        for device in () if facing else {port for each in characters for port in studio.session.feeds[each].ports}:
            device.calibrate()
        stills = yield from _sample(studio, characters, STILL, "Hold still")
    notes = []
    for character, still in stills.items():
        if still.turns:
            notes += (sensors.calibrate_facing if facing else sensors.calibrate)(studio.rig(character), still)
        studio.calibrated.add(character)
    return notes or ["Calibrated"]


def assign(studio: Studio, character: str, joint: str) -> Task:
    yield from first_packets(studio, MOST_PATIENCE)
    name, _, side = joint.partition(".")
    part = f"{ {'L': 'left ', 'R': 'right '}.get(side, '')}{name.replace('_', ' ')}"
    with _held(studio, "STAND", joint):
        yield from _count_down(studio, f"Get ready to shake your {part}", SETTLING if studio.session.performer else 0)
        moving = yield from _sample(studio, [character], MOVING, f"Shake your {part}")
    return [f"Sensor {sensors.assign_moved(studio.rig(character), joint, moving[character])} is on the {part}"]


def record_at_once(studio: Studio, seconds: float) -> Task:
    """For scripts. It ends when the time is up, or the devices are gone."""
    _check_length(studio.scene, seconds)
    while studio.session.is_starting:
        yield ""
    recording = _begin(studio, seconds, studio.scene.frame_start)
    yield from first_packets(studio, min(max(seconds, LEAST_PATIENCE), MOST_PATIENCE))
    while not recording.is_over(studio.now) and not studio.session.is_lost:
        if recording.since is None and studio.problems():
            raise Refusal(studio.problems()[0])
        yield ""
    return []


def start_recording(studio: Studio, seconds: float) -> Task:
    """Sensors that have not been calibrated since connecting are calibrated first."""
    scene = studio.scene
    first = scene.frame_start
    if scene.personae.recording.in_range:
        first, last = frame_range(scene)
        seconds = max(last - first, 1) / frame_rate(scene)
    _check_length(scene, seconds)
    yield from first_packets(studio, MOST_PATIENCE)
    notes = []
    if new := [character for character, feed in studio.session.feeds.items()
               if feed.kind == SENSORS and feed.sensors(studio.now) and character not in studio.calibrated]:
        notes = yield from calibrate(studio, new)
    yield from _count_down(studio, "Recording in")
    scene = studio.scene  # an undo meanwhile would have replaced it
    if scene.personae.recording.in_range:
        studio.playing = _play(scene, first)
        studio.drain()
    _begin(studio, seconds or _longest(scene), first).since = studio.now
    return notes


def frame_range(scene: Scene) -> tuple[int, int]:
    if scene.use_preview_range:
        return scene.frame_preview_start, scene.frame_preview_end
    return scene.frame_start, scene.frame_end


def first_packets(studio: Studio, patience: float) -> Iterator[str]:
    began = studio.now
    while not studio.session.has_heard or studio.session.is_starting:
        if studio.session.is_lost or studio.now - max(began, studio.quiet_since) > patience:
            raise Refusal(". ".join(studio.session.problems(studio.now)[:3]))
        yield "Waiting for the performer"


def _longest(scene: Scene) -> int:
    """Seconds, of which a take can still be made."""
    return int(min(LONGEST_RECORDING, (MOST_FRAMES - 1) / frame_rate(scene)))


def _check_length(scene: Scene, seconds: float) -> None:
    if seconds > _longest(scene):
        raise Refusal(f'A recording in scene "{scene.name}" can last {_longest(scene):,} s, and not {seconds:,.0f}. '
                      "Record it in pieces")


def _begin(studio: Studio, seconds: float, first_frame: int) -> Recording:
    feeds, headers = studio.session.feeds, {}
    for character, feed in feeds.items():
        rig = studio.rig(character)
        headers[character] = Header(rig.name, feed.kind, rig.personae.capture.calibration, first_frame)
    studio.recording = Recording(feeds, headers, journal_folder(), seconds)
    return studio.recording


def _count_down(studio: Studio, prompt: str, least: float = 0.0) -> Iterator[str]:
    end = studio.now + max(studio.scene.personae.recording.countdown, least)
    while studio.now < end:
        yield f"{prompt}: {math.ceil(end - studio.now)}"


def _sample(
    studio: Studio, characters: Iterable[str], seconds: float, prompt: str
) -> Generator[str, None, dict[str, RawTake]]:
    feeds, logs, end = studio.session.feeds, {character: Log() for character in characters}, studio.now + seconds
    with ExitStack() as listening:
        for character, log in logs.items():
            feeds[character].logs.append(log)
            listening.callback(feeds[character].logs.remove, log)
        while studio.now < end:
            yield prompt
    if not any(log.streams for log in logs.values()):
        raise Refusal(". ".join(studio.session.problems(studio.now)[:3]) or "Nothing arrived. Check the device")
    return {character: log.raw(feeds[character].kind) for character, log in logs.items() if log.streams}


@contextmanager
def _held(studio: Studio, pose: str, shaken: str = "") -> Iterator[None]:
    """The simulated performer does what a real one is asked to."""
    studio.ask_simulated(pose, shaken)
    try:
        yield
    finally:
        studio.ask_simulated("")


def _play(scene: Scene, first: int) -> ExitStack:
    """In real time, however slowly it draws, or the take would not fit what the performer saw."""
    undo, identity, sync = ExitStack(), scene.session_uid, scene.sync_mode

    def stop() -> None:
        if any(window.screen.is_animation_playing for window in bpy.context.window_manager.windows):
            with suppress(RuntimeError):  # a handler's context may have no screen
                bpy.ops.screen.animation_cancel(restore_frame=False)
        for each in bpy.data.scenes:
            if each.session_uid == identity:
                each.sync_mode = sync

    stop()
    scene.frame_set(first)
    if sync == "NONE":
        scene.sync_mode = "FRAME_DROP"
    undo.callback(stop)
    bpy.ops.screen.animation_play()
    return undo
