"""The CyberGlove's 8-bit records: `S` or `G`, a byte for each of 18 or 22 sensors, perhaps a status byte, and NUL."""

from .packet import Decoder, Key, Packet

STREAM, STOP = b"S", b"\x03"
# A finger's name alone is the sensor between it and the one before.
SENSORS_22 = ("thumb1", "thumb2", "thumb3", "thumb", "index1", "index2", "index3", "middle1", "middle2", "middle3",
              "middle", "ring1", "ring2", "ring3", "ring", "pinky1", "pinky2", "pinky3", "pinky", "arch", "pitch",
              "yaw")
FINGERTIPS = ("index3", "middle3", "ring3", "pinky3")
SENSORS_18 = tuple(name for name in SENSORS_22 if name not in FINGERTIPS)
DEGREES_A_COUNT = 0.7
TIP_FOLLOWS = 2 / 3  # of the middle joint's bend, where a fingertip has no sensor


class GloveRecords(Decoder):
    """Angles are counted from a flat hand, which is that of the first record, or the first after `flatten`."""

    label = "CyberGlove"

    def __init__(self, side: str = "R", gain: float = DEGREES_A_COUNT) -> None:
        super().__init__()
        self._side, self._gain, self._flat = side, gain, b""
        self._odd_size = 0

    def flatten(self) -> None:
        self._flat = b""

    def feed(self, data: bytes) -> list[Packet]:
        *records, rest = (self._rest + data).split(b"\0")
        self._rest = rest[-len(SENSORS_22) - 3:]
        self.junk += len(rest) - len(self._rest)
        packets = []
        for record in filter(None, records):
            if record[0] in b"SG" and len(record) - 1 in (18, 19, 22, 23):
                # A record of another size is damaged, unless the next is like it.
                if len(record) == len(self._flat) or not self._flat or len(record) == self._odd_size:
                    packets.append(self._decode(record))
                    continue
                self._odd_size = len(record)
            self.junk += len(record) + 1
            self.lost += bool(self._flat)
        return packets

    def _decode(self, record: bytes) -> Packet:
        if len(record) != len(self._flat):
            self._flat = record
        self._odd_size = 0
        names = SENSORS_22 if len(record) > len(SENSORS_22) else SENSORS_18
        bent = {name: (record[at] - self._flat[at]) * self._gain for at, name in enumerate(names, start=1)}
        for tip in FINGERTIPS:
            bent.setdefault(tip, TIP_FOLLOWS * bent[f"{tip[:-1]}2"])
        # A sensor between two fingers straightens as they part. The middle finger is taken to stay in line.
        spread = {"thumb1": -bent["thumb"], "index1": -bent["middle"], "ring1": bent["ring"],
                  "pinky1": bent["ring"] + bent["pinky"]}
        values: dict[Key, tuple[float, ...]] = {
            ("glove", f"{joint}.{self._side}/flex"): (angle,) for joint, angle in bent.items() if joint[-1].isdigit()}
        return Packet(values | {("glove", f"{joint}.{self._side}/abduct"): (angle,) for joint, angle in spread.items()})
