"""The CyberGlove on a serial port."""

from collections.abc import Iterator

from ..wires import glove
from .serial_device import SerialDevice


class CyberGlove(SerialDevice):
    source, label = "cyberglove", "CyberGlove"
    description = "The fingers of one hand, from a CyberGlove with 18 or 22 sensors. Start with the hand flat"
    kind = None
    settings = ("baud", "side", "gain")
    goodbye = glove.STOP

    def converse(self) -> Iterator[float]:
        self.expect(glove.GloveRecords(self.options.side, self.options.gain))
        while not self.decoder:
            self.send(glove.STOP + glove.STREAM)
            yield 1.0

    def calibrate(self) -> None:
        if isinstance(self.decoder, glove.GloveRecords):
            self.decoder.flatten()
