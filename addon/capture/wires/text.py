"""Quaternions as lines of text, as the vendors' example sketches print them, with or without a sensor's id."""

import re

from .packet import TURN, Decoder, Packet, unit

LONGEST_LINE = 256

_NUMBER = rb"([-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?|[-+]?(?:nan|inf|ovf))"
_GAP = rb"[ \t,;:=]+"
_ID = rb"(?:(?:id|sensor|imu)[ \t:=#]+)?(\d{1,3}|[a-z][\w.]{0,23})"
_PLAIN = re.compile(
    rb"(?:(?:quat(?:ernion)?|q)%b)?(?:%b%b)?(?:(?:quat(?:ernion)?|q)%b)?%b[ \t,;]*"
    % (_GAP, _ID, _GAP, _GAP, _GAP.join([_NUMBER] * 4)), re.IGNORECASE)
_LABELLED = re.compile(
    rb"(?:%b%b)?%b(?:[ \t,;].*)?" % (_ID, _GAP, _GAP.join(rb"q?%c%b%b" % (axis, _GAP, _NUMBER) for axis in b"wxyz")),
    re.IGNORECASE)
_SPARKFUN = re.compile(rb", ?".join([_NUMBER] * 5) + b",?", re.IGNORECASE)  # x, y, z, w and the accuracy
_BEGUN = re.compile(rb"\d\.\d")  # a line that noise broke into had been a sample
_UNPRINTABLE = re.compile(rb"[^\t -~]")


class TextLines(Decoder):
    label = "text quaternions"

    def feed(self, data: bytes) -> list[Packet]:
        *lines, rest = (self._rest + data).replace(b"\r", b"\n").split(b"\n")
        self._rest = rest[-LONGEST_LINE:]
        self.junk += len(rest) - len(self._rest)
        return [packet for line in lines if line and (packet := self._decode(line))]

    def _decode(self, line: bytes) -> Packet | None:
        *noise, line = _UNPRINTABLE.split(line[-LONGEST_LINE:])
        self.junk += sum(map(len, noise)) + len(noise)
        line = line.strip()
        if found := _PLAIN.fullmatch(line) or _LABELLED.fullmatch(line):
            sensor, w, x, y, z = found.groups(b"")
        elif found := _SPARKFUN.fullmatch(line):
            sensor, (x, y, z, w, _) = b"", found.groups()
        else:
            self.lost += bool(noise and _BEGUN.search(noise[0]))
            return None
        if sensor.lower().startswith(b"calib"):  # the BNO055 sketch's four grades
            return None
        turn = None if b"ovf" in line.lower() else unit(float(w), float(x), float(y), float(z))
        if turn is None:
            self.lost += 1
            return None
        return Packet({TURN: turn}, str(int(sensor)) if sensor.isdigit() else sensor.decode())
