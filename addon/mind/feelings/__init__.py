"""Personality, emotion and mood, after Li and others, "BAAP: A Behavioral Animation Authoring Platform"."""

from .equations import EMOTIONS, MOODS, TRAITS, mood
from .occasions import OCCASIONS
from .temperament import Temperament

__all__ = ["EMOTIONS", "MOODS", "OCCASIONS", "TRAITS", "Temperament", "mood"]
