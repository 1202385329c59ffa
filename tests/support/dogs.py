"""The two dogs that are tested, and what their paws do."""

import bpy
import numpy as np
from support import rigs, scenes

PAWS = ("toe.L", "toe.R", "paw.L", "paw.R")


def dog(which, name="Rex"):
    """The mannequin, or the outside rig at about its size. Either faces -y."""
    if which == "mannequin":
        return scenes.character(name, kind="dog")
    rig = rigs.import_rig("quadruped_dog.glb")
    rig.name, rig.scale = name, (0.5,) * 3
    bpy.context.view_layer.objects.active = rig
    bpy.ops.personae.make_character()
    return rig


def skin_of(rig):
    return next(child for child in rig.children if child.type == "MESH")


def paw_heights(paws, ground=lambda x, y: 0):
    """Of paw joints (frames, 4, 3), above where they are on the first frame."""
    heights = paws[..., 2] - ground(paws[..., 0], paws[..., 1])
    return heights - heights[0]


def slip(paws, heights, fps):
    """The speeds of paws that are within 4 mm of the ground on two frames running."""
    down = (heights[1:] < 0.004) & (heights[:-1] < 0.004)
    return np.linalg.norm(np.diff(paws[..., :2], axis=0), axis=-1)[down] * fps
