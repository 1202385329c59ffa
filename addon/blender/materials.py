"""Materials of one color."""

from collections.abc import Sequence

import bpy

from . import compat

Color = Sequence[float]  # linear red, green and blue


def plain_material(name: str, color: Color, roughness: float) -> bpy.types.Material:
    material = bpy.data.materials.new(name)
    compat.ensure_nodes(material)
    material.roughness = _shader(material).inputs["Roughness"].default_value = roughness
    dye(material, color)
    return material


def dye(material: bpy.types.Material, color: Color) -> None:
    """Alike in Solid view and in renders."""
    material.diffuse_color = _shader(material).inputs["Base Color"].default_value = (*color, 1)


def _shader(material: bpy.types.Material) -> bpy.types.Node:
    return next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
