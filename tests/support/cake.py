"""Directs the cake example, and says how its story went."""

from dataclasses import dataclass, replace

import bpy
import numpy as np

from personae.addon.blender.progress import finish
from personae.addon.blender.read_stage import read_stage
from personae.addon.stage.director import Director


@dataclass(frozen=True)
class Outcome:
    answers: tuple  # Leo's, as "Refuses Steve" and the like
    jane_was_angry: bool
    holder: str  # of the cake at the end
    warnings: int


REFUSAL = Outcome(("Refuses Steve", "Agrees to Jane"), True, "Steve", 0)
HELP = Outcome(("Agrees to Steve",), False, "Steve", 0)


def experiments():
    bpy.ops.personae.add_example(name="cake")
    scene, stages = bpy.context.scene, []
    for casting in scene.personae.feelings.castings:
        bpy.ops.personae.apply_casting(name=casting.name)
        stages.append(finish(read_stage(scene)).stage)
    return stages


def with_leo_of(stage, other):
    leo = next(role for role in other.roles if role.name == "Leo")
    return replace(stage, roles=[leo if role.name == "Leo" else role for role in stage.roles])


def outcome(stage, seed):
    director = Director(replace(stage, seed=seed))
    rows, cake = director.world.rows, director.props.get("Cake")
    while director.tick < director.ticks and cake.holder is not director.actors[rows["Steve"]]:
        director.step()
    answers = tuple(entry.text.partition("'")[0] for entry in director.minds.story.entries[rows["Leo"]]
                    if entry.text.startswith(("Refuses", "Agrees")))
    anger = director.feelings.record(rows["Jane"])[:, 2]
    return Outcome(answers, bool(np.diff(anger).max() > 0.2), cake.holder.role.name if cake.holder else "",
                   sum(len(actor.warnings) for actor in director.actors))
