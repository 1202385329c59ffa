"""Blender does not evaluate what is disabled in viewports, or is excluded: it seems to be at the origin."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager

from bpy.types import Object, Scene

from .objects import view_layer


@contextmanager
def awake(scene: Scene, objects: Iterable[Object]) -> Iterator[None]:
    """Within it, they and their children are evaluated however they are hidden."""
    layer = view_layer(scene)
    hidden = [obj for obj in objects if not obj.visible_get(view_layer=layer)]
    if not hidden or scene.library:
        yield
        return
    present, at_the_top = set(scene.objects), set(scene.collection.objects)
    with ExitStack() as undo:
        undo.callback(layer.update)
        for obj in {part for each in hidden for part in (each, *each.children_recursive)} & present:
            if obj.hide_viewport:
                undo.callback(setattr, obj, "hide_viewport", True)
                obj.hide_viewport = False
            if obj not in at_the_top:
                scene.collection.objects.link(obj)
                undo.callback(scene.collection.objects.unlink, obj)
        layer.update()
        yield
