"""Tells whether two bakes of a scene gave the same keys."""

import hashlib

from bpy.types import Action, Object, Scene

from .crowds import store
from .output import bakes


def keys_digest(scene: Scene) -> str:
    """Of characters, props, faces, muscles and instanced crowds."""
    total = hashlib.sha256()
    for obj in sorted(scene.objects, key=lambda obj: obj.name_full):
        for stamp in filter(None, map(bakes.stamp, [obj.personae.bake.action, *_shape_actions(obj)])):
            total.update(f"{obj.name_full} {stamp}".encode())
        if tracks := obj.personae.crowd.tracks:
            for name in ("position", "gait", "rest"):
                total.update(store.read(tracks, name).tobytes())
    return total.hexdigest()[:16]


def _shape_actions(obj: Object) -> list[Action | None]:
    animation = obj.type == "MESH" and obj.data.shape_keys and obj.data.shape_keys.animation_data
    if not animation:
        return []
    return [animation.action, *(strip.action for track in animation.nla_tracks for strip in track.strips)]
