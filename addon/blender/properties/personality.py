"""`Object.personae.personality`, and the scene's castings."""

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ...mind.feelings import EMOTIONS
from ...mind.feelings.temperament import MATRIX, MOST_WEIGHT
from .options import OVERRIDABLE

FORMAT_VERSION = 1


def _share(name: str, description: str, default: float = 0.0, keyable: bool = False) -> FloatProperty:
    return FloatProperty(name=name.title(), description=description, default=default, min=0, max=1, subtype="FACTOR",
                         precision=2, options={"ANIMATABLE"} if keyable else set(), override=OVERRIDABLE)


def _weights(layer: int, effect: str) -> dict[str, FloatVectorProperty]:
    return {
        name: FloatVectorProperty(
            name=name.title(), size=len(row), default=row.tolist(), min=-MOST_WEIGHT, max=MOST_WEIGHT, step=10,
            precision=1, options=set(), override=OVERRIDABLE,
            description=f"How much a high value of this trait {effect.format(name)}. Below zero it does the opposite")
        for name, row in zip(EMOTIONS, MATRIX[layer], strict=True)}


class StartingEmotions(bpy.types.PropertyGroup):
    __annotations__ = {name: _share(name, f"The {name} felt on the first frame. It fades") for name in EMOTIONS}


class RestingEmotions(bpy.types.PropertyGroup):
    __annotations__ = {name: _share(name, f"The {name} felt when nothing happens. It lasts") for name in EMOTIONS}


class EmotionOverrides(bpy.types.PropertyGroup):
    __annotations__ = {
        name: _share(name, f"Key this to set the {name} yourself, from the first key to the last. A lone key holds "
                           "to the end. Without keys it does nothing", keyable=True) for name in EMOTIONS}


class GainWeights(bpy.types.PropertyGroup):
    __annotations__ = _weights(0, "strengthens whatever causes {}")


class FadingWeights(bpy.types.PropertyGroup):
    __annotations__ = _weights(1, "speeds the fading of {}")


class PersonalitySettings(bpy.types.PropertyGroup):
    version: IntProperty(default=1, options={"HIDDEN"}, override=OVERRIDABLE)
    preset: StringProperty(default="neutral", options={"HIDDEN"}, override=OVERRIDABLE)  # the last one applied
    openness: _share("openness", "From set in its ways to curious and easily delighted", 0.5)
    conscientiousness: _share("conscientiousness", "From careless and impulsive to dutiful and controlled", 0.5)
    extraversion: _share("extraversion", "From reserved to lively and outgoing", 0.5)
    agreeableness: _share("agreeableness", "From cold and quarrelsome to kind and forgiving", 0.5)
    neuroticism: _share("neuroticism", "From steady to easily upset and slow to recover", 0.5)
    start: PointerProperty(type=StartingEmotions, override=OVERRIDABLE)
    resting: PointerProperty(type=RestingEmotions, override=OVERRIDABLE)
    override: PointerProperty(type=EmotionOverrides, override=OVERRIDABLE)
    gain: PointerProperty(type=GainWeights, override=OVERRIDABLE)
    fading: PointerProperty(type=FadingWeights, override=OVERRIDABLE)


class CastPersonality(bpy.types.PropertyGroup):
    rig: PointerProperty(type=bpy.types.Object)
    text: StringProperty()  # as in a preset's file


class Casting(bpy.types.PropertyGroup):
    """The personalities of a whole cast, under a name."""

    members: CollectionProperty(type=CastPersonality)


class SceneFeelings(bpy.types.PropertyGroup):
    castings: CollectionProperty(type=Casting)
    show_plot: BoolProperty(name="Plot", description="Show the baked feelings over time in the viewport", options=set())
    plotted: EnumProperty(name="Plotted", description="What the plot shows", options=set(), items=(
        ("MOODS", "Moods", "The active and passive mood of each character", 0),
        ("EMOTIONS", "Emotions", "The six emotions and the moods of the active character", 1)))


ON_OBJECT = {"personality": PersonalitySettings}
ON_SCENE = {"feelings": SceneFeelings}
CLASSES = (StartingEmotions, RestingEmotions, EmotionOverrides, GainWeights, FadingWeights, PersonalitySettings,
           CastPersonality, Casting, SceneFeelings)
