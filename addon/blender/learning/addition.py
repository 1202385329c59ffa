"""Gives a bake the systems that act its Goal nodes."""

from dataclasses import replace
from functools import partial

from ...stage.learning.crowds import CrowdGoals
from ...stage.learning.lessons import goals_of
from ...stage.learning.system import Goals
from ...stage.stage import Stage
from ..addition import Addition
from ..crowds.members import unlocked


class GoalsAddition(Addition):
    def read(self, stage: Stage) -> Stage:
        models = {crowd.name: model.name_full for crowd in unlocked(self.scene)
                  if (model := crowd.personae.learning.model)}
        systems = [Goals] * any(goals_of(stage)) + [partial(CrowdGoals, models)] * bool(models)
        return replace(stage, systems=(*stage.systems, *systems))
