"""Recording from a script, in real time. Senders run in threads here, or in a process that is killed."""

import math
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import bpy
import numpy as np
import pytest
from support.scenes import add_step, character, hips, joints
from support.wires import Cable, bone, bundle, clock, free_port, osc, rvc, udp

import personae
from personae.addon.blender.recording import connection
from personae.addon.capture.devices import SOURCES
from personae.addon.capture.simulated import performer


@pytest.fixture(autouse=True)
def ann(scene, tmp_path, monkeypatch):
    (tmp_path / "DATAFILES").mkdir()
    monkeypatch.setenv("BLENDER_USER_DATAFILES", str(tmp_path / "DATAFILES"))
    scene.personae.recording.countdown = 0
    yield character()
    connection.disconnect()


@contextmanager
def sending(send, rate, burst=1):
    """Calls `send(n)` at that rate, in bursts."""
    done = threading.Event()

    def run():
        start, n = time.monotonic(), 0
        while not done.wait(max(start + (n + burst) / rate - time.monotonic(), 0)):
            for _ in range(burst):
                send(n)
                n += 1

    thread = threading.Thread(target=run)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def lowering(n, arm="LeftUpperArm", speed=30):
    """A T pose at 60 Hz, whose arm sinks at `speed` degrees a second, and starts again every three."""
    degrees = speed * (n / 60 % 3) * (1 if arm.startswith("Left") else -1)
    return bundle(bone("Hips", place=(0, 1, 0)), bone(arm, degrees), clock(n / 60))


def sinking(rig, side, frames):
    """Degrees a second."""
    (x, y, z), fps = np.diff(joints(rig, [f"upper_arm.{side}", f"forearm.{side}"], frames), axis=1)[:, 0].T, 24
    return -np.diff(np.degrees(np.arctan2(z, np.hypot(x, y)))) * fps


def is_free(port):
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            probe.bind(("127.0.0.1", port))
        except OSError:
            return False
    return True


def test_vmc_in_bursts_becomes_even_motion_in_a_new_take_each_time(scene, ann):
    port = free_port()
    with udp() as sender, sending(lambda n: sender.sendto(lowering(n, speed=20), ("127.0.0.1", port)), 60, burst=6):
        assert bpy.ops.personae.record(source="vmc", address=f"127.0.0.1:{port}", seconds=1) == {"FINISHED"}
        first = ann.animation_data.action
        assert tuple(first.frame_range) == pytest.approx((1, 25), abs=1) and scene.render.fps == 24
        assert sinking(ann, "L", range(4, 20, 3)) / 3 == pytest.approx(20, abs=2)
        bpy.ops.personae.record(source="vmc", address=str(port), seconds=0.3)
    assert ann.animation_data.action != first and first.use_fake_user and len(bpy.data.actions) == 2
    assert is_free(port) and not connection.orphans()


def test_two_performers_on_two_ports_move_their_own_characters(scene, ann):
    bob, ports, settings = character("Bob", at=(2, 0, 0)), (free_port(), free_port()), scene.personae.recording
    bpy.ops.personae.add_source()
    for source, rig, port in zip(settings.sources, (ann, bob), ports, strict=True):
        source.character, source.address = rig, f"localhost:{port}"

    def send(n):
        for arm, port in zip(("LeftUpperArm", "RightUpperArm"), ports, strict=True):
            sender.sendto(lowering(n, arm, 20), ("127.0.0.1", port))

    with udp() as sender, sending(send, 60):
        bpy.ops.personae.record(seconds=0.8)
    assert [round(sinking(rig, side, (5, 15))[0] / 100) for rig in (ann, bob) for side in "LR"] == [2, 0, 0, 2]


def test_a_pulled_cable_keeps_what_was_recorded(ann, capfd):
    def send(n):
        if connection.studio and cable.far >= 0:
            sent.append(n)
            cable.write(rvc(n, len(sent) / 2)) if len(sent) <= 100 else time.sleep(0.2) or cable.pull()

    sent, began = [], time.monotonic()
    with Cable() as cable, sending(send, 100):
        assert bpy.ops.personae.record(source="imu", address=cable.name, seconds=60) == {"FINISHED"}
    assert time.monotonic() - began < 30 and ann.animation_data.action.frame_range[1] == pytest.approx(25, abs=1)
    assert "was disconnected" in capfd.readouterr().out


