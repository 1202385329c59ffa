"""On pseudo-terminals and loopback. The time that a poll is told runs ahead, so that no test waits for a device."""

import errno
import os
import random
import select
import time
from contextlib import closing

import numpy as np
import pytest
from support.wires import Cable, bird, opened, rvc, teapot, udp, witmotion

from personae.addon.body import rotation
from personae.addon.capture.devices import SOURCES, Options
from personae.addon.capture.session import Input, Session
from personae.addon.capture.wires.flock import RECORDS
from personae.addon.errors import Refusal


def deliver(cable, device, data, now=1.0):
    cable.write(data)
    goal, packets = device.received + len(data), []
    while device.received < goal:
        assert select.select([device.port], [], [], 5)[0]
        packets += device.poll(now)
    return packets


@pytest.mark.parametrize(("label", "record"), [
    ("MPU6050 teapot", teapot), ("BNO08x RVC", rvc), ("WitMotion", lambda n: witmotion(0x53, 0, 0, n, 0)),
    ("text quaternions", lambda n: b"Quaternion: 1.0, 0.0, 0.0, 0.0\r\nCalibration: 0, 0, 0, 1\r\n")])
def test_the_format_is_detected_after_a_banner_and_no_packet_is_spent_on_it(label, record):
    with Cable() as cable, opened("imu", cable.name) as device:
        data = b"Hello\r\n" + random.Random(4).randbytes(500) + b"\n" + b"".join(map(record, range(20)))
        assert len(deliver(cable, device, data)) == 20 and device.format == label


def test_a_silent_sketch_is_sent_a_character():
    with Cable() as cable, opened("teapot", cable.name) as device:
        device.poll(0), device.poll(1)
        assert select.select([cable.far], [], [], 5)[0] and cable.read() == b"r"
        assert "Nothing arrives" in device.why_silent()


def test_noise_makes_it_try_other_baud_rates_and_name_them():
    with Cable() as cable, opened("imu", cable.name) as device:
        for second in range(2):
            assert deliver(cable, device, random.Random(second).randbytes(3000), second) == []
        assert device.port.baudrate == 9600 and "115200, 9600 baud" in device.why_silent()
        assert len(deliver(cable, device, b"\n" + b"1,0,0,0\n" * 5, 2)) == 5


def converse(cable, device, answers):
    """Plays a flock until it is told to stream. Returns all that it was sent."""
    sent = b""
    for step in range(200):
        device.poll(step / 10)
        if select.select([cable.far], [], [], 0.005)[0]:
            sent += (heard := cable.read())
            if answer := next((answer for question, answer in answers.items() if heard.endswith(question)), None):
                deliver(cable, device, answer, step / 10)
        if sent.endswith(b"@"):
            return sent
    raise AssertionError(sent)


def test_a_flock_without_rts_is_configured_bird_by_bird_and_put_to_sleep():
    with Cable() as cable:
        with opened("flock", cable.name, record="position_quaternion") as device:
            sent = converse(cable, device, {b"\x4f\x24": b"\xe1\xe0" + bytes(12), b"\x4f\x03": b"\0\1"})
            assert sent == bytes.fromhex("42 4F24 503202 4F03 502301 F15D F14C0000 F14D00 F25D F24C0000 F24D00 40")
            record = bird(16384, 0, 0, 32767, 0, 0, 0)
            packets = deliver(cable, device, (record + b"\1" + record + b"\2") * 4, 99)
            assert [packet.values["places", "2"][0] for packet in packets] == pytest.approx([36 * 0.0254] * 4)
        assert select.select([cable.far], [], [], 5)[0] and cable.read() == b"\x42\x47"


def test_sixteen_birds_behind_an_extended_range_controller():
    with Cable() as cable, opened("flock", cable.name, hemisphere="upper") as device:
        sent = converse(cable, device, {b"\x4f\x24": b"\xd1" + b"\xe0" * 16 + bytes(13)})
        assert b"\x50\x32\x11" in sent and b"\xf1" not in sent and b"\xff\x59" in sent and b"\xe1\x4c\x0c\x01" in sent
        data = b"".join(bird(16384, 0, 0, 0, 0, 0) + bytes([address]) for address in range(2, 18))
        assert deliver(cable, device, data * 3, 99)[0].values["places", "16"][0] == pytest.approx(72 * 0.0254)


def test_noise_is_not_taken_for_a_lone_bird():
    with Cable() as cable, opened("flock", cable.name, baud=38400) as device:
        assert converse(cable, device, {}) == bytes.fromhex("42 4F24 46 4F03 59 4C0000 4D00 40")
        assert not any(deliver(cable, device, random.Random(n).randbytes(3000), 99) for n in range(20))
        assert "38400 baud" in device.why_silent()


