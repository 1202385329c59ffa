"""A log on disk, written as it grows, so that a recording outlives Blender.

After MAGIC come entries: two sizes and a checksum, a JSON label, and numbers. The first label is the `Header`. Each
later one names the column that its numbers continue. Reading stops at the first entry that is not whole.
"""

import json
import os
import struct
import tempfile
import zlib
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, BinaryIO

from ..errors import Refusal
from .log import TIMING, Log, Stream
from .raw import SENSORS, VMC, WIDTHS
from .wires.packet import Key

MAGIC, VERSION, SUFFIX = b"Personae journal\n", 1, ".journal"
LARGEST_ENTRY = 1 << 26

_SIZES = struct.Struct("<III")


@dataclass(frozen=True)
class Header:
    character: str
    kind: str
    calibration: str = ""
    first_frame: int = 1


class Journal:
    """Raises OSError where the disk refuses."""

    def __init__(self, folder: Path, header: Header, log: Log) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        handle, name = tempfile.mkstemp(SUFFIX, "take-", folder)
        self.path, self._file, self._log = Path(name), os.fdopen(handle, "wb", buffering=0), log
        self._unwritten = MAGIC + _entry(json.dumps({"version": VERSION, **asdict(header)}).encode(), b"")
        self._labels: dict[tuple[Stream, Key], bytes] = {}
        self._written: dict[tuple[Stream, Key], int] = {}

    def write(self) -> None:
        """Hands what is new to the system, which keeps it if Blender is killed. Waiting for the disk would stall."""
        entries = []
        for stream, columns in self._log.streams.items():
            for key, column in columns.items():
                place = stream, key
                if new := column[self._written.get(place, 0):]:
                    if place not in self._labels:
                        self._labels[place] = json.dumps([*stream, *key]).encode()
                    entries.append(_entry(self._labels[place], new.tobytes()))
                    self._written[place] = len(column)
        if entries:
            data = self._unwritten + b"".join(entries)
            self._unwritten = data[self._file.write(data):]

    def close(self) -> None:
        """One that holds no sample is not kept."""
        self._file.close()
        if not self._written:
            self.path.unlink(missing_ok=True)


def read_journal(path: Path) -> tuple[Header, Log]:
    log = Log()
    try:
        with path.open("rb") as file:
            entries = _entries(file)
            header = _header(path, next(entries, (None, b""))[0])
            for label, numbers in entries:
                match label:
                    case [int(port), str(stream), str(group), str(name)] if group in WIDTHS or (group, name) == TIMING:
                        column = log.column((port, stream), (group, name))
                        column.frombytes(numbers[:len(numbers) // column.itemsize * column.itemsize])
    except OSError as error:
        raise Refusal(f"{path} can't be read: {error.strerror}. Check that it is there, and yours to read") from error
    return header, log


def _entry(label: bytes, numbers: bytes) -> bytes:
    return _SIZES.pack(len(label), len(numbers), zlib.crc32(label + numbers)) + label + numbers


def _entries(file: BinaryIO) -> Iterator[tuple[Any, bytes]]:
    if file.read(len(MAGIC)) != MAGIC:
        return
    while len(sizes := file.read(_SIZES.size)) == _SIZES.size:
        label, numbers, checksum = _SIZES.unpack(sizes)
        if label + numbers > LARGEST_ENTRY or zlib.crc32(body := file.read(label + numbers)) != checksum:
            return
        try:
            yield json.loads(body[:label]), body[label:]
        except (ValueError, RecursionError):
            return


def _header(path: Path, label: Any) -> Header:
    match label:
        case {"version": int(version)} if version > VERSION:
            raise Refusal(f"{path.name} was recorded by a newer Personae. Update the add-on")
        case {"character": str(name), "kind": str(kind), "calibration": str(text), "first_frame": int(frame)}:
            if kind in (SENSORS, VMC):
                return Header(name, kind, text, frame)
    raise Refusal(f"{path.name} is not the journal of a recording, or its start is damaged. Discard it")