def test_silence_is_refused_with_its_cause_and_changes_nothing(ann, monkeypatch):
    from personae.addon.blender.recording import tasks

    monkeypatch.setattr(tasks, "LEAST_PATIENCE", 0.2)
    port = free_port()
    with (udp() as sender, sending(lambda n: sender.sendto(osc("/other", n), ("127.0.0.1", port)), 60),
          pytest.raises(RuntimeError, match="holds no VMC bones")):
        bpy.ops.personae.record(source="vmc", address=str(port), seconds=0.3)
    assert not ann.animation_data and not bpy.data.actions and is_free(port)
    assert not list(connection.journal_folder().iterdir())


def test_a_dog_is_refused_before_any_port_opens():
    character("Rex", kind="dog")
    with pytest.raises(RuntimeError, match='"Rex" is a dog'):
        bpy.ops.personae.record(source="simulated", seconds=1)


def test_the_simulated_performer_ends_its_routine_where_it_began():
    _, poses = performer.routine()
    assert np.ptp(poses.hips[:, 0]) > 2.5 and np.abs(np.diff(poses.hips[-90:], axis=0)).max() * 60 < 0.5
    assert poses.hips[-1] == pytest.approx(poses.hips[0])


@pytest.mark.parametrize("wears", [source for source in SOURCES if source not in ("imu", "cyberglove")])
def test_the_rig_follows_the_simulated_performer_in_every_wire_format(scene, ann, wears, monkeypatch):
    from personae.addon.body.body import forward_kinematics
    from personae.addon.body.skeleton import INDEX

    now = [time.monotonic()]
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    scene.personae.recording.first.source, scene.personae.recording.first.imitates = "simulated", wears
    rest = joints(ann, ["hand.R"], [1])
    bpy.ops.personae.connect()
    studio, heard = connection.studio, 0
    while heard < 21:  # into the wave
        now[0] += 0.1
        studio.drain()
        studio.show()
        heard += studio.session.has_heard
    names, acting = ["upper_arm.R", "forearm.R", "hand.R"], studio.session.performer
    shown = np.diff(joints(ann, names, [1])[0], axis=0) @ [[0, 1, 0], [-1, 0, 0], [0, 0, 1]]  # she faces -y
    places, _ = forward_kinematics(acting.body, acting.poses(np.array(now)))
    acted = np.diff(places[0, [INDEX[name] for name in names]], axis=0)
    cosines = (shown * acted).sum(axis=1) / np.linalg.norm(shown, axis=1) / np.linalg.norm(acted, axis=1)
    assert acted[1, 2] > 0.1 and cosines.min() > math.cos(math.radians(8))
    assert studio.session.feeds["Ann"].lost == 0 and not studio.problems()
    bpy.ops.personae.disconnect()
    assert joints(ann, ["hand.R"], [1]) == pytest.approx(rest) and not bpy.data.actions


@pytest.mark.parametrize("wears", ["vmc", "flock", "text"])
def test_a_take_travels_as_far_as_the_simulated_performer(ann, wears, monkeypatch):
    now = [time.monotonic()]
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    monkeypatch.setattr(time, "sleep", lambda _: now.append(now.pop() + 0.1))
    bpy.ops.personae.record(source="simulated", address=wears, seconds=6.5)
    assert hips(ann, [157])[0] == pytest.approx((0.4, -2.2, 0.93), abs=0.15)


def test_calibrating_assigning_and_a_glove_beside_the_sensors(scene, ann, monkeypatch):
    from personae.addon.blender.takes.settings import layout_of, store_layout

    now = [time.monotonic()]
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    monkeypatch.setattr(time, "sleep", lambda _: now.append(now.pop() + 0.05))
    bpy.ops.personae.add_source()
    for source, wears in zip(scene.personae.recording.sources, ("text", "cyberglove"), strict=True):
        source.source, source.imitates = "simulated", wears
    ann.personae.capture.pose = "T"
    bpy.ops.personae.connect()
    bpy.ops.personae.calibrate()
    worn = layout_of(ann)
    assert len(worn) == 11 and ann.personae.capture.calibration
    swapped = {"forearm.L": "shin.R", "shin.R": "forearm.L"}
    store_layout(ann, {sensor: swapped.get(joint, joint) for sensor, joint in worn.items()})
    assert layout_of(ann) != worn
    bpy.ops.personae.assign_sensor(joint="forearm.L")
    assert layout_of(ann) == worn
    bpy.ops.personae.record(seconds=3)
    hands, heads = joints(ann, ["hand.R", "head"], range(20, 70, 5))[..., 2].T
    assert (hands - heads).max() > -0.2 and connection.studio.session.feeds["Ann"].frame().glove


