"""One sender's VMC messages, gathered into frames. The protocol marks none, so a frame ends when a name recurs."""

import math

from ..raw import ROOT
from . import osc
from .packet import Decoder, Key, Packet, unit

BONE, ROOT_POSE, TIME = b"/VMC/Ext/Bone/Pos", b"/VMC/Ext/Root/Pos", b"/VMC/Ext/T"
SHAPE, APPLY, LOADED = b"/VMC/Ext/Blend/Val", b"/VMC/Ext/Blend/Apply", b"/VMC/Ext/OK"
FARTHEST = 1e4  # metres
LONGEST_NAME, MOST_SHAPES = 63, 256
SIZE_EVERY = 10  # frames. A bone's place only tells the avatar's size, unless it is the root or the hips

_FINGERS = [finger + joint for finger in ("Thumb", "Index", "Middle", "Ring", "Little")
            for joint in ("Proximal", "Intermediate", "Distal")]
_PAIRED = ["Eye", "Shoulder", "UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot", "Toes", *_FINGERS]
BONES = ("Hips", "Spine", "Chest", "UpperChest", "Neck", "Head", "Jaw",
         *(side + bone for side in ("Left", "Right") for bone in _PAIRED))
_NAMES = {name.lower().encode(): name for name in (*BONES, "LeftThumbMetacarpal", "RightThumbMetacarpal")}


class VmcFrames(Decoder):
    """`feed` takes one whole datagram."""

    label = "VMC"

    def __init__(self) -> None:
        super().__init__()
        self._values: dict[Key, tuple[float, ...]] = {}
        self._shapes: dict[Key, tuple[float, ...]] = {}  # until they are applied
        self._clock = self._last_clock = math.nan
        self._intervals: list[float] = []
        self._frames = 0

    def feed(self, data: bytes) -> list[Packet]:
        packets: list[Packet] = []
        time_came_last = False
        for message in osc.messages(data):
            if message is None:
                self.junk += 1
                continue
            address, name, numbers = message
            if address in (BONE, ROOT_POSE) and len(numbers) >= 7 and (name or address == ROOT_POSE):
                if bone := ROOT if address == ROOT_POSE else _NAMES.get(name.lower()):
                    if ("turns", bone) in self._values:
                        packets += self.flush()
                    self._add_bone(bone, *numbers[:7])
                    time_came_last = False
            elif address == SHAPE and numbers and 0 < len(name) <= LONGEST_NAME:
                if math.isfinite(numbers[0]) and len(self._shapes) < MOST_SHAPES:
                    self._shapes["shapes", name.decode(errors="replace")] = (min(max(numbers[0], 0), 1),)
            elif address == APPLY and self._shapes:
                if not self._shapes.keys().isdisjoint(self._values):
                    packets += self.flush()
                self._values |= self._shapes
                self._shapes = {}
            elif address == TIME and numbers and not name and abs(numbers[0]) < 1e10:
                if not math.isnan(self._clock):
                    packets += self.flush()
                self._clock, time_came_last = numbers[0], True
        return packets + self.flush() if time_came_last and self._values else packets

    def flush(self) -> list[Packet]:
        """Ends the frame under way."""
        packet = Packet(self._values, clock=self._clock)
        self._values, self._clock = {}, math.nan
        if not packet.values:
            return []
        self._frames += 1
        self._count_lost(packet.clock - self._last_clock)
        self._last_clock = packet.clock
        return [packet]

    def _add_bone(self, bone: str, px: float, py: float, pz: float, x: float, y: float, z: float, w: float) -> None:
        turn = unit(w, x, y, z)
        if turn is None or not abs(px) + abs(py) + abs(pz) < FARTHEST:
            self.lost += 1
            return
        self._values["turns", bone] = turn
        if bone in (ROOT, "Hips") or self._frames % SIZE_EVERY == 0:
            self._values["places", bone] = (px, py, pz)

    def _count_lost(self, interval: float) -> None:
        """VMC has no counter, so this is an estimate: from where the sender's clock steps farther than is usual."""
        if 0 < interval < 10:
            self._intervals = [*self._intervals[-8:], interval]
            frames = interval / sorted(self._intervals)[len(self._intervals) // 2]
            self.lost += round(frames) - 1 if frames > 1.8 else 0
