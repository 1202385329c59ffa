"""VMC on a UDP port, from any number of senders."""

import errno
from contextlib import suppress
from dataclasses import dataclass, field

from ...errors import Refusal
from ..raw import ROOT, VMC
from ..wires.packet import Packet
from ..wires.vmc import VmcFrames
from .device import Device, Options

PORT = 39539
BUFFERS = (1 << 23, 1 << 22, 1 << 20)  # bytes, the largest that the system grants
ENOUGH_BUFFER = 1 << 20
MOST_BYTES = 1 << 18  # in one poll, so that a flood can't stall Blender. A datagram counts as 100 at least
MOST_SENDERS = 32
PAUSE = 0.2  # seconds of silence that end a frame
GONE = 0.5  # seconds of silence after which another sender may take a sender's place
ROAMING = 12  # sockets of one computer that sent one datagram each: they are a single sender, which keeps no socket


@dataclass
class _Sender:
    frames: VmcFrames = field(default_factory=VmcFrames)
    heard: float = 0.0
    performer: int | None = None
    bones: set[str] = field(default_factory=set)
    only: bytes = b""  # its datagram, as long as it has sent just one


class Vmc(Device):
    source, label = "vmc", "VMC"
    description = "Body, fingers and face from a webcam, VR or phone tracker that sends the VMC protocol"
    kind = VMC
    default_address = f"127.0.0.1:{PORT}"
    is_serial = False

    def __init__(self, address: str, options: Options) -> None:
        import socket  # not while the add-on registers

        super().__init__(address, options)
        host, port = _split(address)
        host = self.check_host(host)
        self._socket = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_DGRAM)
        for size in BUFFERS:
            with suppress(OSError):
                self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, size)
                break
        if self._socket.getsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF) < ENOUGH_BUFFER:
            self.notes.append("This system keeps little UDP data, so packets may be lost while Blender is busy. "
                              "On Linux, raise net.core.rmem_max to 4194304")
        try:
            self._socket.bind((host, port))
        except OSError as error:
            self._socket.close()
            raise Refusal(_why_not(address, error)) from error
        self._socket.setblocking(False)
        self.bound = self._socket.getsockname()[:2]
        self._senders: dict[tuple, _Sender] = {}
        self._received = self._lost_with_senders = 0
        self._heard_vmc = False

    def poll(self, now: float) -> list[Packet]:
        packets, budget = [], MOST_BYTES
        while budget > 0:
            try:
                data, origin = self._socket.recvfrom(65536)
            except OSError:  # nothing more, or on Windows the echo of an earlier error
                break
            budget -= max(len(data), 100)
            self._received += 1
            packets += self._hear(data, origin, now) if origin in self._senders else self._meet(data, origin, now)
        for origin, sender in self._senders.items():
            if now - sender.heard > PAUSE:
                frames = [frame._replace(held=now - sender.heard) for frame in sender.frames.flush()]
                packets += self._stamped(frames, origin, now)
        return packets

    def close(self) -> None:
        self._socket.close()

    @property
    def lost(self) -> int:
        return self._lost_with_senders + sum(sender.frames.lost for sender in self._senders.values())

    def why_silent(self) -> str:
        host, port = self.bound
        if self._heard_vmc:
            return f"No tracker is sending a performer to {self.address} for this character. Check that it runs"
        if self._received:
            return f"What arrives on {self.address} holds no VMC bones. Set the tracker to send the VMC protocol"
        remedy = "Check the firewall" if self.is_remote else f"For one on another device, listen on 0.0.0.0:{port}"
        where = f"this computer, port {port}" if self.is_remote else f"{host}, port {port}"
        return f"Nothing arrives on {self.address}. Have the tracker send VMC to {where}. {remedy}"

    def _hear(self, data: bytes, origin: tuple, now: float) -> list[Packet]:
        sender = self._senders[origin]
        sender.heard, sender.only = now, b""
        frames = sender.frames.feed(data)
        return self._stamped(frames, origin, now) if frames else frames

    def _meet(self, data: bytes, origin: tuple, now: float) -> list[Packet]:
        """A datagram from a new socket."""
        roamer = origin[0], 0
        if roamer in self._senders and now - self._senders[roamer].heard < GONE:
            return self._hear(data, roamer, now)
        sender = self._admit(origin)
        packets = self._hear(data, origin, now)
        sender.only = b"" if sender.frames.junk else data
        once = [each for each, other in self._senders.items() if other.only and each[0] == origin[0]]
        if len(once) < ROAMING:
            return packets
        pieces = [self._senders.pop(each) for each in once]
        if roamer not in self._senders:
            self._admit(roamer)
        return [packet._replace(held=now - piece.heard)
                for piece in pieces for packet in self._hear(piece.only, roamer, piece.heard)]

    def _admit(self, origin: tuple) -> _Sender:
        if len(self._senders) >= MOST_SENDERS:
            idlest = min(self._senders, key=lambda each: (self._senders[each].performer is not None,
                                                          self._senders[each].heard))
            self._lost_with_senders += self._senders.pop(idlest).frames.lost
        self._senders[origin] = _Sender()
        return self._senders[origin]

    def _stamped(self, frames: list[Packet], origin: tuple, now: float) -> list[Packet]:
        sender = self._senders[origin]
        for frame in frames:
            bones = {name for group, name in frame.values if group == "turns" and name != ROOT}
            if sender.performer is None or not bones <= sender.bones:
                sender.bones |= bones
                sender.performer, self._heard_vmc = self._performer_for(sender, now), True
        stream = f"{origin[0]}:{origin[1]}"
        return [frame._replace(stream=stream, performer=sender.performer or 0) for frame in frames]

    def _performer_for(self, new: _Sender, now: float) -> int:
        """The first whose bones nobody else is sending: so a restarted tracker goes on, and a face joins its body."""
        rivals = [sender for sender in self._senders.values() if sender is not new and sender.bones & new.bones]
        taken = {sender.performer for sender in rivals if now - sender.heard < GONE}
        if new.performer is not None and new.performer not in taken:
            return new.performer
        performer = min(set(range(len(taken) + 1)) - taken)
        for sender in rivals:
            if sender.performer == performer:  # should it come back, it is somebody else
                sender.performer = None
        return performer


def _split(address: str) -> tuple[str, int]:
    host, _, port = address.removeprefix("udp://").rpartition(":")
    if not host and not port.isdigit() and ":" not in address:
        host, port = port, str(PORT)
    if not (port.isascii() and port.isdigit() and len(port) < 6 and int(port) < 65536):
        raise Refusal(f'"{address}" is not an address with a port up to 65535. Write it like 127.0.0.1:{PORT}')
    return host.strip("[]"), int(port)


def _why_not(address: str, error: OSError) -> str:
    if error.errno == errno.EADDRINUSE:
        return f"{address} is busy: another program listens there. Close that, or choose another port"
    if error.errno == errno.EACCES:
        return f"{address} is forbidden: you have no permission to listen there. Choose a port above 1024"
    return (f"{address} can't be listened on: {error.strerror}. Give an address of this computer, not the tracker's, "
            "or 0.0.0.0 for all of them")
