"""What every kind of node points at. Modules are registered by name, so this one comes first."""

from .tag import TagSettings

CLASSES = (TagSettings,)
