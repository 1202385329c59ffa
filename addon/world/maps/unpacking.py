"""The bytes of a map's file, plain or compressed."""

import bz2
import gzip
import lzma
import zipfile
import zlib
from pathlib import Path
from typing import IO, Any

from ...errors import Refusal
from ...files import opened
from ...progress import Work

MOST_BYTES = 64 << 20  # unpacked
CHUNK = 1 << 20
SURELY_OVER = 1.5  # times the limit, for a size that is foreseen from how well the start was packed
AGAIN = "Export it again from openstreetmap.org"
_OPENERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZ": bz2.open, b"\xfd7": lzma.open}


def unpacked(path: Path) -> Work[bytes]:
    """Yields no progress, only the chance to cancel. Unpacking up to the limit would take bzip2 four seconds."""
    with opened(path, "Choose an OpenStreetMap file") as file:
        size, chunks = path.stat().st_size, []
        if b"OSMHeader" in file.read(32):
            raise Refusal(f'"{path.name}" is a PBF file. Save a district of it as .osm, with JOSM or Osmium')
        _check_size(path, size)
        try:
            with _content(path, file) as content:
                while chunk := content.read(CHUNK):
                    chunks.append(chunk)
                    so_far = (len(chunks) - 1) * CHUNK + len(chunk)
                    _check_size(path, so_far)
                    if len(chunks) > 3 and not isinstance(content, zipfile.ZipExtFile):
                        _check_size(path, so_far * size / file.tell() / SURELY_OVER)
                    yield 0
        except (OSError, EOFError, ValueError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
            raise Refusal(f'"{path.name}" can\'t be read: {error}. {AGAIN}') from error
    return b"".join(chunks)


def _content(path: Path, file: IO[bytes]) -> IO[bytes]:
    file.seek(0)
    start = file.read(4)
    file.seek(0)
    if start != b"PK\3\4":
        return _OPENERS[start[:2]](file) if start[:2] in _OPENERS else file
    archive = zipfile.ZipFile(file)
    maps = [each for each in archive.infolist()
            if each.filename.lower().endswith((".osm", ".xml", ".json")) and not each.filename.startswith("__MACOSX")]
    if len(maps) != 1:
        raise Refusal(f'"{path.name}" holds {len(maps)} maps. Unpack it, and choose one .osm file')
    _check_size(path, maps[0].file_size)
    return archive.open(maps[0])


def _check_size(path: Path, size: float) -> None:
    if size > MOST_BYTES:
        raise Refusal(f'"{path.name}" holds over {MOST_BYTES >> 20} MB. Export a smaller district')
