"""What the viewport's overlays show that is not in the file. Light, since every redraw looks here."""

from typing import TYPE_CHECKING

from bpy.app.handlers import persistent

if TYPE_CHECKING:
    from ..mind.learning.trial import Progress
    from .places.overlay import Overlay
    from .preview import Paths

paths: dict[str, "Paths"] = {}  # by the scene's name
places: dict[str, "Overlay"] = {}
training: list["Progress"] = []  # at most one


@persistent
def forget(*_arguments: object) -> None:
    paths.clear()
    places.clear()
