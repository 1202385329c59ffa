"""The sending side of each wire format. Turns are (4,) with w first, and axes have z up."""

import math
import struct
from collections.abc import Iterable, Sequence

import numpy as np

from ...body import rotation
from ..wires import osc
from ..wires.flock import INCH, Record

Numbers = Sequence[float]


def text_line(turn: Numbers, sensor: str) -> bytes:
    return ",".join([sensor, *(f"{part:.4f}" for part in turn)]).encode() + b"\r\n"


def teapot_packet(turn: Numbers, count: int) -> bytes:
    return b"$\x02" + struct.pack(">4hxB", *(round(part * 16384) for part in turn), count % 256) + b"\r\n"


def rvc_packet(turn: Numbers, count: int) -> bytes:
    body = struct.pack("<B3h9x", count % 256, *(round(angle * 100) for angle in _angles(turn)))
    return b"\xaa\xaa" + body + bytes([sum(body) % 256])


def witmotion_frames(turn: Numbers, _count: int) -> bytes:
    """An acceleration, as the sensors send unasked, and the angles."""
    yaw, pitch, roll = (_word(angle / 180) for angle in _angles(turn))
    frames = struct.pack("<2B4h", 0x55, 0x51, 0, 0, 2048, 0), struct.pack("<2B4h", 0x55, 0x53, roll, pitch, yaw, 0)
    return b"".join(frame + bytes([sum(frame) % 256]) for frame in frames)


def flock_record(record: Record, inches: int, turn: Numbers, place: Numbers) -> bytes:
    (w, x, y, z), reach = turn, inches * INCH
    shares = [place[0] / reach, -place[1] / reach, -place[2] / reach] if record.has_position else []
    if record.turn_words == 3:
        shares += [angle / 180 for angle in _angles((w, x, -y, -z))]
    elif record.turn_words == 4:
        shares += [w, -x, y, z]
    elif record.turn_words == 9:
        shares += rotation.rotate(np.array([w, x, -y, -z]), np.eye(3)).T.ravel().tolist()
    data = bytearray(part & 0x7F for word in map(_word, shares) for part in (word >> 2, word >> 9))
    data[0] |= 0x80
    return bytes(data)


def osc_message(address: bytes, name: str = "", *numbers: float) -> bytes:
    kinds = "".join("i" if isinstance(number, int) else "f" for number in numbers)
    strings = [address, f",{'s' if name else ''}{kinds}".encode(), *([name.encode()] if name else [])]
    return b"".join(text + bytes(4 - len(text) % 4) for text in strings) + struct.pack(f">{kinds}", *numbers)


def osc_bundle(elements: Iterable[bytes]) -> bytes:
    return osc.BUNDLE + (1).to_bytes(8, "big") + b"".join(len(each).to_bytes(4, "big") + each for each in elements)


def _word(share: float) -> int:
    return min(max(round(share * 32768), -32768), 32767)


def _angles(turn: Numbers) -> tuple[float, float, float]:
    """Yaw, pitch and roll in degrees."""
    w, x, y, z = turn
    return (math.degrees(math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))),
            math.degrees(math.asin(min(max(2 * (w * y - z * x), -1), 1))),
            math.degrees(math.atan2(2 * (w * x + y * z), 1 - 2 * (x * x + y * y))))
