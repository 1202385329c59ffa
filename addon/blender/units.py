"""A scene's unit of length."""


from bpy.types import PropertyGroup, Scene, bpy_struct

LENGTHS = ("LENGTH", "VELOCITY")  # the units of the settings that are stored in the scene's


def metres_per_unit(scene: Scene) -> float:
    """Without a unit system Blender ignores the Unit Scale."""
    units = scene.unit_settings
    return 1.0 if units.system == "NONE" else units.scale_length


def metre_in(scene: Scene) -> float:
    return 1 / metres_per_unit(scene)


def scale_defaults(settings: bpy_struct, scene: Scene) -> None:
    """Of a new node or row. Defaults are declared in metres, so in centimetres Within 2 would be two of those."""
    for field in settings.bl_rna.properties if metre_in(scene) != 1 else ():
        if not field.is_runtime:
            continue
        if field.unit in LENGTHS and field.default:
            setattr(settings, field.identifier, field.default * metre_in(scene))
        elif isinstance(group := getattr(settings, field.identifier), PropertyGroup):
            scale_defaults(group, scene)
