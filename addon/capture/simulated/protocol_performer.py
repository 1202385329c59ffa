"""The pyserial URL `performer://FORMAT?layout=eleven&sensor=3`. pyserial finds this module and class by their names."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from serial import SerialBase, SerialException

from ..converter.layouts import layouts
from . import encoders, gear
from .flock import Birds

GEAR: dict[str, Callable[[Mapping[str, str]], gear.Gear]] = {
    "text": gear.TextSensors, "teapot": gear.Teapot, "rvc": partial(gear.OneSensor, packet=encoders.rvc_packet),
    "witmotion": partial(gear.OneSensor, packet=encoders.witmotion_frames), "flock": Birds, "cyberglove": gear.Glove}


class Serial(SerialBase):
    """Samples are made as they are read, so it needs no thread."""

    def open(self) -> None:
        url = urlsplit(str(self.portstr))
        query = dict(parse_qsl(url.query))
        try:
            sensors = layouts()[query.get("layout", "eleven")].joints
            worn = {query["sensor"]: sensors[query["sensor"]]} if "sensor" in query else sensors
            self.gear = GEAR[url.netloc](worn)
        except KeyError as error:
            raise SerialException(f"the simulated performer knows no {error}") from error
        self._unread, self.is_open = b"", True

    def close(self) -> None:
        self.is_open = False

    def read(self, size: int = 1) -> bytes:
        data = self._unread + b"".join(self.gear.due())
        self._unread = data[size:]
        return data[:size]

    def write(self, data: Any) -> int:
        if not self.rts or not isinstance(self.gear, Birds):
            self._unread += b"".join(self.gear.due()) + self.gear.hear(data)
        return len(data)

    def _update_rts_state(self) -> None:
        if self.rts:
            self.gear.reset()

    def _reconfigure_port(self) -> None:
        """It speaks at any baud rate."""
