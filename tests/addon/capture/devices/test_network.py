"""VMC senders and serial servers, on loopback."""

import socket
import sys
import time
from contextlib import ExitStack, closing

import numpy as np
import pytest
from support.wires import bone, bundle, clock, free_port, opened, osc, rvc, udp

from personae.addon.capture.devices import SOURCES, Options
from personae.addon.capture.log import Log
from personae.addon.capture.session import Input, Session
from personae.addon.capture.wires.vmc import BONES
from personae.addon.errors import Refusal


def test_vmc_senders_become_performers_and_a_face_joins_its_body():
    port = free_port()
    with (closing(Session([Input(name, "vmc", str(port)) for name in ("Ann", "Bob")])) as session,
          udp() as noise, udp() as ann, udp() as bob, udp() as face, udp() as again, udp() as third):
        def send(now, *senders):
            for sender, parts in senders:
                sender.sendto(bundle(*parts, clock(now)), ("127.0.0.1", port))
            time.sleep(0.002)
            session.poll(now)
            return [(feed.frame().places["Hips"][0], feed.frame().shapes) for feed in session.feeds.values()]

        def at(x):
            return [bone("Hips", place=(x, 1, 0))]

        smile = [osc("/VMC/Ext/Blend/Val", "Joy", 1.0), osc("/VMC/Ext/Blend/Apply")]
        assert send(0, (noise, [b"junk"]), (ann, at(1)), (bob, at(2)), (face, smile)) == [(1, {"Joy": 1}), (2, {})]
        assert send(1, (bob, at(3)), (again, at(4))) == [(4, {"Joy": 1}), (3, {})] and not session.has_spare_performer
        assert send(1.1, (third, at(5)), (third, at(5))) == [(4, {"Joy": 1}), (3, {})] and session.has_spare_performer


def test_a_quarter_second_of_loose_vmc_messages_waits_in_the_socket():
    with opened("vmc", "127.0.0.1:0") as device, udp() as sender:
        if device.notes:
            pytest.skip("this system limits UDP buffers")
        for n in range(16):
            for message in (*map(bone, BONES), clock(n / 60)):
                sender.sendto(message, device.bound)
        time.sleep(0.02)
        log = Log()
        for packet in device.poll(1):
            log.add((1, packet.stream), packet, 1)
        turns = log.raw("vmc").turns
        assert len(turns) == 55 and all(track.times == pytest.approx(np.arange(16) / 60) for track in turns.values())


def test_a_serial_server_on_loopback_and_its_hanging_up():
    with (socket.create_server(("127.0.0.1", 0)) as server,
          opened("rvc", f"socket://127.0.0.1:{server.getsockname()[1]}") as device):
        with server.accept()[0] as far:
            far.sendall(b"".join(map(rvc, range(9))))
        time.sleep(0.05)
        assert len(device.poll(0)) == 9 and "disconnected" in device.fault


def test_a_server_that_is_slow_or_absent_holds_nothing_up(monkeypatch):
    monkeypatch.setattr(time, "sleep", None)
    with socket.create_server(("127.0.0.1", 0), backlog=0) as server, socket.create_connection(server.getsockname()):
        address = f"socket://127.0.0.1:{server.getsockname()[1]}"  # its queue is full, so it answers nobody
        with opened("imu", address) as device:
            assert device.poll(0) == device.poll(1) == [] and not device.fault
            later = time.monotonic() + 5
            monkeypatch.setattr(time, "monotonic", lambda: later)
            assert device.poll(2) == [] and (sys.platform != "linux" or "does not answer" in device.fault)
    if sys.platform == "linux":
        with pytest.raises(Refusal, match="refused"):
            SOURCES["imu"](address, Options())


@pytest.mark.parametrize("bundled", [False, True])
def test_a_sender_with_a_new_socket_for_each_datagram_is_one_performer(bundled):
    with closing(Session([Input("Ann", "vmc", "127.0.0.1:0")])) as session, ExitStack() as sockets:
        feed, log = session.feeds["Ann"], Log()
        feed.logs.append(log)
        for n in range(30):
            messages = bone("Hips", n), bone("Head", n), clock(n / 60)
            for datagram in [bundle(*messages)] if bundled else messages:
                sockets.enter_context(udp()).sendto(datagram, feed.ports[0].bound)
            time.sleep(0.002)
            session.poll(n / 60)
        assert log.raw("vmc").turns["Head"].times == pytest.approx(np.arange(30) / 60, abs=1e-5)
        assert not session.has_spare_performer
