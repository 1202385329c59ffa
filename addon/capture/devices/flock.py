"""Ascension's Flock of Birds: reset, auto-configure, and then stream or poll."""

import errno
from collections.abc import Iterator

from ...progress import Work
from ..wires import flock as wire
from .serial_device import SerialDevice

MOST_BIRDS = 16
RESET, BOOT, QUIET, ANSWER = 1.0, 2.0, 0.6, 0.25  # seconds
SUPER_EXPANDED = 126  # addresses


class Flock(SerialDevice):
    source, label = "flock", "Flock of Birds"
    description = "Up to 16 magnetic sensors from Ascension, through the master bird's serial port"
    settings = ("baud", "birds", "record", "inches", "hemisphere", "polled", "rate")
    goodbye = wire.POINT + wire.SLEEP

    def converse(self) -> Iterator[float]:
        self.starting, options = True, self.options
        was_reset = yield from self._reset()
        self.send(wire.POINT)  # ends a stream that was left running
        yield ANSWER
        status = yield from self._examine(wire.FLOCK_STATUS)
        status = status if len(status) in (14, 30, SUPER_EXPANDED) else b""
        units = {address: flags for address, flags in enumerate(status, start=1) if flags & wire.ACCESSIBLE}
        birds = self._birds(units)
        if birds:
            if was_reset:
                self.send(wire.RESET_OTHERS)
            yield QUIET
            self.send(wire.CHANGE + wire.AUTO_CONFIGURE + bytes([max([*birds, *units])]))
            yield QUIET
        else:
            self.send(wire.RUN)

        inches = yield from self._full_scale(units)
        record = wire.RECORDS[options.record]
        commands = [record.command, wire.HEMISPHERE + wire.HEMISPHERES[options.hemisphere], wire.NO_BUTTON]
        if options.inches and inches != wire.EXTENDED_INCHES:
            commands.append(wire.CHANGE + wire.SCALING + bytes([inches == 72, 0]))
        if birds:
            self.send(wire.CHANGE + wire.GROUP_MODE + b"\x01")
        for prefix in [_to_bird(bird, len(status)) for bird in birds] or [b""]:
            self.send(b"".join(prefix + command for command in commands))
            yield 0.0
        yield ANSWER
        # A flock that answers nothing may have been left in group mode.
        grouped = [] if birds else [wire.FlockRecords(record, inches, tuple(range(1, MOST_BIRDS + 1)), at_most=True)]
        self.expect(wire.FlockRecords(record, inches, birds), *grouped)
        if options.polled:
            yield from self._ask_for_points(max(len(birds), 1) * (2 * record.words + bool(birds)))
        self.send(wire.STREAM)

    def _reset(self) -> Work[bool]:
        """False on a line without RTS, such as a pseudo-terminal."""
        try:
            self.port.rts = True
        except OSError as error:
            if error.errno not in (errno.ENOTTY, errno.EINVAL):
                raise
            return False
        yield RESET
        self.port.rts = False
        yield BOOT
        return True

    def _examine(self, parameter: bytes) -> Work[bytes]:
        yield 0.0  # one more read, of what was on its way
        self.reply = b""
        self.send(wire.EXAMINE + parameter)
        yield ANSWER
        yield 0.0
        return self.reply

    def _full_scale(self, units: dict[int, int]) -> Work[int]:
        """In inches."""
        if any(flags & wire.EXTENDED_RANGE for flags in units.values()):
            return wire.EXTENDED_INCHES
        if self.options.inches:
            return self.options.inches
        scaling = yield from self._examine(wire.SCALING)
        return 72 if len(scaling) == 2 and any(scaling) else 36

    def _birds(self, units: dict[int, int]) -> tuple[int, ...]:
        """The addresses of those with sensors. None for a lone bird that is not on a bus."""
        wanted = self.options.birds
        found = [at for at, flags in units.items() if flags & wire.HAS_SENSOR or not flags & wire.EXTENDED_RANGE]
        if not found:
            return tuple(range(1, wanted + 1)) if wanted > 1 else ()
        if wanted and wanted != len(found):
            self.notes.append(f"{self.address} has {len(found)} birds, not {wanted}. Check their power and addresses")
        if len(found) > MOST_BIRDS:
            self.notes.append(f"{self.address} has {len(found)} birds. Only the first {MOST_BIRDS} are used")
        return tuple(found[:MOST_BIRDS])

    def _ask_for_points(self, size: int) -> Iterator[float]:
        """The whole answer is awaited before the next question, but not for ever."""
        while True:
            whole = self.received + size
            self.send(wire.POINT)
            for _ in range(100):
                yield 0.002
                if self.received >= whole:
                    break


def _to_bird(address: int, addresses: int) -> bytes:
    """Sends the next command on to that bird."""
    if addresses == SUPER_EXPANDED:
        return bytes([0xA0, address])
    return bytes([0xF0 + address if address < 16 else 0xE0 + address - 16])
