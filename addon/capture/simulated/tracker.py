"""The simulated performer's VMC, sent over loopback to a port that the system picks."""

import socket
from contextlib import suppress

from ..devices.device import Options
from ..devices.vmc import Vmc
from ..wires.packet import Packet
from .gear import Tracker


class SimulatedVmc(Vmc):
    def __init__(self, address: str, options: Options) -> None:
        self.gear = Tracker({})
        super().__init__("127.0.0.1:0", options)
        self.address = address
        self._sender = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._sender.bind(("127.0.0.1", 0))
        self._sender.setblocking(False)

    def poll(self, now: float) -> list[Packet]:
        for datagram in self.gear.due():
            with suppress(OSError):  # it is lost, as on a real network
                self._sender.sendto(datagram, self.bound)
        return super().poll(now)

    def close(self) -> None:
        self._sender.close()
        super().close()
