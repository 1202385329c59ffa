"""Render docs/gallery.md: a strip of pictures for every motion.

    python tools/gallery.py [MOTION ...]

Needs `personae` installed. Each function in tools/gallery_shots builds a scene and returns the frames worth showing.
With names, only those pictures are made again.
"""

import importlib
import inspect
import math
import pkgutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import bpy
import gallery_shots
import numpy as np
from mathutils import Vector

import personae

DOCS = Path(__file__).resolve().parents[1] / "docs"
TILES, WIDTH, HEIGHT = 6, 200, 260
VIEW = Vector((math.sin(math.radians(35)), -math.cos(math.radians(35)), 0.16)).normalized()

Shot = Callable[[], tuple[int, int]]


def shots() -> Iterator[tuple[str, str, Shot]]:
    """The heading that each comes under, its name and its function."""
    names = [each.name for each in pkgutil.iter_modules(gallery_shots.__path__) if each.name != "stagecraft"]
    for name in sorted(names, key=lambda name: name != "gestures"):
        module = importlib.import_module(f"gallery_shots.{name}")
        for title, shot in vars(module).items():
            if inspect.isfunction(shot) and shot.__module__ == module.__name__ and not title.startswith("_"):
                yield (module.__doc__ or name).splitlines()[0].rstrip("."), title, shot


def skin_extent(frame: int) -> np.ndarray:
    """The least and most of all skins, along the camera's right and up."""
    bpy.context.scene.frame_set(frame)
    points = []
    for obj in bpy.context.scene.objects:
        if obj.type == "MESH" and obj.find_armature():
            mesh = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
            points += [obj.matrix_world @ vertex.co for vertex in mesh.vertices[:][::20]]
    seen = np.array(points) @ np.array(VIEW.to_track_quat("Z", "Y").to_matrix())[:, :2]
    return np.array([seen.min(axis=0), seen.max(axis=0)])


def dress(scene: bpy.types.Scene) -> bpy.types.Object:
    bpy.ops.mesh.primitive_plane_add(size=40, location=(0, 0, -0.001))
    bpy.context.object.data.materials.append(bpy.data.materials.new("Floor"))
    bpy.context.object.active_material.diffuse_color = 0.62, 0.63, 0.66, 1
    scene.world = bpy.data.worlds.new("Sky")
    scene.world.color = 0.8, 0.82, 0.86
    scene.render.engine, scene.display.render_aa = "BLENDER_WORKBENCH", "5"
    scene.display.shading.show_shadows, scene.display.shading.shadow_intensity = True, 0.3
    scene.display.light_direction, scene.display.shading.studio_light = (-0.4, 0.8, 0.45), "paint.sl"
    scene.view_settings.view_transform, scene.view_settings.exposure = "Standard", 0.5
    scene.render.resolution_x, scene.render.resolution_y = WIDTH, HEIGHT
    scene.camera = camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(camera)
    camera.data.type, camera.data.sensor_fit = "ORTHO", "VERTICAL"
    camera.rotation_euler = VIEW.to_track_quat("Z", "Y").to_euler()
    return camera


def render(shot: Shot, path: Path) -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    first, last = shot()
    scene.frame_end = last + 1
    bpy.ops.personae.bake()
    if scene.personae.notes:
        raise SystemExit(f"{shot.__name__}: {scene.personae.notes}")
    frames = np.linspace(first, last, TILES).round().astype(int).tolist()
    extents = np.array([skin_extent(frame) for frame in frames])
    low, high = extents[:, 0, 1].min(), extents[:, 1, 1].max()
    camera = dress(scene)
    camera.data.ortho_scale = 1.14 * max(high - low, np.ptp(extents[..., 0], axis=1).max() * HEIGHT / WIDTH)
    strip = np.empty((HEIGHT, TILES, WIDTH, 4), np.float32)
    with tempfile.TemporaryDirectory() as folder:
        scene.render.filepath = f"{folder}/tile.png"
        for column, frame in enumerate(frames):
            scene.frame_set(frame)
            centre = Vector((extents[column, :, 0].mean(), (low + high) / 2, 20))
            camera.location = camera.rotation_euler.to_matrix() @ centre
            bpy.ops.render.render(write_still=True)
            tile = bpy.data.images.load(scene.render.filepath)
            strip[:, column] = np.reshape(tile.pixels[:], (HEIGHT, WIDTH, 4))
    image = bpy.data.images.new("Strip", TILES * WIDTH, HEIGHT)
    image.pixels.foreach_set(strip.ravel())
    image.file_format = "JPEG"
    image.save(filepath=str(path), quality=80)


def main() -> None:
    personae.register()
    folder = DOCS / "images" / "gallery"
    folder.mkdir(parents=True, exist_ok=True)
    page = ["# Gallery\n\nEach motion, at six moments of a bake. `tools/gallery.py` makes this page.\n"]
    heading = ""
    for under, name, shot in shots():
        if name in sys.argv[1:] or len(sys.argv) == 1:
            render(shot, folder / f"{name}.jpg")
        label = name.removeprefix("dog_").replace("_", " ").title()
        page += [f"## {under}\n"] * (under != heading) + [f"**{label}**\n\n![{label}](images/gallery/{name}.jpg)\n"]
        heading = under
    (DOCS / "gallery.md").write_text("\n".join(page), encoding="utf-8")


if __name__ == "__main__":
    main()
