"""Gives a bake the system that acts its Goal nodes."""

from dataclasses import replace

from ...stage.learning.casting import goals_of
from ...stage.learning.system import Goals
from ...stage.stage import Stage
from ..addition import Addition


class GoalsAddition(Addition):
    def read(self, stage: Stage) -> Stage:
        return replace(stage, systems=(*stage.systems, Goals)) if any(goals_of(stage)) else stage
