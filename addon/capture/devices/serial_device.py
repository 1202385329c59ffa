"""A device on a serial port: talking to it without waiting, finding its format and baud rate, and noticing its loss."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar
from urllib.parse import urlsplit

from ...errors import Refusal
from ..wires.packet import Decoder, Packet
from .device import Device, Options
from .serial_port import SERVER, BadSetting, open_port

if TYPE_CHECKING:
    from .server_port import ServerPort

MOST_BYTES = 1 << 15  # in one poll, so that a flood can't stall Blender
PROOF = 3  # packets with little between them, which show that format and baud rate are right
LITTLE = 128  # bytes
BAUD_PATIENCE = 0.6  # seconds of noise before the next baud rate is tried

_PRINTABLE = bytes(range(32, 127)) + b"\t\r\n"


@dataclass
class _Candidate:
    decoder: Decoder
    packets: list[Packet] = field(default_factory=list)
    junk: int = 0  # the decoder's, at its last packet

    def feed(self, data: bytes) -> None:
        if packets := self.decoder.feed(data):
            self.packets += packets
            self.junk = self.decoder.junk
        elif self.decoder.junk - self.junk > LITTLE:
            self.packets = []


class SerialDevice(Device):
    bauds: ClassVar[tuple[int, ...]] = (115200,)  # tried in turn, unless one is chosen
    goodbye: ClassVar[bytes] = b""
    settings: ClassVar[tuple[str, ...]] = ("baud", "rate")

    def __init__(self, address: str, options: Options) -> None:
        super().__init__(address, options)
        if not address:
            raise Refusal(f"{self.label} needs a port. Choose one from the list beside Port")
        self._bauds = (options.baud,) if options.baud else self.bauds
        self.port: Any = self._server() if address.lower().startswith(SERVER) else open_port(address, self._bauds[0])
        self.decoder: Decoder | None = None  # once it has proved itself
        self.reply = b""  # what came while nothing was expected, for `converse` to read
        self.received = self.packets = 0
        self._candidates: list[_Candidate] = []
        self._conversation, self._resume_at = self.converse(), 0.0
        self._noise, self._noisy_since, self._tries, self._lost_before = 0, 0.0, 1, 0
        self._is_text = True

    def converse(self) -> Iterator[float]:
        """Sets the device up, calls `expect`, and keeps it going. Yields the seconds to wait."""
        raise NotImplementedError

    def expect(self, *decoders: Decoder) -> None:
        self._candidates, self.starting = [_Candidate(decoder) for decoder in decoders], False

    def send(self, data: bytes) -> None:
        from serial import SerialTimeoutException

        with suppress(SerialTimeoutException):  # a device that never reads may still send
            self.port.write(data)

    def poll(self, now: float) -> list[Packet]:
        packets: list[Packet] = []
        if self.fault:
            return packets
        try:
            if now >= self._resume_at:
                self._resume_at = now + next(self._conversation, float("inf"))
            budget = MOST_BYTES
            while budget > 0 and (data := self.port.read(budget)):
                budget -= len(data)
                packets += self._decode(data, now)
        except OSError:
            self.fault = f"{self.address} was disconnected. Check its cable, and connect again"
            self.close()
        except Refusal as refusal:
            self.fault = str(refusal)
        self.packets += len(packets)
        return [packet._replace(rate=self.options.rate) for packet in packets] if self.options.rate else packets

    def close(self) -> None:
        if self.goodbye and self.port.is_open:
            with suppress(OSError):
                self.send(self.goodbye)
        with suppress(OSError):
            self.port.close()

    @property
    def lost(self) -> int:
        return self.decoder.lost - self._lost_before if self.decoder else 0

    @property
    def format(self) -> str:
        return self.decoder.label if self.decoder else self.label

    def why_silent(self) -> str:
        if self.decoder:
            return f"{self.address} has stopped sending. Check the device's power and cable"
        if not self.received:
            return f"Nothing arrives on {self.address}. Check the port, the device's power, and the baud rate"
        if self._is_text:
            return (f"{self.address} sends text that holds no data for the source {self.label}. "
                    "Check the source and the baud rate, and what the device is set to send")
        tried = ", ".join(map(str, self._bauds[:self._tries]))
        return (f"{self.address} sends bytes that make no sense at {tried} baud, for the source {self.label}. "
                "Set the baud rate that the device uses, or choose another source")

    def _server(self) -> "ServerPort":
        from .server_port import ServerPort  # not while the add-on registers

        with suppress(ValueError):
            if port := (url := urlsplit(self.address)).port:
                return ServerPort(self.address, self.check_host(url.hostname or ""), port)
        raise Refusal(f'"{self.address}" is not an address with a port. Write it like {SERVER}127.0.0.1:5000')

    def _decode(self, data: bytes, now: float) -> list[Packet]:
        self.received += len(data)
        if self.decoder:
            return self.decoder.feed(data)
        if not self._candidates:
            self.reply = (self.reply + data)[-MOST_BYTES:]
            return []
        for at in range(0, len(data), LITTLE // 2):
            for candidate in self._candidates:
                candidate.feed(data[at:at + LITTLE // 2])
            proved = [candidate for candidate in self._candidates if len(candidate.packets) >= PROOF]
            if len(proved) == 1:
                self.decoder, self._lost_before = proved[0].decoder, proved[0].decoder.lost
                return proved[0].packets + self.decoder.feed(data[at + LITTLE // 2:])
            for candidate in proved:  # ambiguous so far
                candidate.packets = []
        self._search_baud(data, now)
        return []

    def _search_baud(self, data: bytes, now: float) -> None:
        """A banner is readable, so only noise tells of a wrong rate."""
        self._noisy_since = self._noisy_since if self._noise else now
        self._noise += len(data.translate(None, _PRINTABLE))
        self._is_text &= self._noise < LITTLE // 4
        if len(self._bauds) > 1 and self._noise > LITTLE and now - self._noisy_since > BAUD_PATIENCE:
            with suppress(ValueError, BadSetting):  # not every adapter has every rate
                self.port.baudrate = self._bauds[self._tries % len(self._bauds)]
            self._noise, self._tries = 0, self._tries + 1
