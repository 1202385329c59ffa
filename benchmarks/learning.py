"""Teaching on the sheepdog example and practice on tag, beside the planner and a random mover, on fresh episodes."""

import sys
import time
from collections.abc import Callable
from dataclasses import replace

import bpy
import numpy as np

import personae
from personae.addon.blender.learning import training
from personae.addon.blender.trees import outline
from personae.addon.mind.learning.brain import Brain
from personae.addon.mind.learning.episodes import Episodes, Lesson, starts
from personae.addon.mind.learning.planner import Planner
from personae.addon.mind.learning.troupe import State, Team
from personae.addon.progress import finish

CROWD, FRAME = 5_000, 1 / 24


def seconds(work: Callable[[], object], times: int = 1) -> float:
    spent = []
    for _ in range(times):
        began = time.process_time()
        work()
        spent.append(time.process_time() - began)
    return float(np.median(spent))


def train(example: str, character: str, button: Callable[[], object]) -> tuple[Lesson, Brain, float]:
    """Presses the button with the default settings."""
    bpy.ops.personae.add_example(name=example)
    scene = bpy.context.scene
    rig = bpy.context.view_layer.objects.active = scene.objects[character]
    node = outline.goal_node(rig)
    node.brain = ""
    spent = seconds(button)
    return finish(training.read_lesson(scene, rig, node)), node.stored_brain(), spent


def speed_up(lesson: Lesson, brain: Brain, count: int) -> float:
    """The brain's time includes working out its inputs."""
    episodes, planner = Episodes(lesson, count, np.random.default_rng(9)), Planner(lesson.troupe, lesson.marks)
    planning = seconds(lambda: planner.priorities(episodes.state), 3)
    recalling = seconds(lambda: brain.priorities(episodes.team.inputs(episodes.state)[0]), 15)
    print(f"{count} at a time: {1e6 * planning / count:.0f} us to plan, {1e6 * recalling / count:.1f} us to recall")
    return planning / recalling


def crowd_seconds(lesson: Lesson, brain: Brain) -> float:
    """So many copies of the learner in one world: sensing, choosing with chance, and the way that each will go."""
    rng, members = np.random.default_rng(9), len(lesson.troupe.names)
    many, rows = starts(lesson, CROWD, rng), members + np.arange(CROWD)
    troupe = lesson.troupe.take(np.r_[np.arange(members), np.zeros(CROWD, int)])
    troupe = replace(troupe, names=np.array([*lesson.troupe.names, *map(str, rows)], object))

    def decide() -> None:
        state = State.of(*(np.r_[each[:, 0], each[0]] for each in (many.place, many.heading, many.speed)))
        team = Team(troupe, troupe.goals[0], rows, state)
        moves = brain.choose(team.inputs(state)[0], np.full(CROWD, 0.25), rows)
        team.way(state, team.course(state, moves[:, None])[0])

    return seconds(decide, 9)


def main() -> int:
    personae.register()
    herding, taught, teaching = train("sheepdog", "Sheepdog", bpy.ops.personae.teach)
    chasing, practised, practising = train("tag", "Chaser", bpy.ops.personae.practise)
    speed_up(herding, taught, 1)
    at_least = [("Planner's success, %", 100 * taught.verdict.planner, 80),
                ("Network's success, % of the planner's", 100 * taught.verdict.brain / taught.verdict.planner, 90),
                ("Network's speed, times the planner's", speed_up(herding, taught, 256), 100),
                ("Success after practice, %", 100 * practised.verdict.brain, 70)]
    under = [("Random mover's success in tag, %", 100 * practised.verdict.random, 25),
             ("Teaching with its verdict, s", teaching, 60), ("Practice with its verdict, s", practising, 180),
             (f"{CROWD:,} sheepdogs decide, ms", 1000 * crowd_seconds(herding, taught), 1000 * FRAME),
             (f"{CROWD:,} chasers decide, ms", 1000 * crowd_seconds(chasing, practised), 1000 * FRAME)]
    for figures, word in ((at_least, "at least"), (under, "under")):
        for name, figure, target in figures:
            print(f"{name}: {figure:.1f} (target: {word} {target:.0f})")
    return int(any(figure < target for _, figure, target in at_least)
               or any(figure >= target for _, figure, target in under))


if __name__ == "__main__":
    sys.exit(main())
