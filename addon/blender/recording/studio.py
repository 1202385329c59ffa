"""A session in a scene: rigs that follow their performers, one task at a time, and a recording."""

import time
from collections.abc import Generator, Sequence
from contextlib import ExitStack

import bpy
from bpy.types import Object, Scene

from ...capture.recording import Recording
from ...capture.session import Input, Session
from ...errors import Refusal
from ..takes.puppet import Puppet

Task = Generator[str, None, list[str]]  # stepped once a tick. It yields what the performer is to do, and returns notes

TICK = 1 / 120  # seconds between polls
GRACE = 1.5  # seconds for a device's first packets
SIMULATED_STILL = 0.4  # seconds for which the simulated performer begins in the calibration pose


class Studio:
    def __init__(self, scene: Scene, inputs: Sequence[Input]) -> None:
        self.session = Session(inputs)
        self.recording: Recording | None = None
        self.playing: ExitStack | None = None  # gives back what was changed to play the scene while recording
        self.task: Task | None = None
        self.prompt = ""
        self.calibrated: set[str] = set()  # since connecting
        self.is_polled = False  # by a modal operator
        self.on_close = ExitStack()
        self.now = self.quiet_since = time.monotonic()
        self._scene = scene.session_uid
        self._rigs = {name: (name, scene.objects[name].session_uid) for name in self.session.feeds}
        self._puppets: dict[str, Puppet] = {}
        self._performs_at = float("inf")
        if self.session.performer:
            self.session.performer.hold(0.0, self.rig(inputs[0].character).personae.capture.pose)

    @property
    def scene(self) -> Scene:
        scene = next((scene for scene in bpy.data.scenes if scene.session_uid == self._scene), None)
        if scene is None:
            raise Refusal("The scene that was connected has been deleted. Connect again in another")
        return scene

    def rig(self, character: str) -> Object:
        """By the name that it had on connecting."""
        name, identity = self._rigs[character]
        rig = bpy.data.objects.get(name)
        if rig is None or rig.session_uid != identity:
            rig = next((obj for obj in bpy.data.objects if obj.session_uid == identity), None)
        if rig is None or not rig.users_scene:
            raise Refusal(f'"{name}" has been deleted. Select another character, and connect again')
        self._rigs[character] = rig.name, identity
        return rig

    def drain(self) -> None:
        """Reads the ports, and touches nothing in Blender."""
        self.now, had_heard = time.monotonic(), self.session.has_heard
        self.session.poll(self.now)
        if self.recording:
            self.recording.advance(self.now)
        if self.session.is_starting:
            self.quiet_since = self.now
        if self.session.has_heard and not had_heard:
            self._performs_at = self.now + SIMULATED_STILL
        if self.now >= self._performs_at:
            self.ask_simulated("")

    def ask_simulated(self, pose: str, shaken: str = "") -> None:
        """To hold a pose, or with none to perform."""
        self._performs_at = float("inf")
        if self.session.performer:
            self.session.performer.hold(self.now, pose, shaken)

    def advance_task(self) -> list[str]:
        """The task's notes, once it has ended."""
        task, self.task, self.prompt = self.task, None, ""  # so that one which refuses is over
        if task is None:
            return []
        try:
            self.prompt = next(task)
        except StopIteration as stop:
            return stop.value
        self.task = task
        return []

    def finish_task(self) -> list[str]:
        """For scripts."""
        notes = []
        while self.task:
            time.sleep(TICK)
            self.drain()
            notes = self.advance_task()
        return notes

    def cancel_task(self) -> None:
        if self.task:
            self.task.close()
        self.task, self.prompt = None, ""

    def show(self) -> None:
        if not self.scene.personae.recording.follow:
            self.let_go()
            return
        for character, feed in self.session.feeds.items():
            rig = self.rig(character)
            if feed.is_fresh and feed.names and rig.mode != "EDIT":
                if character not in self._puppets:
                    self._puppets[character] = Puppet(rig)
                self._puppets[character].show(rig, feed.frame())

    def let_go(self) -> None:
        """The rigs get their own poses back."""
        while self._puppets:
            self._puppets.popitem()[1].close()

    def problems(self) -> list[str]:
        if self.now - self.quiet_since < GRACE and not self.session.is_lost:
            return []
        return self.session.problems(self.now)

    def end_recording(self) -> Recording | None:
        recording, playing, self.recording, self.playing = self.recording, self.playing, None, None
        if recording:
            recording.end()
        if playing:
            playing.close()
        return recording

    def close(self) -> None:
        with self.on_close as closing:  # each happens, whatever the others do
            for step in (self.let_go, self.end_recording, self.cancel_task, self.session.close):
                closing.callback(step)
