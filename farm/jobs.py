"""What there is to bake, and the report that a finished bake leaves beside its result."""

import hashlib
import json
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any

from ..addon.errors import Refusal

REPORT_VERSION = 1
MOST_JOBS = 100_000
MOST_SEED = 2**31 - 1

Report = dict[str, Any]


@dataclass(frozen=True)
class Job:
    source: Path
    out: Path
    seed: int | None  # None: the scene's own

    @property
    def receipt(self) -> Path:
        return self.out.with_suffix(".json")

    @property
    def command(self) -> list[str]:
        seed = [] if self.seed is None else ["--seed", str(self.seed)]
        return [sys.executable, "-m", __name__.partition(".")[0], "bake", str(self.source), "--out", str(self.out),
                "--report", str(self.receipt), *seed]

    def inputs(self) -> Report:
        """All that the keys follow from, but for linked files."""
        with self.source.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        return {"sha256": digest, "seed": self.seed, "personae": _release()}

    def report(self, status: str, **details: object) -> Report:
        return {"source": str(self.source), "out": str(self.out), "status": status, **details}

    def finished(self) -> Report | None:
        """Its report, if the result is there and was baked from the source as it is now."""
        report = read_receipt(self.receipt)
        try:
            return report if report and self.out.is_file() and report.get("inputs") == self.inputs() else None
        except OSError:
            return None

    def outcome(self, code: int, messages: str) -> Report:
        """Once its command has ended."""
        if code == 0 and (report := self.finished()):
            return report
        errors = [line for line in messages.splitlines() if line.startswith("personae: ") and "warning: " not in line]
        cause = errors[-1].removeprefix("personae: ").removeprefix("error: ") if errors else ""
        return self.report("refused" if code == 1 and cause else "failed",
                           error=cause or f"Blender ended with code {code}")


def plan(sources: Sequence[Path], out: Path, seed: int | None, takes: int | None) -> list[Job]:
    """`out` is a folder, or for one source a .blend file's name. Takes count their seeds up from `seed`."""
    is_named = out.suffix.lower() == ".blend"
    if is_named and len(sources) > 1:
        raise Refusal(f"{len(sources)} files can't all be saved as {out}. Give --out a folder")
    if len(sources) * (takes or 1) > MOST_JOBS:
        raise Refusal(f"That is {len(sources) * (takes or 1):,} bakes, and one command takes {MOST_JOBS:,}. Split it")
    if (seed or 0) + (takes or 1) - 1 > MOST_SEED:
        raise Refusal(f"Seeds end at {MOST_SEED}. Give a lower --seed")
    folder = (out.parent if is_named else out).absolute()
    seeds = [seed] if takes is None else range(seed or 0, (seed or 0) + takes)
    jobs = [Job(source.absolute(), folder / _name(out if is_named else source, None if takes is None else each), each)
            for source in sources for each in seeds]
    taken = Counter([*{source.resolve() for source in sources}, *(job.out.resolve() for job in jobs)])
    if clash := next((path for path, count in taken.items() if count > 1), None):
        raise Refusal(f"{clash} would be written twice, or over a source. Rename a file, or give --out another folder")
    return jobs


def read_receipt(path: Path) -> Report | None:
    """Nothing for one that is missing, damaged or newer."""
    try:
        match json.loads(path.read_bytes()):
            case {"version": int(version), "bakes": [dict(report)]} if version <= REPORT_VERSION:
                return report
    except (OSError, ValueError, RecursionError):
        pass
    return None


def as_json(reports: Sequence[Report]) -> str:
    return json.dumps({"version": REPORT_VERSION, "bakes": reports}, indent=2) + "\n"


def _name(path: Path, seed: int | None) -> str:
    return f"{path.stem}.blend" if seed is None else f"{path.stem}_seed{seed}.blend"


def _release() -> str:
    try:
        return metadata.version("personae")
    except metadata.PackageNotFoundError:  # run from a checkout
        return ""
