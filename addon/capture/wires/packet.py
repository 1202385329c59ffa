"""What every decoder gives, and the little arithmetic that they share. Plain floats: numpy is slower one by one."""

import math
from typing import ClassVar, NamedTuple

Key = tuple[str, str]  # a group of `RawTake`, and a track's name in it. An empty name stands for the packet's sensor
Quaternion = tuple[float, float, float, float]

TURN: Key = ("turns", "")
COUNTER_WRAP = 256


class Packet(NamedTuple):
    """Values that were measured together."""

    values: dict[Key, tuple[float, ...]]
    stream: str = ""  # packets of one stream keep one time: a sensor's id, or a sender
    counter: float = math.nan  # the device's, which wraps
    clock: float = math.nan  # the device's own time, in seconds
    rate: float = math.nan  # packets a second, where that is known
    performer: int = 0  # among those that share a port
    held: float = 0.0  # seconds for which we kept it back


class Decoder:
    """Takes bytes in pieces of any size, never raises, and holds no more than one record back."""

    label: ClassVar[str]

    def __init__(self) -> None:
        self.junk = 0  # bytes that belonged to no record
        self.lost = 0  # packets known to be missing or damaged
        self._rest = b""

    def feed(self, data: bytes) -> list[Packet]:
        raise NotImplementedError


class FramedDecoder(Decoder):
    """Records of one size that begin with a mark, which data bytes can imitate."""

    mark: ClassVar[bytes]
    size: ClassVar[int]

    def __init__(self) -> None:
        super().__init__()
        self._count: int | None = None
        self._skipped = 0

    def is_whole(self, record: bytes) -> bool:
        raise NotImplementedError

    def decode(self, record: bytes) -> Packet | None:
        raise NotImplementedError

    def feed(self, data: bytes) -> list[Packet]:
        data, packets = self._rest + data, []
        at = used = 0
        while 0 <= (start := data.find(self.mark, at)) <= len(data) - self.size:
            record = data[start:start + self.size]
            if not self.is_whole(record):
                at = start + 1
                continue
            at, used = start + self.size, used + self.size
            if packet := self.decode(record):
                packets.append(packet)
        self._rest = data[max(at, len(data) - self.size + 1):]
        self.junk += len(data) - used - len(self._rest)
        return packets

    def counted(self, count: int) -> int:
        """Notes what the counter skipped. A skip that the next one undoes was a damaged counter."""
        skipped = 0 if self._count in (None, count) else (count - (self._count or 0) - 1) % COUNTER_WRAP
        if skipped + self._skipped == COUNTER_WRAP:
            self.lost, skipped = self.lost - self._skipped, 0
        self.lost += skipped
        self._count, self._skipped = count, skipped
        return count


def unit(w: float, x: float, y: float, z: float) -> Quaternion | None:
    """None for four numbers that are no rotation, NaN among them."""
    size = math.hypot(w, x, y, z)
    return (w / size, x / size, y / size, z / size) if 0.9 < size < 1.1 else None


def from_angles(yaw: float, pitch: float, roll: float) -> Quaternion:
    """Rz · Ry · Rx, in degrees."""
    a, b, c = math.radians(yaw) / 2, math.radians(pitch) / 2, math.radians(roll) / 2
    ca, sa, cb, sb, cc, sc = math.cos(a), math.sin(a), math.cos(b), math.sin(b), math.cos(c), math.sin(c)
    return (ca * cb * cc + sa * sb * sc, ca * cb * sc - sa * sb * cc,
            ca * sb * cc + sa * cb * sc, sa * cb * cc - ca * sb * sc)
