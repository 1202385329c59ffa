"""The report that a finished bake leaves beside its result, and what it says the keys follow from."""

import hashlib
import json
import os
import tomllib
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib import metadata
from pathlib import Path
from typing import Any

REPORT_VERSION = 1
_ENDINGS = b"ENDB", b"\xb1\xea\x92\x8f"  # of a .blend: its last block, or if it is compressed zstd's seek table

Report = dict[str, Any]


def as_json(reports: Sequence[Report]) -> str:
    return json.dumps({"version": REPORT_VERSION, "bakes": reports}, indent=2) + "\n"


def read_report(path: Path) -> Report | None:
    """Nothing for one that is missing, damaged or newer."""
    try:
        match json.loads(path.read_bytes()):
            case {"version": int(version), "bakes": [dict(report)]} if version <= REPORT_VERSION:
                return report
    except (OSError, ValueError, RecursionError):
        pass
    return None


def digest(path: Path) -> str:
    """Read once for all of a file's takes."""
    status = path.stat()
    return _digest(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@lru_cache(1024)
def _digest(path: Path, *_unless_changed: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_whole(blend: Path) -> bool:
    """Not by a digest: a result that someone has opened, fixed and saved must not be baked over."""
    with blend.open("rb") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - 32, 0))
        tail = file.read()
    return any(ending in tail for ending in _ENDINGS)


@cache
def release() -> str:
    try:
        return metadata.version("personae")
    except metadata.PackageNotFoundError:  # run from a checkout
        return tomllib.loads((Path(__file__).parents[1] / "blender_manifest.toml").read_text("utf-8"))["version"]
