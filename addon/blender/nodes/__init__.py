"""The behavior tree editor."""

from . import branches, leaves, play_clip

KINDS = {kind.bl_idname: kind for kind in (*branches.CLASSES, *leaves.CLASSES, *play_clip.CLASSES)}
