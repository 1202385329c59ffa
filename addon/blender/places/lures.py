"""Makes lures."""

import bpy
import numpy as np
from bpy.types import Object, Scene

from ..objects import add_object
from ..properties.places import PLACE_VERSION
from ..units import metre_in

_SIDE = (-0.5, 0), (-0.5, 1), (0.5, 1), (0.5, 0)
_CORNERS = np.array([(x, y, z) for x in (-0.5, 0.5) for y, z in _SIDE])  # metres, in the order of `bound_box`
_FACES = (0, 1, 2, 3), (7, 6, 5, 4), (0, 4, 5, 1), (1, 5, 6, 2), (2, 6, 7, 3), (3, 7, 4, 0)


def add_lure(scene: Scene, kind: str, around: Object | None) -> Object:
    """A box round a mesh, which it refines, or else at the 3D cursor. A clip's refines nothing."""
    owner = None if kind == "CLIP" else around
    if owner and owner.personae.place.lure.kind != "NONE":  # a second lure for the same thing
        owner = owner.parent
    mesh = bpy.data.meshes.new("Lure")
    corners = np.array(owner.bound_box) if owner else _CORNERS * metre_in(scene)
    mesh.from_pydata(corners.tolist(), [], _FACES)
    lure = add_object(scene.collection, f"{kind.title()} Lure", mesh)
    lure.parent, lure.location = owner, (0, 0, 0) if owner else scene.cursor.location
    lure.hide_render, lure.display_type = True, "WIRE"
    lure.personae.place.version, lure.personae.place.lure.kind = PLACE_VERSION, kind
    return lure
