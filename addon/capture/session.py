"""Open devices, and the characters that they feed."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field

from ..errors import Refusal
from .converter.layouts import layouts
from .devices import SIMULATED_SOURCE, SOURCES, Device, Options
from .devices.serial_device import SerialDevice
from .devices.serial_port import SIMULATED
from .feed import Feed
from .raw import SENSORS, VMC
from .simulated.performer import Performer
from .simulated.tracker import SimulatedVmc

MOST_PORTS = 40


@dataclass(frozen=True)
class Input:
    character: str
    source: str
    address: str  # several ports are parted by commas. For the simulated performer, the source that it imitates
    options: Options = field(default_factory=Options)


class Session:
    """Opens all inputs or none. Inputs with one VMC address get its performers in the order that these start."""

    def __init__(self, inputs: Sequence[Input]) -> None:
        self.feeds: dict[str, Feed] = {}
        self.performer: Performer | None = None  # the simulated one
        self.devices: dict[Device, list[tuple[Feed, int]]] = {}  # for each of its performers, the feed and its port
        self.has_spare_performer = False
        self._spares: deque[str] = deque(maxlen=MOST_PORTS)  # streams that nobody took. One packet is no performer
        ports = [(each, source, address) for each in inputs for source, address in _ports(each)]
        if len(ports) > MOST_PORTS:
            raise Refusal(f"{len(ports)} ports are too many. Use at most {MOST_PORTS}")
        opened: dict[str, Device] = {}
        with ExitStack() as on_failure:
            on_failure.callback(self.close)
            for each, source, address in ports:
                if each.character not in self.feeds:
                    self.feeds[each.character] = Feed(_kind(each.character, ports))
                feed, device = self.feeds[each.character], opened.get(address)
                if device is None or address.startswith(SIMULATED):
                    device = opened[address] = self._open(source, address, each.options)
                elif source.is_serial or device in feed.ports:
                    raise Refusal(f"{address} is listed twice. Give each source a port of its own")
                feed.ports.append(device)
                self.devices.setdefault(device, []).append((feed, len(feed.ports)))
            on_failure.pop_all()

    def poll(self, now: float) -> None:
        for device, takers in self.devices.items():
            for packet in device.poll(now):
                if packet.performer < len(takers):
                    feed, port = takers[packet.performer]
                    feed.add(port, packet, now)
                else:
                    self.has_spare_performer |= packet.stream in self._spares
                    self._spares.append(packet.stream)

    def close(self) -> None:
        for device in self.devices:
            device.close()

    @property
    def is_starting(self) -> bool:
        return any(device.starting and not device.fault for device in self.devices)

    @property
    def has_heard(self) -> bool:
        return any(feed.has_heard for feed in self.feeds.values())

    @property
    def is_lost(self) -> bool:
        return all(device.fault for device in self.devices)

    def problems(self, now: float) -> list[str]:
        return list(dict.fromkeys(problem for feed in self.feeds.values() for problem in feed.problems(now)))

    def notes(self) -> list[str]:
        spare = ["Another performer is sending too. Add a source with the same address for a second character"]
        return [note for device in self.devices for note in device.notes] + spare * self.has_spare_performer

    def _open(self, source: type[Device], address: str, options: Options) -> Device:
        if not address.startswith(SIMULATED):
            return source(address, options)
        device = (source if issubclass(source, SerialDevice) else SimulatedVmc)(address, options)
        gear = device.port.gear if isinstance(device, SerialDevice) else device.gear
        self.performer = gear.performer = self.performer or gear.performer  # one wears them all
        return device


def _ports(given: Input) -> Iterator[tuple[type[Device], str]]:
    simulated = given.source == SIMULATED_SOURCE
    name = (given.address.strip() or VMC) if simulated else given.source
    if name not in SOURCES:
        raise Refusal(f'There is no source "{name}". Choose one of {", ".join(SOURCES)}')
    source = SOURCES[name]
    if not simulated:
        addresses = list(filter(None, map(str.strip, given.address.split(",")))) or [source.default_address]
    elif source.is_one_sensor:
        addresses = [f"{SIMULATED}{name}?sensor={sensor}" for sensor in layouts()["eleven"].joints]
    else:
        addresses = [SIMULATED + ("text" if name == "imu" else name)]
    return ((source, address) for address in addresses)


def _kind(character: str, ports: list[tuple[Input, type[Device], str]]) -> str:
    kinds = {source.kind for each, source, _ in ports if each.character == character and source.kind}
    if len(kinds) > 1:
        raise Refusal(f'"{character}" can\'t follow both VMC and sensors. Give one of the sources another character')
    return kinds.pop() if kinds else SENSORS