def test_rts_is_pulsed_for_a_second_and_then_stays_low():
    with opened("flock", "performer://flock") as device:
        levels = [device.port.rts]
        for step in range(80):
            device.poll(step / 10)
            levels.append(device.port.rts)
        assert levels == [False] + [True] * 10 + [False] * 70 and not device.starting


@pytest.mark.parametrize("polled", [False, True])
@pytest.mark.parametrize("record", RECORDS)
def test_the_simulated_flock_obeys(record, polled):
    with opened("flock", "performer://flock?layout=sixteen", record=record, polled=polled) as device:
        packets, gear = [], device.port.gear
        for step in range(5000):
            if len(packets := packets + device.poll(step / 4)) >= 3:
                break
            time.sleep(0.002 * (not device.starting))
        (turns,), (places,) = gear.measure(gear.performer.poses(np.zeros(1)))
        assert gear.sending != polled and len(packets[-1].values) in (16, 32)
        for (group, name), values in packets[-1].values.items():
            if group == "turns" and record != "position":
                assert abs(rotation.dot(np.array(values), np.array(turns[int(name) - 1]))) > np.cos(np.radians(0.05))
            elif group == "places":
                assert values == pytest.approx(places[int(name) - 1], abs=0.001)


def test_a_pulled_cable_is_named():
    with Cable() as cable, opened("imu", cable.name) as device:
        cable.pull()
        assert device.poll(0) == [] and "disconnected" in device.fault and not device.port.is_open


def test_ports_that_cant_be_opened_say_why(tmp_path):
    (tmp_path / "file").touch()
    with Cable() as cable, opened("imu", cable.name), udp() as taken:
        for source, address, cause in [
                ("imu", cable.name, "is busy"), ("imu", str(tmp_path / "none"), "no port"), ("imu", "", "needs a port"),
                ("imu", str(tmp_path / "file"), "not a serial port"), ("imu", "spy://x?file=y", "not a kind"),
                ("imu", "performer://kazoo", "knows no"), ("imu", "socket://127.0.0.1:x", "with a port"),
                ("vmc", f"127.0.0.1:{taken.getsockname()[1]}", "is busy"), ("vmc", "127.0.0.1:70000", "up to 65535"),
                ("vmc", "not a host:5", "not an IP address"), ("vmc", "0.0.0.0:0", "Allow Online Access")]:
            with pytest.raises(Refusal, match=cause):
                SOURCES[source](address, Options())


def test_a_forbidden_port_says_so(monkeypatch):
    def forbid(*_):
        raise PermissionError(errno.EACCES, "Permission denied")

    with Cable() as cable:
        os.chmod(cable.name, 0)
        if os.access(cable.name, os.R_OK):  # nothing is forbidden to root
            monkeypatch.setattr(os, "open", forbid)
        with pytest.raises(Refusal, match="no permission"):
            SOURCES["imu"](cable.name, Options())


def test_a_session_opens_all_ports_or_none():
    with Cable() as cable:
        with pytest.raises(Refusal, match="listed twice"):
            Session([Input("Ann", "imu", f"{cable.name}, {cable.name}")])
        Session([Input("Ann", "imu", cable.name)]).close()


def test_sensors_on_several_ports_and_one_that_falls_silent():
    with Cable() as one, Cable() as two, closing(Session([Input("Ann", "imu", f"{one.name},{two.name}")])) as session:
        feed = session.feeds["Ann"]
        for n in range(200):
            one.write(teapot(n + 3 * (n > 50)))
            two.write(rvc(n, 90) * (n < 100))
            select.select([feed.ports[0].port], [], [], 5)
            session.poll(n / 100)
        assert feed.sensors(2) == {"1": True, "2": False} and feed.lost == 3
        assert feed.rate(2) == pytest.approx(100, rel=0.03)
        assert feed.frame().turns["2"] == pytest.approx((0.7071, 0, 0, 0.7071), abs=1e-4)
        assert session.problems(2) == [f"{two.name} has stopped sending. Check the device's power and cable"]


def test_a_flock_that_answers_nothing_may_be_in_group_mode():
    with Cable() as cable, opened("flock", cable.name) as device:
        converse(cable, device, {})
        data = b"".join(bird(16384, 0, 0, 0, 0, 0) + bytes([address]) for address in (1, 2, 3))
        packets = deliver(cable, device, data * 9, 99)
        assert [len(packet.values) for packet in packets] == [6] * 8 and device.lost == 0


def test_a_line_that_noise_breaks_into_is_counted_as_lost():
    with Cable() as cable, opened("text", cable.name) as device:
        deliver(cable, device, b"1.0,0,0,0\n" * 5)
        assert deliver(cable, device, b"1.0,0\xfe\x01,0\nReady\xff\n") == [] and device.lost == 1
