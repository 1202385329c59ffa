"""Tagging a set, and reading it as places."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .overlay import Overlay

shown: dict[str, "Overlay"] = {}  # by the scene's name
