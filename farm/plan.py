"""What there is to bake, and under which names."""

import glob
import os
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from ..addon.errors import Refusal
from .jobs import Job

MOST_JOBS = 100_000
MOST_SEED = 2**31 - 1


def expanded(sources: Sequence[Path]) -> list[Path]:
    """Windows and render managers pass `*.blend` on as it was typed."""
    return [Path(found) for source in map(str, sources)
            for found in ([source] if os.path.lexists(source) else sorted(glob.glob(source)) or [source])]


def plan(sources: Sequence[Path], out: Path, seed: int | None, takes: int | None) -> list[Job]:
    """`out` is a folder, or for one source a .blend file's name. Takes count their seeds up from `seed`."""
    is_named = out.suffix.lower() == ".blend"
    if is_named and len(sources) > 1:
        raise Refusal(f"{len(sources)} files can't all be saved as {out}. Give --out a folder")
    if len(sources) * (takes or 1) > MOST_JOBS:
        raise Refusal(f"That is {len(sources) * (takes or 1):,} bakes, and one command takes {MOST_JOBS:,}. Split it")
    if (seed or 0) + (takes or 1) - 1 > MOST_SEED:
        raise Refusal(f"Seeds end at {MOST_SEED}. Give a lower --seed")
    sources = [source.absolute() for source in sources]
    names = [out] if is_named else [out / name for name in _names(sources)]
    seeds = [seed] if takes is None else range(seed or 0, (seed or 0) + takes)
    jobs = [Job(source, name.absolute().with_name(f"{name.stem}{f'_seed{each}' * bool(takes)}.blend"), each)
            for source, name in zip(sources, names, strict=True) for each in seeds]
    taken = Counter([*set(map(os.path.realpath, sources)), *(os.path.realpath(job.out) for job in jobs)])
    if clash := next((path for path, count in taken.items() if count > 1), None):
        raise Refusal(f"{clash} would be written twice, or over a source. Rename a file, or give --out another folder")
    return jobs


def _names(sources: Sequence[Path]) -> list[Path]:
    """Where two have one name, as some file systems see it, all keep the folders that tell them apart."""
    if len({source.stem.casefold() for source in sources}) == len(sources):
        return [Path(source.name or "_") for source in sources]
    folders = [Path(os.path.normpath(source.parent)).parts[1:] for source in sources]
    common = sum(1 for _ in takewhile(lambda level: len(set(level)) == 1, zip(*folders, strict=False)))
    return [Path(*folder[common:], source.name or "_") for folder, source in zip(folders, sources, strict=True)]
