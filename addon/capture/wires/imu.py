"""The binary formats of inertial sensors. Each carries one sensor."""

import math
import struct

from .packet import TURN, FramedDecoder, Packet, Quaternion, from_angles, unit


class Teapot(FramedDecoder):
    """Of the MPU6050's example sketch. It has no checksum, so the quaternion's length serves as one."""

    label = "MPU6050 teapot"
    mark, size = b"$\x02", 14

    def is_whole(self, record: bytes) -> bool:
        return record.endswith(b"\r\n")

    def decode(self, record: bytes) -> Packet | None:
        turn = unit(*(word / 16384 for word in struct.unpack_from(">4h", record, 2)))
        return Packet({TURN: turn}, counter=self.counted(record[11])) if turn else None


class Rvc(FramedDecoder):
    label = "BNO08x RVC"
    mark, size = b"\xaa\xaa", 19
    RATE = 100.0

    def is_whole(self, record: bytes) -> bool:
        return sum(record[2:18]) % 256 == record[18]

    def decode(self, record: bytes) -> Packet | None:
        yaw, pitch, roll = (word / 100 for word in struct.unpack_from("<3h", record, 3))
        if max(abs(yaw), 2 * abs(pitch), abs(roll)) > 180.5:
            return None
        return Packet({TURN: from_angles(yaw, pitch, roll)}, counter=self.counted(record[2]), rate=self.RATE)


class WitMotion(FramedDecoder):
    """A sensor sends a round of frames for each measurement. Quaternions are preferred where it sends both kinds."""

    label = "WitMotion"
    mark, size = b"\x55", 11
    TIME, ANGLES, QUATERNION = 0x50, 0x53, 0x59

    def __init__(self) -> None:
        super().__init__()
        self._clock = math.nan
        self._angles_since_quaternion = 3

    def is_whole(self, record: bytes) -> bool:
        if not self.TIME <= record[1] <= 0x5F:
            return False
        whole = sum(record[:10]) % 256 == record[10]
        self.lost += not whole and record[1] == (self.ANGLES if self._uses_angles else self.QUATERNION)
        return whole

    @property
    def _uses_angles(self) -> bool:
        return self._angles_since_quaternion >= 3

    def decode(self, record: bytes) -> Packet | None:
        a, b, c, d = (word / 32768 for word in struct.unpack_from("<4h", record, 2))
        turn: Quaternion | None = None
        if record[1] == self.TIME:
            hour, minute, second, thousandths = struct.unpack_from("<3BH", record, 5)
            self._clock = 3600 * hour + 60 * minute + second + thousandths / 1000
        elif record[1] == self.ANGLES:
            self._angles_since_quaternion += 1
            turn = from_angles(180 * c, 180 * b, 180 * a) if self._uses_angles else None
        elif record[1] == self.QUATERNION and (turn := unit(a, b, c, d)):
            if self._uses_angles and self._angles_since_quaternion > 3:  # this round's angles have been given
                turn = None
            self._angles_since_quaternion = 0
        if turn is None:
            return None
        clock, self._clock = self._clock, math.nan
        return Packet({TURN: turn}, clock=clock)
