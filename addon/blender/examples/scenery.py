"""What examples dress their sets with. Lengths are metres."""

import math
from collections.abc import Sequence

import bmesh
import bpy
from mathutils import Matrix

from ..mannequin import Color, plain_material

Spot = tuple[float, float]
_SKY = (0.33, 0.46, 0.58)
_TILE = 0.5
_SHRUB = ((0, 0, 0.36, 0.5), (0.5, -0.1, 0.2, 0.34), (-0.46, -0.14, 0.15, 0.28))  # balls: x, y, z, radius
_GROUND_COLORS = {"Light Tile": (0.74, 0.66, 0.55), "Dark Tile": (0.58, 0.51, 0.42), "Lawn": (0.36, 0.52, 0.22)}


def add_object(collection: bpy.types.Collection, name: str, data: bpy.types.ID | None = None) -> bpy.types.Object:
    obj = bpy.data.objects.new(name, data)
    collection.objects.link(obj)
    return obj


def open_set(scene: bpy.types.Scene, name: str, seconds: int) -> bpy.types.Collection:
    """Sets the shot's length, and returns a collection for its scenery, in daylight."""
    scene.frame_end = seconds * scene.render.fps
    collection = bpy.data.collections.new(name)
    scene.collection.children.link(collection)
    _add_daylight(scene, collection)
    return collection


def _add_daylight(scene: bpy.types.Scene, collection: bpy.types.Collection) -> None:
    """A sky and a sun for EEVEE and Cycles, and the like for Workbench."""
    scene.world = world = bpy.data.worlds.new("Sky")
    world.color = _SKY
    if world.node_tree is None:
        world.use_nodes = True
    nodes, links = world.node_tree.nodes, world.node_tree.links
    background = next(node for node in nodes if node.type == "BACKGROUND")
    background.inputs["Color"].default_value = (*_SKY, 1)
    # The sky looks brighter than it lights, which leaves room for the sun's shadows.
    ray, strength = nodes.new("ShaderNodeLightPath"), nodes.new("ShaderNodeMapRange")
    ray.location, strength.location = (-600, 300), (-400, 300)
    strength.inputs["To Min"].default_value = 0.3
    links.new(ray.outputs["Is Camera Ray"], strength.inputs["Value"])
    links.new(strength.outputs["Result"], background.inputs["Strength"])
    sun = add_object(collection, "Sun", bpy.data.lights.new("Sun", "SUN"))
    sun.data.energy, sun.data.color, sun.data.angle = 1.4, (1, 0.88, 0.72), math.radians(4)
    sun.location, sun.rotation_euler = (0, 0, 6), (math.radians(48), 0, math.radians(-35))

    scene.eevee.use_shadows = True  # off in a scene that is made by script
    scene.view_settings.view_transform = "Standard"
    scene.view_settings.exposure = 0.7
    scene.display.light_direction = (-0.5, 0.75, 0.4)
    scene.display.render_aa = "5"
    shading = scene.display.shading
    shading.studio_light = "paint.sl"  # the one that lights a floor as brightly as a face
    shading.show_shadows, shading.shadow_intensity = True, 0.45


def add_paving(collection: bpy.types.Collection, corner: Spot, columns: int, rows: int) -> None:
    """A chequered floor, against which a sliding foot would show, in a lawn that reaches the horizon."""
    xs = [-200, *(corner[0] + _TILE * column for column in range(columns + 1)), 200]
    ys = [-200, *(corner[1] + _TILE * row for row in range(rows + 1)), 200]
    cells = [(column, row) for row in range(rows + 2) for column in range(columns + 2)]
    firsts = [row * len(xs) + column for column, row in cells]
    mesh = bpy.data.meshes.new("Ground")
    mesh.from_pydata(
        [(x, y, 0) for y in ys for x in xs], [], [(at, at + 1, at + len(xs) + 1, at + len(xs)) for at in firsts])
    mesh.polygons.foreach_set(
        "material_index", [(column + row) % 2 if 0 < column <= columns and 0 < row <= rows else 2
                           for column, row in cells])
    for name, color in _GROUND_COLORS.items():
        mesh.materials.append(plain_material(name, color, 0.9))
    add_object(collection, "Ground", mesh)


def add_shrubs(collection: bpy.types.Collection, spots: Sequence[Spot]) -> None:
    shape = bmesh.new()
    for index, spot in enumerate(spots):
        size = 1 + 0.25 * math.sin(2 * index)
        place = Matrix.Translation((*spot, 0)) @ Matrix.Rotation(2.4 * index, 4, "Z") @ Matrix.Scale(size, 4)
        for *centre, radius in _SHRUB:
            bmesh.ops.create_icosphere(shape, subdivisions=3, radius=radius, matrix=place @ Matrix.Translation(centre))
    mesh = bpy.data.meshes.new("Shrubs")
    shape.to_mesh(mesh)
    shape.free()
    mesh.shade_smooth()
    mesh.materials.append(plain_material("Leaves", (0.17, 0.36, 0.15), 0.9))
    add_object(collection, "Shrubs", mesh)


def add_mark(collection: bpy.types.Collection, name: str, spot: Spot, color: Color) -> bpy.types.Object:
    """An empty to go to, with a painted ring that moves with it. The ring is a curve, so it is not ground."""
    mark = add_object(collection, name)
    mark.location, mark.empty_display_size = (*spot, 0), 0.4
    outline = bpy.data.curves.new(f"{name} Ring", "CURVE")
    outline.dimensions, outline.fill_mode = "2D", "FRONT"
    for radius in (0.5, 0.4):
        circle = outline.splines.new("POLY")
        circle.use_cyclic_u = True
        circle.points.add(47)
        for index, point in enumerate(circle.points):
            angle = math.tau * index / len(circle.points)
            point.co = (radius * math.cos(angle), radius * math.sin(angle), 0, 1)
    outline.materials.append(plain_material(name, color, 0.9))
    ring = add_object(collection, f"{name} Ring", outline)
    ring.parent, ring.location.z, ring.hide_select = mark, 0.002, True
    return mark


def add_panning_camera(
    scene: bpy.types.Scene, location: tuple[float, float, float], tilt: float, lens: float, rig: bpy.types.Object
) -> bpy.types.Object:
    """A camera on a tripod, `tilt` degrees down. It only pans after the hips, so it doesn't bob with the steps."""
    tripod = add_object(scene.collection, "Tripod")
    tripod.location, tripod.empty_display_size = location, 0.2
    pan = tripod.constraints.new("LOCKED_TRACK")
    pan.target, pan.subtarget, pan.track_axis, pan.lock_axis = rig, "hips", "TRACK_Y", "LOCK_Z"
    scene.camera = camera = add_object(scene.collection, "Camera", bpy.data.cameras.new("Camera"))
    camera.parent, camera.rotation_euler.x = tripod, math.radians(90 - tilt)
    camera.data.lens, camera.data.clip_start = lens, 1
    return camera
