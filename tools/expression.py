"""Render the pictures of docs/feelings.md.

    python tools/expression.py
"""

import math
import tempfile

import bpy
import numpy as np
from gallery import DOCS, dress
from mathutils import Vector

import personae
from personae.addon.mind.feelings import EMOTIONS

WIDTH = 170


def walker(name: str, kind: str = "human") -> bpy.types.Object:
    bpy.context.scene.cursor.location = 40 * len(bpy.data.armatures), 0, 0
    bpy.ops.personae.add_character(name=name, kind=kind)
    rig = bpy.data.objects[name]
    bpy.ops.personae.add_step(motion="idle")
    bpy.ops.personae.add_step(motion="walk")
    return rig


def tile(rig: bpy.types.Object, frame: int, bone: str, degrees: float, tall: float, height: int) -> np.ndarray:
    """`tall` metres of the character round that bone, seen from so many degrees to its left."""
    scene = bpy.context.scene
    scene.frame_set(frame)
    for other in (obj for obj in scene.objects if obj.find_armature()):
        other.hide_render = other.parent != rig
    joint = rig.pose.bones[bone]
    centre, view = rig.matrix_world @ joint.head.lerp(joint.tail, 0.35), Vector((0, -1, 0.06))
    if bone == "head":
        view = joint.z_axis.copy()
    else:
        centre.z = 0.46 * tall
    view.xy = (view.x * math.cos(math.radians(degrees)) - view.y * math.sin(math.radians(degrees)),
               view.x * math.sin(math.radians(degrees)) + view.y * math.cos(math.radians(degrees)))
    camera = scene.camera
    camera.location, camera.rotation_euler = centre + 3 * view, view.to_track_quat("Z", "Y").to_euler()
    camera.data.ortho_scale, scene.render.resolution_x, scene.render.resolution_y = tall, WIDTH, height
    with tempfile.TemporaryDirectory() as folder:
        scene.render.filepath = f"{folder}/tile.png"
        bpy.ops.render.render(write_still=True)
        return np.reshape(bpy.data.images.load(scene.render.filepath).pixels[:], (height, WIDTH, 4))


def save(name: str, rows: list[list[np.ndarray]]) -> None:
    pixels = np.concatenate([np.concatenate(row, axis=1) for row in reversed(rows)]).astype(np.float32)
    image = bpy.data.images.new(name, pixels.shape[1], pixels.shape[0])
    image.pixels.foreach_set(pixels.ravel())
    image.file_format = "JPEG"
    image.save(filepath=str(DOCS / "images" / f"{name}.jpg"), quality=82)


def widest_step(rig: bpy.types.Object) -> int:
    def apart(frame: int) -> float:
        bpy.context.scene.frame_set(frame)
        return rig.pose.bones["foot.L"].head.y - rig.pose.bones["foot.R"].head.y

    return max(range(84, 120, 2), key=apart)


def main() -> None:
    personae.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    people, dogs = ([walker(f"{kind} {name}", kind) for name in ("calm", *EMOTIONS)] for kind in ("human", "dog"))
    for cast in (people, dogs):
        for rig, emotion in zip(cast[1:], EMOTIONS, strict=True):
            setattr(rig.personae.personality.resting, emotion, 0.75)
    pair = []
    for preset in ("cheerful", "gloomy"):
        pair.append(walker(preset))
        bpy.ops.personae.set_personality(preset=preset)
    scene = bpy.context.scene
    scene.frame_end = 120
    bpy.ops.personae.bake()
    dress(scene)
    bpy.data.objects.remove(bpy.context.object)  # the floor
    scene.world.color = 0.5, 0.52, 0.56
    scene.display.shading.show_shadows, scene.display.render_aa = False, "FXAA"
    save("emotions", [[tile(rig, 12, "head", 0, 0.3, 190) for rig in people],
                      [tile(rig, 12, "hips", 30, 1.95, 270) for rig in people],
                      [tile(rig, widest_step(rig), "hips", 80, 1.95, 270) for rig in people],
                      [tile(rig, 12, "chest", 75, 1.0, 125) for rig in dogs]])
    save("cheerful-gloomy", [[tile(rig, frame, "hips", degrees, 1.95, 270)
                              for rig in pair for frame, degrees in ((12, 25), (100, 40), (widest_step(rig), 85))]])


if __name__ == "__main__":
    main()