@pytest.mark.parametrize("event", ["undo", "load", "disable"])
def test_ports_close_and_a_recording_can_be_recovered(scene, ann, event):
    from personae.addon.blender.recording.tasks import record_at_once

    port = free_port()
    scene.personae.recording.first.address = str(port)
    bpy.ops.ed.undo_push(), bpy.ops.ed.undo_push()
    bpy.ops.personae.connect()
    studio = connection.studio
    studio.task = record_at_once(studio, 60)
    studio.advance_task()
    with udp() as sender:
        for n in range(61):
            sender.sendto(lowering(n), ("127.0.0.1", port))
            studio.drain()
    studio.show()
    assert not is_free(port) and not connection.orphans()
    {"undo": bpy.ops.ed.undo, "disable": personae.unregister,
     "load": lambda: bpy.ops.wm.read_homefile(use_empty=True)}[event]()
    assert is_free(port) and connection.studio is None and not bpy.app.timers.is_registered(connection._drain)
    personae.register()
    rig = bpy.data.objects.get("Ann") or character("Another")
    bpy.ops.personae.recover_take()
    assert sinking(rig, "L", (5, 20))[0] / 15 == pytest.approx(30, abs=2) and not bpy.ops.personae.recover_take.poll()


def test_after_a_kill_all_but_the_last_second_comes_back(ann):
    port, sent = free_port(), []
    script = ("import bpy, personae; personae.register(); bpy.ops.personae.add_character(name='Ann');"
              f"bpy.ops.personae.record(source='vmc', address='127.0.0.1:{port}', seconds=200)")
    connection.journal_folder().mkdir(parents=True)
    blender = subprocess.Popen([sys.executable, "-c", script])
    try:
        while not list(connection.journal_folder().iterdir()):
            assert blender.poll() is None
            time.sleep(0.05)
        with udp() as sender, sending(lambda n: sent.append(sender.sendto(lowering(n), ("127.0.0.1", port))), 60):
            time.sleep(2.5)
    finally:
        blender.kill()
        blender.wait()
    bpy.ops.personae.recover_take()
    assert len(sent) / 60 - 1 < (ann.animation_data.action.frame_range[1] - 1) / 24 <= len(sent) / 60 + 0.05
    assert sinking(ann, "L", (5, 30))[0] / 25 == pytest.approx(30, abs=2)


def test_a_live_character_follows_the_performer(scene, ann):
    bob, port, seen = character("Bob", at=(0, 2, 0)), free_port(), []
    add_step(bob, "follow", ann)
    scene.personae.recording.first.character, scene.personae.recording.first.address = ann, str(port)
    bpy.ops.personae.connect()
    bpy.ops.personae.live()
    with udp() as sender:
        for n in range(120):
            sender.sendto(bundle(bone("Hips", place=(n / 24, 1, 0)), clock(n / 24)), ("127.0.0.1", port))
            connection.studio.drain()
            connection.studio.show()
            bpy.ops.personae.step_live()
            seen.append([(rig.matrix_world @ rig.pose.bones["hips"].head).x for rig in (ann, bob)])
    bpy.ops.personae.discard_live()
    assert seen[-1][0] < -4 and seen[-1][1] < -2  # to her right


def test_a_file_saved_while_connected_has_the_rigs_own_pose(scene, ann, tmp_path):
    port, rest = free_port(), joints(ann, ["hand.L"], [1])
    scene.personae.recording.first.address = str(port)
    bpy.ops.personae.connect()
    with udp() as sender:
        sender.sendto(lowering(0), ("127.0.0.1", port))
        connection.studio.drain()
        connection.studio.show()
    assert np.abs(joints(ann, ["hand.L"], [1]) - rest).max() > 0.2
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    assert joints(bpy.data.objects["Ann"], ["hand.L"], [1]) == pytest.approx(rest)
    assert bpy.context.scene.personae.recording.first.address == str(port)


def test_ports_are_chosen_one_by_one(scene):
    source = scene.personae.recording.first
    source.source = "imu"
    assert source.address == ""
    for port, extend in (("COM3", False), ("COM4", True), ("COM5", True), ("COM4", True)):
        bpy.ops.personae.choose_port(port=port, extend=extend)
    source.source = "flock"
    assert source.address == "COM3, COM5"
    source.source = "vmc"
    assert source.address == "127.0.0.1:39539"
