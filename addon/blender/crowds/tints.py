"""Copies of a character's materials in other colors."""

import colorsys
import re
from collections.abc import Sequence

from bpy.types import Material

CLOTHES = re.compile(r"shirt|cloth|outfit|jacket|coat|sweater|hoodie|vest|dress|skirt|suit|pants|trouser|jeans|shorts"
                     r"|(?<![a-z])(top|bottom)s?(?![a-z])", re.IGNORECASE)
# The turn of the hue, and the factor of the value.
TINTS = ((0, 1), (0.33, 0.8), (0.66, 1.2), (0.12, 0.5), (0.5, 0.9), (0.85, 0.65), (0.22, 1.35))


class Tints:
    def __init__(self) -> None:
        self.made: dict[tuple[Material, float, float], Material] = {}

    def of(self, materials: Sequence[Material | None], number: int) -> list[Material | None]:
        """For all of one character's. Its clothes get other hues. If none is named so, all get lighter or darker."""
        named = list(dict.fromkeys(filter(None, materials)))
        clothes = [each for each in named if CLOTHES.search(each.name)]
        found = {each: self._copy(each, *TINTS[(number + 3 * nth) % len(TINTS)]) for nth, each in enumerate(clothes)}
        found = found or {each: self._copy(each, 0, TINTS[number % len(TINTS)][1]) for each in named}
        return [found.get(each, each) for each in materials]

    def _copy(self, material: Material, turn: float, value: float) -> Material:
        if (turn, value) != TINTS[0] and (material, turn, value) not in self.made:
            self.made[material, turn, value] = _shift(material.copy(), turn, value)
        return self.made.get((material, turn, value), material)


def _shift(material: Material, turn: float, value: float) -> Material:
    def shifted(color: Sequence[float]) -> tuple[float, ...]:
        hue, saturation, own = colorsys.rgb_to_hsv(*color[:3])
        return (*colorsys.hsv_to_rgb((hue + turn) % 1, saturation, min(own * value, 1)), color[3])

    material.diffuse_color, tree = shifted(material.diffuse_color), material.node_tree
    for shader in [node for node in tree.nodes if node.type in ("BSDF_PRINCIPLED", "BSDF_DIFFUSE")] if tree else ():
        color = shader.inputs[0]
        color.default_value = shifted(color.default_value)
        if color.is_linked:
            node = tree.nodes.new("ShaderNodeHueSaturation")
            node.location = shader.location.x - 180, shader.location.y + 200
            node.inputs["Hue"].default_value, node.inputs["Value"].default_value = (0.5 + turn) % 1, value
            tree.links.new(color.links[0].from_socket, node.inputs["Color"])
            tree.links.new(node.outputs[0], color)
    return material
