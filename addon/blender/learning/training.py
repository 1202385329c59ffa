"""Trains a Goal node's brain on the scene as it is, and loads brains."""

from collections.abc import Callable
from pathlib import Path
from typing import cast

from bpy.types import Object, Scene

from ...errors import Refusal
from ...mind.learning import brain_file
from ...mind.learning.brain import Brain
from ...mind.learning.episodes import Lesson
from ...mind.learning.goal import Goal
from ...mind.learning.trial import Progress
from ...progress import Work, portion
from ...stage.learning.lessons import lesson_of
from .. import overlays
from ..nodes.goal import GoalNode
from ..nodes.lookup import Lookup
from ..read.stage import read_stage

READING = 0.03  # the share of the work


def read_lesson(scene: Scene, rig: Object, node: GoalNode) -> Work[Lesson]:
    reading = yield from read_stage(scene)
    return lesson_of(reading.stage, rig.name_full, node.id_data.name, node.name)


def train(scene: Scene, rig: Object, node: GoalNode,
          method: Callable[[Lesson, Progress], Work[Brain]]) -> Work[Brain]:
    """The node keeps its old brain until the new one is finished."""
    progress = Progress("Reading the scene")
    overlays.training[:] = [progress]
    try:
        lesson = yield from portion(read_lesson(scene, rig, node), 0, READING)
        brain = yield from portion(method(lesson, progress), READING, 1)
    finally:
        overlays.training.clear()
    node.brain = brain_file.to_text(brain)
    return brain


def misfit(brain: Brain, node: GoalNode, scene: Scene) -> str:
    return brain.misfit(cast(Goal, node.read(Lookup(scene), node.id_data.name, node.name)))


def load_brain(path: Path, node: GoalNode, scene: Scene) -> None:
    brain = brain_file.load(path)
    if reason := misfit(brain, node, scene):
        raise Refusal(f'{path.name} does not fit "{node.label or node.name}" in tree "{node.id_data.name}". {reason}. '
                      "Give the Goal the same, in the same order, or teach it a brain of its own")
    node.brain = brain_file.to_text(brain)
