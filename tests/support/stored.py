"""What the open file holds and plays, as plain data. Each stored .blend has this in a text, from when it was saved."""

import json
from pathlib import Path

import bpy
import numpy as np

FOLDER = Path(__file__).parents[1] / "stored"
AS_SAVED = "As Saved.json"
FRAMES = 2, 13, 24


def open_sample(name):
    bpy.ops.wm.open_mainfile(filepath=str(FOLDER / name))
    text = bpy.data.texts.get(AS_SAVED)
    return text and json.loads(text.as_string())


def own_fields(rna):
    return [field for field in rna.properties if field.is_runtime or field.identifier == "name"]


def roots():
    """All that holds settings of ours, by a name."""
    for kind in (bpy.data.objects, bpy.data.scenes):
        for block in kind:
            yield from ((f"{block.name}.{name}", getattr(block, name)) for name in dir(block) if "personae" in name)
    for tree in bpy.data.node_groups:
        if tree.bl_idname == "PersonaeTree":
            yield tree.name, tree
            yield from ((f"{tree.name}/{node.name}", node) for node in tree.nodes)


def fields(struct, path):
    """Each that has been set, as its path, its owner and its name."""
    for field in own_fields(struct.bl_rna):
        name = field.identifier
        if not struct.is_property_set(name):
            continue
        value = getattr(struct, name)
        if field.type == "COLLECTION":
            for at, row in enumerate(value):
                yield from fields(row, f"{path}.{name}[{at}]")
        elif isinstance(value, bpy.types.PropertyGroup):
            yield from fields(value, f"{path}.{name}")
        else:
            yield f"{path}.{name}", struct, name


def settings():
    def plain(value):
        if isinstance(value, bpy.types.ID):
            return value.name
        if isinstance(value, set):
            return sorted(value)
        return value if value is None or isinstance(value, str) else np.round(np.array(value, float), 4).tolist()

    found = {path: plain(getattr(owner, name)) for root, struct in roots()
             for path, owner, name in fields(struct, root)}
    return found | {f"{tree.name} links": sorted(f"{link.from_node.name}>{link.to_node.name}" for link in tree.links)
                    for tree in bpy.data.node_groups if tree.bl_idname == "PersonaeTree"}


def played():
    """By object, for each frame: some points of a mesh, the bones of a rig, and where instances are."""
    seen = {}
    for frame in FRAMES:
        bpy.context.scene.frame_set(frame)
        points = {}
        for each in bpy.context.evaluated_depsgraph_get().object_instances:
            obj, matrix = each.object, each.matrix_world
            vertices = obj.data.vertices[:] if obj.type == "MESH" else []
            local = [bone.head for bone in obj.pose.bones] if obj.pose else [vertex.co for vertex in vertices[::400]]
            found = points.setdefault((each.parent if each.is_instance else obj).name, [])
            found += [matrix.translation[:], *((matrix @ point)[:] for point in local)]
        for obj in bpy.context.scene.objects:
            if key := obj.type == "MESH" and obj.data.shape_keys:
                points[f"{obj.name} shapes"] = [(block.value, 0, 0) for block in key.key_blocks[1:]]
        for name, found in points.items():
            seen.setdefault(name, []).append(np.round(found, 4).tolist())
    return seen
