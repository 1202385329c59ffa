"""What all sources have in common."""

import ipaddress
from dataclasses import dataclass
from typing import ClassVar

from ...errors import Refusal
from ..raw import SENSORS
from ..wires.glove import DEGREES_A_COUNT
from ..wires.packet import Packet


@dataclass(frozen=True)
class Options:
    """A zero leaves it to be found out."""

    baud: int = 0
    rate: float = 0.0
    birds: int = 0
    record: str = "position_angles"
    inches: int = 0
    hemisphere: str = "forward"
    polled: bool = False
    side: str = "R"
    gain: float = DEGREES_A_COUNT
    online: bool = False  # whether other computers may be talked to


class Device:
    """One open port. Making one opens it, or refuses. No method waits."""

    source: ClassVar[str]
    label: ClassVar[str]
    description: ClassVar[str]
    kind: ClassVar[str | None] = SENSORS  # of its turns and places, if it has any
    settings: ClassVar[tuple[str, ...]] = ()  # the options that it heeds
    default_address: ClassVar[str] = ""
    is_serial: ClassVar[bool] = True
    is_one_sensor: ClassVar[bool] = False  # so each needs a port of its own

    def __init__(self, address: str, options: Options) -> None:
        self.address, self.options = address, options
        self.fault = ""  # why it has closed by itself
        self.starting = False  # it is being set up, so silence means nothing yet
        self.is_remote = False
        self.notes: list[str] = []

    def poll(self, now: float) -> list[Packet]:
        raise NotImplementedError

    def close(self) -> None:
        raise NotImplementedError

    @property
    def lost(self) -> int:
        raise NotImplementedError

    @property
    def format(self) -> str:
        return self.label

    def why_silent(self) -> str:
        """The likely cause of there being no packets, and its remedy."""
        raise NotImplementedError

    def calibrate(self) -> None:
        """The performer now holds the calibration pose."""

    def check_host(self, host: str) -> str:
        """As a number, since looking a name up can take seconds."""
        try:
            number = ipaddress.ip_address("127.0.0.1" if host.lower() in ("", "localhost") else host)
        except ValueError:
            raise Refusal(f'"{host}" is not an IP address. Give one in numbers, such as 127.0.0.1') from None
        self.is_remote = not number.is_loopback
        if self.is_remote and not self.options.online:
            raise Refusal(f"{self.address} is open to other computers, and Blender's online access is off. "
                          "Turn on Preferences > System > Network > Allow Online Access, or use 127.0.0.1")
        return str(number)
