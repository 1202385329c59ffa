"""Playing one object without the rest of its scene."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import bpy
from bpy.types import Object, Scene

from ..frames import go_to


@contextmanager
def played_alone(scene: Scene, obj: Object) -> Iterator[Callable[[int], Object]]:
    """Gives a function from a frame to the object as evaluated on it.

    It plays in a copy of the scene that holds nothing else. Blender still evaluates whatever moves it, but no skin and
    no crowd, which would take most of the time.
    """
    # Rigid bodies are only simulated in the scene that is shown.
    stand_in = scene if scene.rigidbody_world else _emptied_copy(scene, obj)
    frame, subframe = scene.frame_current, scene.frame_subframe
    layer = next((layer for layer in stand_in.view_layers if obj.name in layer.objects), stand_in.view_layers[0])

    def on_frame(frame: int) -> Object:
        go_to(stand_in, frame)
        return obj.evaluated_get(layer.depsgraph)

    try:
        yield on_frame
    finally:
        if stand_in != scene:
            bpy.data.scenes.remove(stand_in)
        scene.frame_set(frame, subframe=subframe)


def _emptied_copy(scene: Scene, obj: Object) -> Scene:
    copy = scene.copy()
    copy.name, copy.background_set = ".Personae", None
    for members in (copy.collection.children, copy.collection.objects):
        for member in list(members):
            members.unlink(member)
    copy.collection.objects.link(obj)
    return copy
