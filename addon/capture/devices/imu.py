"""Inertial sensors on a serial port."""

from collections.abc import Iterator
from typing import ClassVar

from ..wires.imu import Rvc, Teapot, WitMotion
from ..wires.packet import Decoder
from ..wires.text import TextLines
from .serial_device import SerialDevice


class AnyImu(SerialDevice):
    source, label = "imu", "IMU, Any Format"
    description = "Inertial sensors on one serial port or several. Their format is detected"
    bauds: ClassVar[tuple[int, ...]] = (115200, 9600, 57600, 38400, 230400, 460800, 921600, 19200, 4800)
    formats: ClassVar[tuple[type[Decoder], ...]] = (TextLines, Teapot, Rvc, WitMotion)

    def converse(self) -> Iterator[float]:
        self.expect(*(decoder() for decoder in self.formats))
        yield 0.1
        while not self.decoder and (Teapot in self.formats or TextLines in self.formats):
            self.send(b"r")  # the MPU6050's sketch waits for any character
            yield 0.5


class TextImu(AnyImu):
    source, label = "text", "IMU, Text Quaternions"
    description = "A line of text for each quaternion, perhaps after a sensor's id, as most example sketches print"
    formats = (TextLines,)


class TeapotImu(AnyImu):
    source, label = "teapot", "MPU6050 Teapot"
    description = "The binary teapot packet of the MPU6050's DMP sketch"
    formats = (Teapot,)
    is_one_sensor = True


class RvcImu(AnyImu):
    source, label = "rvc", "BNO08x RVC"
    description = "A BNO085 or BNO086 in UART-RVC mode"
    formats = (Rvc,)
    is_one_sensor = True


class WitMotionImu(AnyImu):
    source, label = "witmotion", "WitMotion"
    description = "A WitMotion sensor, such as the WT901, that is set to send angles or quaternions"
    formats = (WitMotion,)
    is_one_sensor = True
