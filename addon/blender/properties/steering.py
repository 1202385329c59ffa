"""`Object.personae.steering`."""

import bpy
from bpy.props import BoolProperty

from .options import OVERRIDABLE


class SteeringSettings(bpy.types.PropertyGroup):
    avoids: BoolProperty(
        name="Avoid Obstacles", default=True, options=set(), override=OVERRIDABLE,
        description="Go round walls, things and other people. When off, it walks straight and the others go round it")


CLASSES = (SteeringSettings,)
ON_OBJECT = {"steering": SteeringSettings}
