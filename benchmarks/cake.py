"""Runs the cake example's two experiments over 20 seeds, as they are and with only Leo's settings swapped.

The target: each tells the paper's story for at least 18 seeds. Exits with 1 if not.
The first seed of each is acted until Steve has the cake, and the others until Leo agrees. `--whole` acts all through.
"""

import sys
from dataclasses import dataclass, replace

import bpy
import numpy as np

import personae
from personae.addon.blender.read.stage import read_stage
from personae.addon.progress import finish
from personae.addon.stage.director import Director
from personae.addon.stage.stage import Stage

SEEDS, NEEDED = 20, 18
AFTERWARDS = 10  # ticks


@dataclass(frozen=True)
class Outcome:
    answers: tuple[str, ...]  # Leo's, as "Refuses Steve" and the like
    jane_was_angry: bool
    holder: str  # of the cake at the end
    warnings: tuple[str, ...]


REFUSAL = Outcome(("Refuses Steve", "Agrees to Jane"), True, "Steve", ())
HELP = Outcome(("Agrees to Steve",), False, "Steve", ())


def experiments() -> list[Stage]:
    bpy.ops.personae.add_example(name="cake")
    scene, stages = bpy.context.scene, []
    for casting in scene.personae.feelings.castings:
        bpy.ops.personae.apply_casting(name=casting.name)
        stages.append(finish(read_stage(scene)).stage)
    return stages


def with_leo_of(stage: Stage, other: Stage) -> Stage:
    leo = next(role.temperament for role in other.roles if role.name == "Leo")
    roles = [replace(role, temperament=leo) if role.name == "Leo" else role for role in stage.roles]
    return replace(stage, roles=roles)


def directed(stage: Stage, seed: int) -> Director:
    """Until Steve has the cake, and a moment more."""
    director = Director(replace(stage, seed=seed))
    steve, cake = director.actors[director.world.rows["Steve"]], director.props.things["Cake"]
    while director.tick < director.ticks and (cake.holder is not steve or steve.row in director.meetings.guests):
        director.step()
    for _ in range(min(AFTERWARDS, director.ticks - director.tick)):
        director.step()
    return director


def decided(stage: Stage, seed: int) -> Director:
    """Until Leo agrees."""
    director = Director(replace(stage, seed=seed))
    while director.tick < director.ticks and not any(each.startswith("Agrees") for each in answers(director)):
        director.step()
    return director


def answers(director: Director) -> tuple[str, ...]:
    return tuple(entry.text.partition("'")[0] for entry in director.minds.story.entries[director.world.rows["Leo"]]
                 if entry.text.startswith(("Refuses", "Agrees")))


def outcome(director: Director) -> Outcome:
    rows, cake = director.world.rows, director.props.things["Cake"]
    anger = director.feelings.record(rows["Jane"])[:, 2]
    return Outcome(answers(director), bool(np.diff(anger).max() > 0.2), cake.holder.role.name if cake.holder else "",
                   tuple(warning for actor in director.actors for warning in actor.warnings))


def main() -> int:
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
        others = {}
        for seed in range(SEEDS):
            act, holder = (directed, expected.holder) if seed == 0 or "--whole" in sys.argv else (decided, "")
            if (found := outcome(act(stage, seed))) != replace(expected, holder=holder):
                others[seed] = found
        misses += SEEDS - len(others) < NEEDED
        print(f"{label}: {SEEDS - len(others)} of {SEEDS} seeds", *others.items(), sep="\n  ")
    return int(misses > 0)


if __name__ == "__main__":
    sys.exit(main())
