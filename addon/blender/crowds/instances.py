"""Makes instanced members: each body's flipbook as a light mesh, its looks, and the object that shows them."""

from contextlib import ExitStack

import bmesh
import bpy
import numpy as np
from bpy.types import Collection, Mesh, Object

from ...errors import Refusal
from ...mind.feelings import presets
from ...motion.gait import Scale
from ...progress import Work, portion
from ...stage.crowds.flipbook import POSES, Flipbook, make_flipbooks, sitter
from ...stage.stage import Role
from .. import compat
from ..feelings.personality import temperament_of
from ..geometry import transformed, triangle_count
from ..output import keys
from ..properties.crowds import PEOPLE_LABEL
from ..units import metres_per_unit
from . import store
from .player import player, pose_maker
from .wardrobe import Model, Wardrobe, copied, remove

MOST_BODIES = 12
MANNERS = ("neutral", "kind", "confident", "stoic", "curious", "shy")  # one for each mannequin
COLORS, MOST_LOOKS = 3, 24  # for each body, and in all
TRIANGLES = 3600  # that a body is brought down to


def add_instances(crowd: Object, collection: Collection, marks: store.Marks, wardrobe: Wardrobe,
                  rng: np.random.Generator) -> Work[None]:
    settings, count, made = crowd.personae.crowd, len(marks.points), list[Object]()
    bodies = min(len(wardrobe), MOST_BODIES if settings.characters else len(MANNERS), -(-count // COLORS))
    looks, colors = [], int(rng.integers(1 << 20))

    def new(name: str, mesh: Mesh | None = None) -> Object:
        made.append(bpy.data.objects.new(f"{crowd.name} {name}", mesh or bpy.data.meshes.new(f"{crowd.name} {name}")))
        return made[-1]

    with ExitStack() as on_failure:
        on_failure.callback(remove, made)
        roles = []
        for body in range(bodies):
            roles.append(_role(wardrobe.model(body), body))
            yield 0.1 * body / bodies
        books = yield from portion(make_flipbooks(roles), 0.1, 0.3)
        for body, book in enumerate(books):
            model, positions, base = wardrobe.model(body), new("Poses"), new("Look")
            yield from portion(_pose_all(model, book, base.data, positions.data),
                               *(0.3 + 0.7 * each / bodies for each in (body, body + 1)))
            own = list(base.data.materials)
            base.modifiers.new("Poses", "NODES").node_group = pose_maker(f"{crowd.name} Poses", positions)
            for nth in range(min(COLORS, MOST_LOOKS // bodies) if wardrobe.varies else 1):
                look = new("Look", base.data.copy()) if nth else base
                if nth:
                    look.modifiers.new("Poses", "NODES").node_group = base.modifiers[0].node_group
                colors += 1
                worn = wardrobe.tints.of(own, colors) if model.source and wardrobe.varies else own
                for slot, material in enumerate(worn) if model.source else wardrobe.materials(colors).items():
                    look.data.materials[slot] = material
                looks.append({"source": model.source, "body": -1 if model.source else body, "colours": colors,
                              "poses": look, "cycle": book.cycle})
        people, tracks = new("People"), new("Tracks")
        store.write_marks(people.data, marks, rng.permutation(count) % len(looks))
        nodes = player(crowd.name, tracks, [each["poses"] for each in looks])
        people.modifiers.new("Crowd", "NODES").node_group = nodes
        people[PEOPLE_LABEL] = True
        collection.objects.link(people)
        on_failure.pop_all()
    settings.people, settings.tracks = people, tracks
    settings.looks.clear()
    for fields in looks:
        entry = settings.looks.add()
        for name, value in fields.items():
            setattr(entry, name, value)


def instance_blocks(crowd: Object) -> list[Object]:
    """Without those that a copy of the crowd, or its original, has too."""
    others = [obj for obj in bpy.data.objects if obj != crowd and obj.personae.crowd.version and obj.users_collection]
    return list(_blocks_of(crowd).difference(*map(_blocks_of, others)))


def _blocks_of(crowd: Object) -> set[Object]:
    settings = crowd.personae.crowd
    looks = [look.poses for look in settings.looks if look.poses]
    positions = [node.inputs["Object"].default_value for look in looks for modifier in look.modifiers
                 if modifier.type == "NODES" and modifier.node_group
                 for node in modifier.node_group.nodes if node.type == "OBJECT_INFO"]
    return set(filter(None, (settings.people, settings.tracks, *looks, *positions)))


def _skins(model: Model) -> list[Object]:
    return [part for part in model.parts if part.type == "MESH" and part.data.polygons and not part.hide_render]


def _role(model: Model, body: int) -> Role:
    fit, name, skins = model.fit, (model.source or model.rig).name_full, _skins(model)
    if fit.body.kind != "human" or not skins:
        raise Refusal(f'"{name}" {"walks on four legs" if skins else "has no mesh"}, so it can\'t be instanced. '
                      "Take it out of the collection, or choose Keyed")
    manner = temperament_of(model.rig) if model.source else presets.shipped()[MANNERS[body]].temperament
    return sitter(name, fit.body, Scale.of(fit.body, metres_per_unit(bpy.context.scene)), manner)


def _pose_all(model: Model, book: Flipbook, base: Mesh, positions: Mesh) -> Work[None]:
    """Fills both meshes, on the origin and facing +x."""
    fit, skins = model.fit, _skins(model)
    with ExitStack() as tidy:
        # In a scene of its own, a frame costs only this body.
        workshop, action = bpy.data.scenes.new("Workshop"), compat.new_action("Flipbook", model.rig.name)
        tidy.callback(bpy.data.batch_remove, (workshop, action))
        copies = copied(model.rig, model.parts, workshop.collection, "Flipbook")
        tidy.callback(remove, copies)
        parts = [copy for copy, part in zip(copies[1:], model.parts, strict=True) if part in skins]
        _lighten(workshop, parts)
        keys.write_channels(action, fit.channels(book.poses), 0)
        compat.assign(copies[0].animation_data or copies[0].animation_data_create(), action)
        pages = []
        for frame in range(POSES):
            workshop.frame_set(frame)
            pages += [_points(part.evaluated_get(workshop.view_layers[0].depsgraph)) for part in parts]
            yield frame / POSES
        _join(parts, base)
    poses = np.concatenate(pages).reshape(POSES, -1, 3)
    lowest = poses[..., 2].min(axis=1, keepdims=True)
    poses[..., 2] -= lowest - lowest[0]  # a blend of two poses has its feet a little off the floor
    points = poses.reshape(-1, 3)
    positions.vertices.add(len(points))
    store.write(positions, "position", points)
    store.write(base, "position", points[:len(base.vertices)])
    base.update()


def _lighten(workshop: bpy.types.Scene, parts: list[Object]) -> None:
    """Gives each a mesh of its own with few faces, which only its armature changes."""
    triangles = sum(triangle_count(part.data) for part in parts)
    layer = workshop.view_layers[0]
    for part in parts:
        part.hide_viewport = False
        part.animation_data_clear()
        for modifier in part.modifiers:
            modifier.show_viewport = modifier.show_render and modifier.type in ("MIRROR", "MASK")
        part.modifiers.new("Lighten", "DECIMATE").ratio = min(TRIANGLES / triangles, 1)
    layer.update()
    light = [bpy.data.meshes.new_from_object(part.evaluated_get(layer.depsgraph), preserve_all_data_layers=True,
                                             depsgraph=layer.depsgraph) for part in parts]
    for part, mesh in zip(parts, light, strict=True):
        part.data = mesh
        for modifier in part.modifiers:
            modifier.show_viewport = modifier.type == "ARMATURE"


def _points(obj: Object) -> np.ndarray:
    points, matrix = np.empty((len(obj.data.vertices), 3), np.float32), np.array(obj.matrix_world, np.float32)
    obj.data.attributes["position"].data.foreach_get("vector", points.ravel())
    return transformed(points, matrix)


def _join(parts: list[Object], mesh: Mesh) -> None:
    joined = bmesh.new()
    uv_name = next((part.data.uv_layers.active.name for part in parts if part.data.uv_layers.active), "")
    for part in parts:
        first = len(joined.faces)
        part.vertex_groups.clear()
        if part.data.uv_layers.active:
            part.data.uv_layers.active.name = uv_name
        joined.from_mesh(part.data)
        for face in list(joined.faces)[first:]:
            face.material_index += len(mesh.materials)
            if part.matrix_world.is_negative:
                face.normal_flip()
        for material in [slot.material for slot in part.material_slots] or [None]:
            mesh.materials.append(material)
    joined.to_mesh(mesh)
    joined.free()
