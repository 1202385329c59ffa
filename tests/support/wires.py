"""The far end of a cable or a socket. Packets are built here, apart from the add-on's own encoders."""

import math
import os
import socket
import struct
from contextlib import closing, suppress

import pytest

from personae.addon.capture.devices import SOURCES, Options


class Cable:
    """A pseudo-terminal."""

    def __init__(self):
        tty = pytest.importorskip("tty", reason="this system has no pseudo-terminals")
        self.far, self._near = os.openpty()
        tty.setraw(self._near)
        os.set_blocking(self.far, False)
        self.name = os.ttyname(self._near)

    def write(self, data):
        assert os.write(self.far, data) == len(data)

    def read(self):
        try:
            return os.read(self.far, 4096)
        except BlockingIOError:
            return b""

    def pull(self):
        far, self.far = self.far, -1
        with suppress(OSError):
            os.close(far)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.pull()
        os.close(self._near)


def opened(source, address, **options):
    return closing(SOURCES[source](address, Options(**options)))


def udp():
    sender = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    sender.bind(("127.0.0.1", 0))
    return sender


def free_port():
    with udp() as probe:
        return probe.getsockname()[1]


def osc(address, *arguments):
    def text(words):
        return words.encode() + bytes(4 - len(words.encode()) % 4)

    tags = "".join({str: "s", float: "f", int: "i"}[type(each)] for each in arguments)
    return text(address) + text("," + tags) + b"".join(
        text(each) if tag == "s" else struct.pack(">" + tag, each) for tag, each in zip(tags, arguments, strict=True))


def bundle(*elements):
    return b"#bundle\0" + bytes(8) + b"".join(struct.pack(">i", len(each)) + each for each in elements)


def bone(name, degrees=0.0, axis=(0, 0, 1), place=(0, 0, 0)):
    half = math.radians(degrees) / 2
    return osc("/VMC/Ext/Bone/Pos", name, *map(float, place), *(math.sin(half) * each for each in axis), math.cos(half))


def clock(seconds):
    return osc("/VMC/Ext/T", float(seconds))


def teapot(count, degrees=0.0):
    """Turned about z."""
    half = math.radians(degrees) / 2
    words = struct.pack(">4h", round(16384 * math.cos(half)), 0, 0, round(16384 * math.sin(half)))
    return b"$\x02" + words + bytes([0, count % 256]) + b"\r\n"


def rvc(count, degrees=0.0):
    body = struct.pack("<Bh13x", count % 256, round(100 * degrees))
    return b"\xaa\xaa" + body + bytes([sum(body) % 256])


def witmotion(kind, *words):
    frame = struct.pack("<2B4h", 0x55, kind, *words)
    return frame + bytes([sum(frame) % 256])


def bird(*words):
    data = bytearray(part for word in words for part in (word % 65536 // 4 % 128, word % 65536 // 512))
    data[0] += 128
    return bytes(data)
