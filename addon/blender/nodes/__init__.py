"""The behavior tree editor."""

from . import branches, leaves

KINDS = {kind.bl_idname: kind for kind in (*branches.CLASSES, *leaves.CLASSES)}
