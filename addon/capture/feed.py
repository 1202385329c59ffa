"""Everything that arrives for one character: its latest values, how the streams are doing, and logs of them."""

from collections import Counter, deque
from typing import Any

from .devices import Device
from .log import FEWEST_PACKETS, Log, Stream, track_names
from .raw import SENSORS, WIDTHS, Frame
from .wires.packet import Key, Packet

SILENCE = 0.6  # seconds
RATE_OVER = 2.0  # seconds
MOST_TRACKS = 2000  # more are noise that passes for ids or names


class Feed:
    def __init__(self, kind: str) -> None:
        self.kind = kind
        self.ports: list[Device] = []
        self.logs: list[Log] = []  # each gets every packet
        self.is_fresh = False  # something has come since `frame`
        self._latest: dict[Stream, dict[Key, tuple[float, ...]]] = {}
        self._heard: dict[tuple[Stream, str], float] = {}  # when, by sensor; a whole stream has the empty name
        self._packets: Counter[Stream] = Counter()
        self._arrivals: dict[Stream, deque[float]] = {}
        self._names: dict[tuple[Stream, Key], str] = {}
        self._tracks = 0

    def add(self, port: int, packet: Packet, now: float) -> None:
        stream = port, packet.stream
        known = self._latest.get(stream, {})
        if new := len(packet.values.keys() - known.keys()):
            if self._tracks + new > MOST_TRACKS:
                return
            self._tracks += new
        self._latest.pop(stream, None)  # so that the stream that spoke last has the last word
        known.update(packet.values)
        self._latest[stream] = known
        self._packets[stream] += 1
        if new or self._packets[stream] == FEWEST_PACKETS:
            self._names = {}
        self._heard[stream, ""] = now
        if self.kind == SENSORS:
            self._heard |= {(stream, name): now for group, name in packet.values if group != "glove"}
        arrivals = self._arrivals.setdefault(stream, deque())
        arrivals.append(now)
        while arrivals[0] < now - RATE_OVER:
            arrivals.popleft()
        self.is_fresh = True
        for log in self.logs:
            log.add(stream, packet, now)

    @property
    def has_heard(self) -> bool:
        return bool(self._latest)

    @property
    def lost(self) -> int:
        return sum(device.lost for device in self.ports)

    @property
    def names(self) -> dict[tuple[Stream, Key], str]:
        if not self._names:
            enough = FEWEST_PACKETS if self.kind == SENSORS else 1
            proved = {stream: keys for stream, keys in self._latest.items() if self._packets[stream] >= enough}
            self._names = track_names(proved, self.kind)
        return self._names

    def frame(self) -> Frame:
        groups: dict[str, Any] = {group: {} for group in WIDTHS}
        names, self.is_fresh = self.names, False
        for stream, latest in self._latest.items():
            for key, values in latest.items():
                if name := names.get((stream, key)):
                    groups[key[0]][name] = values if len(values) > 1 else values[0]
        return Frame(self.kind, **groups)

    def rate(self, now: float) -> float:
        """Packets a second, of the quickest stream."""
        return max((sum(time > times[0] for time in times) / (times[-1] - times[0]) for times in self._arrivals.values()
                    if times[-1] - times[0] > 0.2 and now - times[-1] < SILENCE), default=0.0)

    def sensors(self, now: float) -> dict[str, bool]:
        """Each sensor or bone that has been heard, and whether it still is."""
        live: dict[str, bool] = {}
        for (stream, (group, own)), name in self.names.items():
            if group == "turns" or (group == "places" and self.kind == SENSORS):
                heard = self._heard[stream, own if self.kind == SENSORS else ""]
                live[name] = live.get(name, False) or now - heard < SILENCE
        return live

    def problems(self, now: float) -> list[str]:
        """Of the ports from which nothing comes."""
        sending = {port for ((port, _), _), heard in self._heard.items() if now - heard < SILENCE}
        return [device.fault or device.why_silent() for port, device in enumerate(self.ports, start=1)
                if device.fault or (port not in sending and not device.starting)]
