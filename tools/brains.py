"""Trains the brains of the sheepdog and tag examples, into presets/brains. Run it with a Python that has Personae."""

import sys
import time

import bpy

import personae
from personae.addon.blender.examples.pasture import BRAINS
from personae.addon.blender.trees.outline import choose, goal_node

# The runner practises against a chaser that acts on impulse, and the chaser against that runner.
LESSONS = {"sheepdog": (("sheepdog", "Sheepdog", "teach"),),
           "tag": (("runner", "Runner", "practise"), ("chaser", "Chaser", "practise"))}


def main() -> None:
    personae.register()
    for example in sys.argv[1:] or LESSONS:
        bpy.ops.personae.add_example(name=example)
        scene = bpy.context.scene
        for node in (node for obj in scene.objects if obj.personae.tree for node in obj.personae.tree.nodes):
            if node.bl_idname == "PersonaeGoal":
                node.brain = ""
        for brain, character, method in LESSONS[example]:
            rig = bpy.context.view_layer.objects.active = scene.objects[character]
            choose(goal_node(rig))
            began = time.process_time()
            getattr(bpy.ops.personae, method)()
            bpy.ops.personae.save_brain(filepath=str(BRAINS / f"{brain}.json"))
            print(f"{brain}: {time.process_time() - began:.0f} s", flush=True)


if __name__ == "__main__":
    main()
