"""The look that all examples share: one daylight for every renderer and the viewport, and a distance to look into."""

import math

import bpy
import numpy as np
from bpy.types import Collection, Object, Scene, SpaceView3D

from .. import compat
from ..materials import Color
from ..objects import add_collection, add_object
from .blocks import Lump, add_lumps

SKY, ZENITH, HAZE = (0.22, 0.4, 0.6), (0.1, 0.26, 0.58), (0.42, 0.62, 0.75)
LAWN = (0.2, 0.4, 0.1)
LEAVES = ((0.1, 0.3, 0.09), (0.2, 0.4, 0.08), (0.07, 0.24, 0.13), (0.62, 0.36, 0.06), (0.13, 0.34, 0.07))
BARK, CLOUD = (0.25, 0.15, 0.09), (1.6, 1.68, 1.8)  # white, under a light that is made for faces
FILLING_ZOOM = 25  # the camera's frame nearly fills the view


def open_set(scene: Scene, name: str, seconds: int) -> Collection:
    """Sets the shot's length, and returns a collection for its scenery, in daylight."""
    scene.frame_end = seconds * scene.render.fps
    collection = add_collection(scene.collection, name)
    scene.world = _sky()
    sun = add_object(collection, "Sun", bpy.data.lights.new("Sun", "SUN"))
    sun.data.energy, sun.data.color, sun.data.angle = 2.0, (1, 0.9, 0.76), math.radians(3)
    sun.location, sun.rotation_euler = (0, 0, 120), (math.radians(48), 0, math.radians(-35))  # its line out of shot
    scene.eevee.use_shadows = True  # off in a scene that is made by script
    scene.view_settings.view_transform, scene.view_settings.exposure = "Standard", 0.7
    scene.display.light_direction, scene.display.render_aa = (-0.5, 0.75, 0.4), "5"
    _shade(scene.display.shading)
    return collection


def look_through_camera(space: SpaceView3D) -> None:
    """Solid view then looks much like the render."""
    space.region_3d.view_perspective, space.region_3d.view_camera_zoom = "CAMERA", FILLING_ZOOM
    space.region_3d.view_camera_offset = 0, 0
    space.overlay.show_relationship_lines = False  # the camera's would cross the picture
    if space.shading.type == "SOLID" and space.shading.light == "STUDIO":
        space.shading.background_type = "WORLD"
        _shade(space.shading)


def add_countryside(scene: Scene, clearing: float = 24.0) -> None:
    """Trees from `clearing` metres out, hills and clouds. They are dressing, so they cost the bake nothing."""
    rng = np.random.default_rng(3)

    def ring(count: int, near: float, far: float) -> list[complex]:
        angles = math.tau / count * (np.arange(count) + rng.random(count))
        return list(rng.uniform(near, far, count) * np.exp(1j * angles))

    lumps: list[Lump] = []
    for nth, at in enumerate(ring(110, clearing + 14, clearing + 60)):
        size, color = rng.uniform(0.9, 1.5), _hazy(LEAVES[nth % len(LEAVES)], 0.12)
        lumps += [((at.real, at.imag, 0.5), (0.16, 0.16, 1.5), BARK),
                  ((at.real, at.imag, 1 + 1.2 * size), (size, size, size * rng.uniform(1.1, 1.4)), color)]
    _dress(add_lumps(scene.collection, "Trees", lumps))

    lumps = []
    for near, height, haze in (150, 7.0, 0.4), (250, 17.0, 0.8):
        lumps += [((at.real, at.imag, 0), (0.26 * near, 0.26 * near, height * rng.uniform(0.5, 1.1)), _hazy(LAWN, haze))
                  for at in ring(22, near, 1.15 * near)]
    for at in ring(22, 380, 460):
        height, along = rng.uniform(36, 80), 1j * at / abs(at)
        for aside, size in (0, 10), (-11, 6.5), (12, 7.5), (21, 4.5):
            middle = at + aside * along
            lumps.append(((middle.real, middle.imag, height + 0.6 * size), (1.2 * size, 1.2 * size, 0.6 * size), CLOUD))
    distance = _dress(add_lumps(scene.collection, "Distance", lumps)).data
    distance.normals_split_custom_set_from_vertices([(0, 0, 1)] * len(distance.vertices))  # flat, like a painted cloth


def _dress(obj: Object) -> Object:
    obj.personae.place.is_dressing = obj.hide_select = True
    obj.display.show_shadows = obj.visible_shadow = False
    return obj


def _hazy(color: Color, share: float) -> Color:
    return tuple(own + share * (haze - own) for own, haze in zip(color, HAZE, strict=True))


def _shade(shading: bpy.types.View3DShading) -> None:
    shading.studio_light = "paint.sl"  # the one that lights a floor as brightly as a face
    shading.show_shadows, shading.shadow_intensity = True, 0.5


def _sky() -> bpy.types.World:
    world = bpy.data.worlds.new("Sky")
    world.color = SKY
    compat.ensure_nodes(world)
    nodes, link = world.node_tree.nodes, world.node_tree.links.new
    background = next(node for node in nodes if node.type == "BACKGROUND")
    way, parts, ramp, ray, strength = (
        nodes.new(f"ShaderNode{kind}") for kind in ("TexCoord", "SeparateXYZ", "ValToRGB", "LightPath", "MapRange"))
    for node, location in zip((way, parts, ramp, ray, strength),
                              ((-900, 600), (-700, 600), (-500, 600), (-700, 300), (-500, 300)), strict=True):
        node.location = location
    low, high = ramp.color_ramp.elements
    low.color, high.color, high.position = (*HAZE, 1), (*ZENITH, 1), 0.25
    link(way.outputs["Generated"], parts.inputs[0])
    link(parts.outputs["Z"], ramp.inputs[0])
    link(ramp.outputs["Color"], background.inputs["Color"])
    # The sky looks brighter than it lights, which leaves room for the sun's shadows.
    strength.inputs["To Min"].default_value = 0.55
    link(ray.outputs["Is Camera Ray"], strength.inputs["Value"])
    link(strength.outputs["Result"], background.inputs["Strength"])
    return world
