import bpy
from bpy.props import BoolProperty, CollectionProperty, StringProperty


class Problem(bpy.types.PropertyGroup):
    """Its culprits are kept by name, so that a problem keeps no deleted object in the file."""

    text: StringProperty(options={"HIDDEN"})
    stops: BoolProperty(options={"HIDDEN"})  # the bake would be refused
    object: StringProperty(options={"HIDDEN"})
    tree: StringProperty(options={"HIDDEN"})
    node: StringProperty(options={"HIDDEN"})
    event: StringProperty(options={"HIDDEN"})


class Checks(bpy.types.PropertyGroup):
    problems: CollectionProperty(type=Problem)
    has_run: BoolProperty(options={"HIDDEN"})
    inputs: StringProperty(options={"HIDDEN"})  # JSON: its version, and a digest of each thing that the bake read

    def forget_problems(self) -> None:
        self.problems.clear()
        self.has_run = False


CLASSES = (Problem, Checks)
ON_SCENE = {"checks": Checks}
