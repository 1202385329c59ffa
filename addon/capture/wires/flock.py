"""The records of Ascension's Flock of Birds. Its z points down, and what comes out has z up."""

import re
from typing import NamedTuple

import numpy as np

from ...body.rig.turns import from_matrix
from .packet import Decoder, Key, Packet, Quaternion, from_angles, unit

INCH = 0.0254
EXTENDED_INCHES = 144  # the full scale with an extended-range controller


class Record(NamedTuple):
    command: bytes
    has_position: bool
    turn_words: int  # 3 are angles, 4 a quaternion and 9 a matrix

    @property
    def words(self) -> int:
        return 3 * self.has_position + self.turn_words


RECORDS = {
    "position_angles": Record(b"Y", True, 3), "position_matrix": Record(b"Z", True, 9),
    "position_quaternion": Record(b"]", True, 4), "angles": Record(b"W", False, 3), "matrix": Record(b"X", False, 9),
    "quaternion": Record(b"\\", False, 4), "position": Record(b"V", True, 0)}
HEMISPHERES = {"forward": b"\x00\x00", "aft": b"\x00\x01", "upper": b"\x0c\x01", "lower": b"\x0c\x00",
               "left": b"\x06\x01", "right": b"\x06\x00"}
POINT, STREAM, SLEEP, RUN, RESET_OTHERS, HEMISPHERE, NO_BUTTON = b"B", b"@", b"G", b"F", b"/", b"L", b"M\x00"
EXAMINE, CHANGE = b"O", b"P"
SCALING, GROUP_MODE, FLOCK_STATUS, AUTO_CONFIGURE = b"\x03", b"\x23", b"\x24", b"\x32"
ACCESSIBLE, HAS_SENSOR, EXTENDED_RANGE = 0x80, 0x20, 0x10

_RUN = re.compile(rb"[\x80-\xff][\x00-\x7f]*")  # only a record's first byte has its top bit set


class FlockRecords(Decoder):
    """One packet to a round of `birds`, which are addresses in group mode, and empty for a lone bird outside it.

    With `at_most`, only the birds that have been heard are missed.
    """

    label = "Flock of Birds"

    def __init__(self, record: Record, inches: int = 36, birds: tuple[int, ...] = (), at_most: bool = False) -> None:
        super().__init__()
        self._record, self._metres, self._birds = record, inches * INCH, birds or (0,)
        self._grouped = bool(birds)
        # Birds are numbered without the gap that an extended-range controller leaves among the addresses.
        self._numbers = {address: number for number, address in enumerate(self._birds, start=1)}
        self._round: dict[Key, tuple[float, ...]] = {}
        self._heard: list[int] = []
        self._expected = 0 if at_most else len(self._birds)

    def feed(self, data: bytes) -> list[Packet]:
        data, size = self._rest + data, 2 * self._record.words + self._grouped
        self._rest, self.junk, packets = b"", self.junk + len(data), []
        for found in _RUN.finditer(data):
            run = found[0]
            if len(run) < size and found.end() == len(data):
                self._rest = run
                self.junk -= len(run)
            elif len(run) == size and (bird := self._numbers.get(run[-1] if self._grouped else 0)):
                if not (values := self._decode(run, str(bird))):
                    continue
                self.junk -= size
                if self._heard and bird <= self._heard[-1]:
                    packets.append(self._end_round())
                self._round |= values
                self._heard.append(bird)
                if bird == len(self._birds):
                    packets.append(self._end_round())
            elif not self._grouped and len(run) > size // 2:
                self.lost += 1
        return packets

    def _end_round(self) -> Packet:
        packet = Packet(self._round)
        self._expected = max(self._expected, len(self._heard))
        self.lost += self._expected - len(self._heard)
        self._round, self._heard = {}, []
        return packet

    def _decode(self, run: bytes, bird: str) -> dict[Key, tuple[float, ...]]:
        words = [(((run[at + 1] << 9 | (run[at] & 0x7F) << 2) ^ 0x8000) - 0x8000) / 32768
                 for at in range(0, 2 * self._record.words, 2)]
        values: dict[Key, tuple[float, ...]] = {}
        if self._record.has_position:
            x, y, z, *words = words
            values["places", bird] = (x * self._metres, -y * self._metres, -z * self._metres)
        if (turn := _turn(words)) is None:
            return {}
        w, x, y, z = turn
        values["turns", bird] = (w, x, -y, -z)
        return values


def _turn(words: list[float]) -> Quaternion | None:
    if not words:  # positions alone carry the body about, unbent
        return 1.0, 0.0, 0.0, 0.0
    if len(words) == 3:
        return from_angles(*(180 * word for word in words)) if abs(words[1]) < 0.51 else None
    if len(words) == 4:
        w, x, y, z = words
        return unit(w, -x, -y, -z)  # it is sent as the turn from the transmitter's axes to the sensor's
    matrix = np.reshape(words, (3, 3))
    return unit(*from_matrix(matrix).tolist()) if np.abs(matrix @ matrix.T - np.eye(3)).max() < 0.05 else None
