"""One tiny shot that uses every feature, with the files that its import buttons need."""

import bpy
import numpy as np
from support import maps, performers, rigs, scenes

from personae.addon.blender.modes import leave_mode
from personae.addon.world.maps.drawing import Drawing

ops = bpy.ops.personae
FRAMES, RATE = 10, 4  # few frames, and time enough to pick something up
SHAPES = ("jawOpen", "mouthSmileLeft", "mouthSmileRight", "eyeBlinkLeft", "browInnerUp")


def activate(obj, *others):
    """As far as the view layer has them."""
    objects = bpy.context.view_layer.objects
    leave_mode(bpy.context)
    bpy.context.view_layer.update()
    for each in objects:
        each.select_set(each == obj or each in others)
    objects.active = obj if obj in objects.values() else None
    return obj


def puppet(name, at=(0, 0, 0)):
    """A character with a tube round each bone and a few face shapes: a hundredth of a mannequin's weight."""
    rig = rigs.build_rig("biped")
    rig.name = rig.data.name = name
    limbs = [(bone, child) for bone in rig.data.bones for child in bone.children[:1]]
    points, faces = [], []
    for bone, child in limbs:
        along = child.head_local - bone.head_local
        across = 0.04 * along.orthogonal().normalized()
        ring = [across, across.cross(along.normalized()), -across, -across.cross(along.normalized())]
        faces += [[len(points) + 4 * row + corner for corner in (k, (k + 1) % 4, 4 + (k + 1) % 4, 4 + k)]
                  for row in range(3) for k in range(4)]
        points += [bone.head_local + along * row / 3 + out for row in range(4) for out in ring]
    skin = solid(f"{name} Skin", points, faces)
    for number, (bone, _) in enumerate(limbs):
        skin.vertex_groups.new(name=bone.name).add(range(16 * number, 16 * number + 16), 1, "REPLACE")
    for shape in ("Basis", *SHAPES):
        skin.shape_key_add(name=shape).value = 0
    skin.parent, skin.modifiers.new("Armature", "ARMATURE").object = rig, rig
    rig.location.xy = at[:2]
    activate(rig)
    ops.make_character()
    return rig


def solid(name, points, faces):
    obj = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    obj.data.from_pydata(points, [], faces)
    bpy.context.scene.collection.objects.link(obj)
    return obj


def gather(name, *objects):
    collection = bpy.data.collections.new(name)
    bpy.context.scene.collection.children.link(collection)
    for obj in objects:
        for each in (obj, *obj.children_recursive):
            each.users_collection[0].objects.unlink(each)
            collection.objects.link(each)
    return collection


def write_files(folder):
    drawing = Drawing()
    drawing.way((-12 + 60j, 12 + 60j), highway="footway")
    drawing.box(-8 + 64j, 2 + 72j, building="yes")
    (folder / "map.osm").write_text(maps.as_xml(drawing))
    (folder / "take.bvh").write_text(performers.bvh_text(seconds=0.6))


def build(folder):
    """Unbaked. Ann, who has a muscle and a take, waves; Bob kicks a ball; Cy has a Goal; two crowds roam."""
    write_files(folder)
    scene = bpy.context.scene
    scene.frame_end, scene.render.fps = FRAMES, RATE
    scene.personae.recording.countdown = 0
    scene.personae.learning.decisions, scene.personae.learning.rounds = 500, 1
    floor = solid("Floor", [(-6, -6, 0), (6, -6, 0), (6, 6, 0), (-6, 6, 0)], [(0, 1, 2, 3)])
    activate(floor)
    ops.tag_place(kind="sidewalk")
    cup = scenes.block("Cup", (2.1, -0.45, 1), (0.08, 0.08, 0.1))
    ops.mark_prop(kind="PORTABLE")
    door = scenes.block("Door", (-4, 4, 1), (0.9, 0.05, 2))
    ops.mark_prop(kind="DOOR")
    gate = scenes.block("Gate", (4, 4, 0.5), (0.9, 0.05, 1))
    ops.mark_smart(kind="GATE")
    gather("Set", floor, door, gate, scenes.block("Belly", (0.32, 0.02, 3), (0.16, 0.05, 0.05)))
    gather("Extras", puppet("Extra", (-3, 0, 0)))
    cy, bob, ann = puppet("Cy", (-1.5, 0, 0)), puppet("Bob", (2, 0, 0)), puppet("Ann")
    ops.set_personality(preset="cheerful")
    ops.add_muscle(origin="Bip01_L_UpperArm", insertion="Bip01_L_Forearm", name="Biceps.L")
    ops.add_muscle_point()
    ops.import_capture(filepath=str(folder / "take.bvh"))
    ops.duplicate_motion(motion="wave", label="Hail")
    scenes.add_step(ann, "walk", scenes.mark("Mark", 0, -3))
    scenes.add_step(ann, "hail", together=True)
    scenes.add_step(bob, "pick_up", cup)
    scenes.add_step(cy, "goal", bpy.data.objects["Mark"])
    gather("Cast", ann, bob, cy, cup, bpy.data.objects["Mark"])
    ops.add_event(name="Greeting")
    for _ in range(2):
        ops.add_event_row(part="steps")
    ops.add_crowd(count=1, characters="Extras", name="Keyed", form="KEYED")
    ops.add_crowd(count=2, characters="Extras", name="Throng", form="INSTANCED")
    name_roles()
    activate(ann)


def lighten():
    """Leaves only Ann and Cy to be baked."""
    bpy.data.objects["Bob"].personae.tree = None
    bpy.data.objects["Gate"].personae.smart.kind = "NONE"
    for crowd in ("Keyed", "Throng"):
        bpy.data.objects[crowd].personae.crowd.locked = True
    bpy.context.scene.frame_end = 6


def spare_the_instances():
    """Each undo would work their Geometry Nodes out again."""
    for obj in bpy.data.objects:
        for modifier in obj.modifiers:
            modifier.show_viewport = modifier.type != "NODES"


def name_roles():
    for obj in bpy.context.scene.objects:
        obj["role"] = obj.name


def playing(role):
    """The objects of the scene that had this name at first, and their copies."""
    return sorted((obj for obj in bpy.context.scene.objects if obj.get("role") == role), key=lambda obj: obj.name_full)


def poses(objects):
    """Where their bones, or they, are on the last frame, and the values of their shape keys."""
    scene = bpy.context.scene
    frame = scene.frame_current
    scene.frame_set(scene.frame_end)
    found = [np.concatenate([np.ravel(obj.matrix_world), *(bone.head for bone in getattr(obj.pose, "bones", ())), [
        block.value for block in getattr(getattr(obj.data, "shape_keys", None), "key_blocks", ())]]) for obj in objects]
    scene.frame_set(frame)
    return np.concatenate([[], *found])
