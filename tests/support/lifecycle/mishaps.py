"""What an animator does to a shot with Blender's own tools. Each takes the objects that it is done to."""

import bpy
from support.lifecycle import shot

import personae

NAMES = ('Tür "1"', "back\\slash", "a.b.001", "人物", "it's [x]", "=1+1", "شارع, {0} %s", "ж" * 31)


def _own(blocks):
    return [each for each in blocks if each is not None and not (each.library or each.override_library)]


def _family(objects):
    return [*dict.fromkeys(each for obj in objects for each in (obj, *obj.children_recursive))]


def _odd(number):
    return NAMES[number % len(NAMES)]


def rename(objects):
    family = _family(objects)
    blocks = [*family, *(obj.data for obj in family), *(obj.personae.tree for obj in family),
              *(obj.personae.bake.action for obj in family)]
    for number, block in enumerate(_own(dict.fromkeys(blocks)), start=len(bpy.data.objects)):
        block.name = _odd(number)


def rename_bones(objects):
    for armature in _own({obj.data for obj in objects if obj.pose}):
        for number, bone in enumerate(list(armature.bones)):
            bone.name = f"{number} {_odd(number)}"[:30]


def rename_shapes(objects):
    for mesh in _own({obj.data for obj in _family(objects) if obj.type == "MESH" and obj.data.shape_keys}):
        for number, block in enumerate(mesh.shape_keys.key_blocks):
            block.name = f"{number} {_odd(number)}"[:30]


def duplicate(objects, linked=False):
    """Shift+D. The copies stand a step aside."""
    shot.activate(objects[0], *_family(objects))
    bpy.ops.object.duplicate(linked=linked)
    for obj in _own(bpy.context.selected_objects):
        obj.location.y += 1.5 * (obj.parent is None)


def duplicate_linked(objects):
    duplicate(objects, linked=True)


def duplicate_alone(objects):
    """Without their children."""
    shot.activate(*objects)
    bpy.ops.object.duplicate()


def delete(objects):
    shot.activate(*objects)
    bpy.ops.object.delete()


def purge(objects):
    """As the Outliner's Blender File view deletes, whatever points at them."""
    shot.activate(None)
    bpy.data.batch_remove(objects)


def purge_bakes(_objects):
    bpy.data.batch_remove(_own(bpy.data.actions))


def purge_trees(_objects):
    bpy.data.batch_remove(_own([*bpy.data.node_groups, *bpy.data.texts]))


def hide(objects):
    for obj in set(objects) & set(bpy.context.view_layer.objects):
        obj.hide_set(True)


def disable(objects):
    for obj in _own(_family(objects)):
        obj.hide_viewport = True


def exclude(objects):
    shot.activate(None)
    for layer in bpy.context.view_layer.layer_collection.children:
        layer.exclude |= any(obj in objects for obj in layer.collection.objects)


def push_down(objects, tweak=False):
    for obj in _own(objects):
        if (animation := obj.animation_data) and animation.action and not animation.use_tweak_mode:
            track = animation.nla_tracks.new()
            strip = track.strips.new("Strip", int(animation.action.frame_range[0]), animation.action)
            animation.action, animation.nla_tracks.active, strip.select = None, track, True
            animation.use_tweak_mode = tweak


def copy_scene(_objects):
    shot.activate(None)
    bpy.ops.scene.new(type="FULL_COPY")


def reenable(_objects):
    personae.unregister()
    personae.register()


def bring_in(path, how):
    """Starts a new file with the collections of another."""
    frames, rate = bpy.context.scene.frame_end, bpy.context.scene.render.fps
    bpy.ops.wm.read_homefile(use_empty=True, load_ui=False)
    scene = bpy.context.scene
    scene.frame_end, scene.render.fps, scene.personae.recording.countdown = frames, rate, 0
    with bpy.data.libraries.load(str(path), link=how != "append") as (there, here):
        here.collections, here.scenes = ([], there.scenes[:1]) if how == "scene" else (there.collections, [])
    for collection in here.collections:
        if how == "instance":
            instance = shot.scenes.mark(collection.name, 0)
            instance.instance_type, instance.instance_collection = "COLLECTION", collection
        elif how in ("override", "system override"):
            if not any(obj.override_library and obj.override_library.reference in collection.objects.values()
                       for obj in scene.objects):
                scene.collection.children.link(collection)  # Blender 5.3 overrides only what is in the scene
                collection.override_hierarchy_create(
                    scene, bpy.context.view_layer, do_fully_editable=how == "override")
                if collection in scene.collection.children.values():
                    scene.collection.children.unlink(collection)
        else:
            scene.collection.children.link(collection)
    if here.scenes:
        bpy.context.window.scene = here.scenes[0]
    bpy.context.view_layer.update()


MISHAPS = (rename, rename_bones, rename_shapes, duplicate, duplicate_linked, duplicate_alone, delete, purge,
           purge_bakes, purge_trees, hide, disable, exclude, push_down, copy_scene, reenable)
WAYS_IN = ("append", "link", "override", "system override", "instance", "scene")
