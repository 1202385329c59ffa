"""Small sceneless stages with Goal nodes."""

import numpy as np
from support.avoiding import FLOOR, box
from support.takes import role

from personae.addon.mind.learning.goal import Goal, Wish
from personae.addon.progress import finish
from personae.addon.stage.avoidance.system import Avoidance
from personae.addon.stage.director import Director
from personae.addon.stage.learning.lessons import lesson_of
from personae.addon.stage.learning.system import Goals
from personae.addon.stage.stage import Stage

YARD = [(-6.2 - 5.2j, 6.2 - 5j), (-6.2 + 5j, 6.2 + 5.2j), (-6.2 - 5j, -6 + 5j), (6 - 5j, 6.2 + 5j)]
WALL = (-0.2 - 2j, 0.2 + 2j)


def wish(kind, *subjects, **settings):
    return Wish(kind, subjects, **settings)


def goal(*wishes, **settings):
    return Goal(tree="Tree", name="Goal", key="Goal", wishes=wishes, **settings)


def stage(*roles, boxes=(*YARD, WALL), seconds=8.0, seed=0, **targets):
    ground = np.concatenate([FLOOR, *(box(*each) for each in boxes)])
    return Stage(list(roles), seconds, targets, ground, seed=seed, systems=(Goals, Avoidance))


def act(*roles, **options):
    director = Director(stage(*roles, **options))
    finish(director.run())
    return director


def outcomes(director, row=0):
    return [succeeded for _, succeeded in director.actors[row].outcomes.values()]


def lesson(own, *others, **targets):
    return lesson_of(stage(role(own, at=-4 + 0j), *others, **targets), "Ann", "Tree", "Goal")
