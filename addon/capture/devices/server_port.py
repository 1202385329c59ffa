"""A serial server's port, `socket://HOST:PORT`. pyserial's own waits 5 s for an answer, and sleeps on closing."""

import os
import select
import socket
import time
from contextlib import suppress

from ...errors import Refusal

GLANCE = 0.01  # seconds in which a server on this computer answers
PATIENCE = 3.5  # seconds


class ServerPort:
    """As much of a pyserial port as a device uses. `read` refuses once it is clear that there is no server."""

    def __init__(self, address: str, host: str, port: int) -> None:
        self.rts, self.baudrate = False, 0  # the server's business
        self._address, self._unsent = address, b""
        self._deadline: float | None = time.monotonic() + PATIENCE
        self._socket = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
        self._socket.setblocking(False)
        try:
            self._socket.connect((host, port))
        except BlockingIOError:
            self._is_connected(GLANCE)
        except OSError as error:
            raise self._refusal(error.strerror) from error

    @property
    def is_open(self) -> bool:
        return self._socket.fileno() >= 0

    def read(self, size: int) -> bytes:
        if not self._is_connected():
            return b""
        self.write(b"")
        try:
            data = self._socket.recv(size)
        except BlockingIOError:
            return b""
        if not data:
            raise ConnectionResetError
        return data

    def write(self, data: bytes) -> None:
        self._unsent += data
        if self._unsent and self._deadline is None:
            data, self._unsent = self._unsent, b""
            with suppress(OSError):  # what it has sent can still be read, and `read` tells if it has gone
                self._socket.send(data)

    def close(self) -> None:
        self._socket.close()

    def _is_connected(self, wait: float = 0.0) -> bool:
        if self._deadline is None:
            return True
        if not any(select.select([], [self._socket], [self._socket], wait)):
            if time.monotonic() > self._deadline:
                raise self._refusal("it does not answer")
            return False
        if error := self._socket.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR):
            raise self._refusal(os.strerror(error))
        self._deadline = None
        return True

    def _refusal(self, cause: str | None) -> Refusal:
        self.close()
        return Refusal(f"{self._address} can't be opened: {cause}. Check the address, and that the server is on")
