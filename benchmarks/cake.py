"""Runs the cake example's two experiments over 20 seeds, as they are and with only Leo's settings swapped.

The target: each tells the paper's story for at least 18 seeds. Exits with 1 if not.
"""

import sys
from pathlib import Path

import bpy

import personae

SEEDS, NEEDED = 20, 18


def main() -> int:
    sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
    from support.cake import HELP, REFUSAL, experiments, outcome, with_leo_of

    personae.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    first, second = experiments()
    misses = 0
    for label, stage, expected in (
        ("Experiment 1: Leo refuses until Jane is angry", first, REFUSAL),
        ("Experiment 2: Leo helps at once", second, HELP),
        ("Experiment 1 with the Leo of 2: he helps at once", with_leo_of(first, second), HELP),
        ("Experiment 2 with the Leo of 1: he refuses until Jane is angry", with_leo_of(second, first), REFUSAL),
    ):
        others = {seed: found for seed in range(SEEDS) if (found := outcome(stage, seed)) != expected}
        misses += SEEDS - len(others) < NEEDED
        print(f"{label}: {SEEDS - len(others)} of {SEEDS} seeds", *others.items(), sep="\n  ")
    return int(misses > 0)


if __name__ == "__main__":
    sys.exit(main())
