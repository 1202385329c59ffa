"""Keeps `Object.personae` on library overrides.

Blender 5 saves a field of an override only if the group that holds it exists on the linked object too, and a library
made without Personae has none. Reading a group creates it, in memory only.
"""

import bpy


@bpy.app.handlers.persistent
def _prepare_references(_path: str) -> None:
    for obj in bpy.data.objects:
        if obj.override_library and obj.override_library.reference:
            for owner in (obj, obj.override_library.reference):
                _create_groups(owner.personae)


@bpy.app.handlers.persistent
def _after_loading(path: str) -> None:
    """An override forgets custom properties that its library lacks, and the curves of its feelings would be broken."""
    _prepare_references(path)
    for obj in bpy.data.objects:
        if obj.override_library and obj.personae.is_character and obj.personae.bake.action:
            from ..feelings import curves

            if curves.curves_of(obj):
                curves.add_properties(obj)


def _create_groups(group: bpy.types.PropertyGroup) -> None:
    for field in group.bl_rna.properties:
        if field.type == "POINTER" and field.fixed_type.base == bpy.types.PropertyGroup.bl_rna:
            _create_groups(getattr(group, field.identifier))


HANDLERS = {"load_post": _after_loading, "save_pre": _prepare_references}
