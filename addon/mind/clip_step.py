"""The step that plays a clip."""

from dataclasses import dataclass

from .tree import Step

ClipKey = tuple[str, str]  # the names of an action, and of the rig that it was made for


@dataclass(frozen=True, eq=False, kw_only=True)
class ClipStep(Step):
    """Plays a clip. Its `entry` has its chart."""

    clip: ClipKey
    blend: float = 0.5  # seconds to fade in, and out
    hold: bool = False  # stays in its last pose, in place of looping or ending
