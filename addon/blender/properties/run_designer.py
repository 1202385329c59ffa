"""The run designer's sliders: `Scene.personae_run`."""

import math

import bpy
from bpy.props import BoolProperty, FloatProperty, IntProperty, PointerProperty

from ...errors import Refusal
from ...motion.round_angle.design import FORMAT_VERSION, PARTS, Design, Swing, jog
from ..redraw import redraw

# The least and most degrees, by the last word of a part's name.
RANGES = {"trunk": (45, 110), "arm": (-90, 90), "forearm": (30, 180), "thigh": (-80, 80), "calf": (35, 180),
          "foot": (55, 140), "head": (-45, 45)}


def label_of(part: str) -> str:
    return part.replace("_", " ").title()


def _show(design: "RunDesign", context: bpy.types.Context) -> None:
    design.show_chart = True


class RunDesign(bpy.types.PropertyGroup):
    version: IntProperty(default=FORMAT_VERSION, options={"HIDDEN"})
    show_chart: BoolProperty(
        name="Show Poses and Tracks", description="Draw the key poses and the joints' tracks in the viewport",
        options=set(), update=lambda _design, _context: redraw())
    seconds: FloatProperty(
        name="Stride Time", description="Seconds for two steps, on legs of 0.85 m. Longer legs take longer",
        unit="TIME_ABSOLUTE", default=jog().seconds, min=0.4, max=2, step=1, options=set(), update=_show)
    knee_lift: FloatProperty(
        name="Knee Lift", description="How much further a knee folds as its leg swings forward", subtype="ANGLE",
        default=math.radians(jog().knee_lift), min=0, max=math.radians(100), precision=0, step=100, options=set(),
        update=_show)
    flight: FloatProperty(
        name="Flight", description="How far the hips rise between steps, as a share of the leg's length",
        subtype="FACTOR", default=jog().flight, min=0, max=0.18, precision=2, options=set(), update=_show)

    def design(self) -> Design:
        if self.version > FORMAT_VERSION:
            raise Refusal(f'The run of scene "{self.id_data.name}" was designed with a newer Personae. '
                          "Update the add-on, or press Reset to Jog")
        parts = {
            part: Swing(getattr(self, f"{part}_length"),
                        *(math.degrees(getattr(self, f"{part}_{when}")) for when in ("start", "end")))
            for part in PARTS
        }
        return Design(parts, self.seconds, math.degrees(self.knee_lift), self.flight)

    def reset(self) -> None:
        for name in type(self).__annotations__:
            self.property_unset(name)
        self.show_chart = True


def _add_sliders() -> None:
    for number, (name, part) in enumerate(PARTS.items(), start=1):
        least, most = map(math.radians, RANGES[name.rpartition("_")[2]])
        for when in ("start", "end"):
            RunDesign.__annotations__[f"{name}_{when}"] = FloatProperty(
                name=f"{label_of(name)} {when.title()}",
                description=f"{part.meaning}. Angle {number}, of {part.joints}",
                subtype="ANGLE",
                default=math.radians(getattr(jog().parts[name], when)),
                min=least,
                max=most,
                precision=0,
                step=100,
                options=set(),
                update=_show,
            )
        RunDesign.__annotations__[f"{name}_length"] = FloatProperty(
            name=label_of(name), description=f"The length of {part.joints} in the chart. Characters keep their own",
            default=jog().parts[name].length, min=1, max=500, precision=0, step=100, options=set(), update=_show)


_add_sliders()

CLASSES = (RunDesign,)


def register() -> None:
    bpy.types.Scene.personae_run = PointerProperty(type=RunDesign)


def unregister() -> None:
    del bpy.types.Scene.personae_run
