"""One bake: the command that does it, and whether it is done."""

import sys
from collections.abc import Generator, Iterable
from dataclasses import dataclass
from pathlib import Path

from ..addon.errors import Refusal
from ..addon.files import opened
from .receipts import Report, digest, is_whole, read_report, release

LOG_LETTERS = 4000  # that a failed bake's report keeps


@dataclass(frozen=True)
class Job:
    source: Path
    out: Path
    seed: int | None  # None: the scene's own

    @property
    def report_path(self) -> Path:
        return self.out.with_suffix(".json")

    @property
    def command(self) -> list[str]:
        seed = [] if self.seed is None else ["--seed", str(self.seed)]
        return [sys.executable, "-m", __name__.partition(".")[0], "bake", str(self.source), "--out", str(self.out),
                "--report", str(self.report_path), "--verbose", *seed]

    def check_source(self) -> None:
        with opened(self.source, "Give the path of a .blend file"):
            pass

    def check_out_is_own(self) -> None:
        """Two commands may be given files of one name, and one folder."""
        other = Path(str((read_report(self.report_path) or {}).get("source", self.source)))
        if self.out.exists() and other.exists() and not other.samefile(self.source):
            raise Refusal(f"{self.out} was baked from {other}. Give --out another folder, or replace it with --force")

    def inputs(self) -> Report:
        """All that the keys follow from, but for linked files."""
        return {"sha256": digest(self.source), "seed": self.seed, "personae": release()}

    def report(self, status: str, **details: object) -> Report:
        return {"source": str(self.source), "out": str(self.out), "status": status, **details}

    def finished(self) -> Report | None:
        """Its report, if the result is there and was baked from the source and its linked files as they are now."""
        report = read_report(self.report_path) or {}
        try:
            linked = report.get("linked", {})
            is_current = report["inputs"] == self.inputs() and linked == self.linked(linked) and is_whole(self.out)
        except (OSError, ValueError, KeyError, TypeError):
            return None
        return report | self.report("baked") if is_current else None

    def linked(self, names: Iterable[str]) -> dict[str, str]:
        """The digests of files, whose names may be relative to the source's folder."""
        return {name: digest(self.source.parent / name) for name in names}

    def outcome(self, code: int, messages: str) -> Report:
        """Once its command has ended."""
        if code == 0:
            return self.finished() or self.report(
                "refused", error=f"{self.source} or a file that it links changed during the bake. Run this again")
        _, is_refused, cause = messages.rpartition("personae: error: ")
        if code == 1 and is_refused:
            return self.report("refused", error=cause.strip())
        _, is_fault, cause = messages.rpartition("personae: a fault")
        ending = "was killed, perhaps for lack of memory. Try fewer --jobs" if code == -9 else f"ended with code {code}"
        return self.report("failed", error=f"A fault{cause.rstrip()}" if is_fault else f"Blender {ending}",
                           log=messages[-LOG_LETTERS:])


Endings = Generator[tuple[Job, Report], None, None]  # each job as it ends
