"""A full copy of a scene shares the trees, whose targets stay behind. Blender only numbers the names of its copies."""

import re

from bpy.types import NodeTree, Object, PropertyGroup, Scene, bpy_struct


def aim_at_copies(tree: NodeTree, scene: Scene) -> None:
    """A target in another scene gives way to the one object here that has its name, whatever the number."""
    present = set(scene.objects)
    for node in tree.nodes:
        _aim(node, present)


def _aim(owner: bpy_struct, present: set[Object]) -> None:
    for field in owner.bl_rna.properties:
        if not field.is_runtime or field.type not in ("POINTER", "COLLECTION"):
            continue
        value = getattr(owner, field.identifier)
        if isinstance(value, Object) and value not in present and value.users_scene:
            copies = [obj for obj in present if (obj.type, _stem(obj)) == (value.type, _stem(value))]
            if len(copies) == 1:
                setattr(owner, field.identifier, copies[0])
        for group in value if field.type == "COLLECTION" else [value] * isinstance(value, PropertyGroup):
            _aim(group, present)


def _stem(obj: Object) -> str:
    return re.sub(r"\.\d{3,}$", "", obj.name)
