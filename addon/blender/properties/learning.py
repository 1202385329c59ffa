"""`Scene.personae.learning`: how brains are trained. `Object.personae.learning`: whose a crowd follows."""

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, IntVectorProperty, PointerProperty

from .options import OVERRIDABLE


class LearningSettings(bpy.types.PropertyGroup):
    form: EnumProperty(
        name="Form", description="What Teach makes of the planner's decisions", options=set(), items=(
            ("policy", "Policy", "A network that gives the one best move", 0),
            ("priority", "Priority", "A network that rates every move, so that an open character may take a lesser", 1),
            ("neighbours", "Nearest Neighbours", "Keep the decisions, and go by the most alike. Larger and slower", 2)))
    decisions: IntProperty(
        name="Decisions", description="How many of the planner's decisions Teach gathers", default=10_000,
        min=500, soft_min=5_000, max=20_000, step=500, options=set())
    rounds: IntProperty(
        name="Rounds", description="How long Practise goes on. Each round is an hour of the character's life",
        default=80, min=1, soft_min=20, soft_max=1_000, max=10_000, options=set())
    hidden: IntVectorProperty(
        name="Hidden Layers", size=2, min=0, max=256, options=set(),
        description="Neurons in each of the two. At zero, twice the inputs plus one, and twice the moves plus one")
    seed: IntProperty(name="Seed", description="The same seed and scene give the same brain", min=0, options=set())
    show_curve: BoolProperty(
        name="Show Curve", description="Draw the active character's learning curve in the viewport", options=set())


class CrowdLearning(bpy.types.PropertyGroup):
    model: PointerProperty(
        name="Thinks Like", type=bpy.types.Object, poll=lambda _self, obj: obj.personae.is_character,
        description="A character whose first Goal the whole crowd follows, with its brain, in place of errands and "
        "orders", override=OVERRIDABLE)


CLASSES = (LearningSettings, CrowdLearning)
ON_OBJECT = {"learning": CrowdLearning}
ON_SCENE = {"learning": LearningSettings}
