"""Tags on objects and on faces."""

import cmath
import zlib
from collections.abc import Iterable, Sequence

import bmesh
import bpy
import numpy as np
from bpy.types import Mesh, Object, PropertyGroup, Scene

from ...errors import Refusal
from ...world.places import prototypes
from ..guards import check_known
from ..properties.places import PLACE_VERSION

ATTRIBUTE = "personae_place"  # on faces: the mark of one of the object's tags, or 0


def types_of(scene: Scene) -> prototypes.Prototypes:
    text = scene.personae.places.types
    try:
        return prototypes.loads(text.as_string(), text.name) if text else prototypes.shipped()
    except UnicodeDecodeError:
        raise Refusal(f'The place types in "{text.name}" are not Unicode text. Save them as UTF-8') from None


def check_version(obj: Object) -> None:
    check_known(obj.personae.place.version, PLACE_VERSION, f'"{obj.name}" was tagged')


def check_editable(obj: Object, faces: bool = False) -> None:
    check_version(obj)
    if obj.library or (faces and (obj.override_library or obj.data.library)):
        raise Refusal(f'"{obj.name}" is linked from another file. Tag it there, or make it local')
    found = obj.data.attributes.get(ATTRIBUTE) if faces else None
    if found and (found.domain, found.data_type) != ("FACE", "INT"):
        raise Refusal(f'"{obj.name}" has an attribute "{ATTRIBUTE}" of another kind. Rename it')


def tag(obj: Object, kind: str, faces: Sequence[int] | np.ndarray | None = None, name: str = "",
        labels: Iterable[str] = (), direction: complex | None = None) -> PropertyGroup:
    """Makes a place of an object, or of some of its faces. `direction` makes it one-way, in the object's own axes.

    An empty's place holds those of its children, and an object's those of its faces. Returns the tag, whose
    `users` (with `own_users`), `speed` and `activities` can be set too.
    """
    check_editable(obj, faces is not None)
    obj.personae.place.version = PLACE_VERSION
    found = obj.personae.place.whole if faces is None else tag_faces(obj, [(kind, faces)])[0]
    found.kind, found.name = kind, name or found.name
    if words := ", ".join(label.replace(",", " ") for label in labels):
        found.labels = words
    if direction is not None:
        found.one_way, found.heading = bool(direction), cmath.phase(direction)
    obj.update_tag()
    return found


def tag_faces(obj: Object, places: Sequence[tuple[str, Sequence[int] | np.ndarray]]) -> list[PropertyGroup]:
    """Makes many places at once, each of a type and some faces. Returns their tags."""
    check_editable(obj, True)
    settings = obj.personae.place
    settings.version = PLACE_VERSION
    mark, marked = settings.faces[-1].mark if settings.faces else 0, []
    for kind, faces in places:
        # Not a running number, which faces joined in from another object would share by chance.
        mark = zlib.crc32(f"{obj.name_full}/{mark}/{kind}".encode()) >> 1 or 1
        added = settings.faces.add()
        added.kind, added.mark = kind, mark
        marked.append((faces, mark))
    if marked:
        _mark_faces(obj.data, marked)
    return settings.faces[len(settings.faces) - len(marked):]


def untag(obj: Object, faces: Sequence[int] | None = None) -> None:
    check_editable(obj, faces is not None)
    settings = obj.personae.place
    if faces is None:
        settings.property_unset("whole")
        settings.faces.clear()
    else:
        _mark_faces(obj.data, [(faces, 0)])
        drop_unused(obj)
    obj.update_tag()


def drop_unused(obj: Object) -> None:
    """Forgets the tags that no face has any more."""
    tags, used = obj.personae.place.faces, set(marks_of(obj.data).tolist())
    for index in reversed(range(len(tags))):
        if tags[index].mark not in used:
            tags.remove(index)


def marks_of(mesh: Mesh) -> np.ndarray:
    """For each face."""
    if mesh.is_editmode and not mesh.is_evaluated:
        shape = bmesh.from_edit_mesh(mesh)
        layer = shape.faces.layers.int.get(ATTRIBUTE)
        return np.array([face[layer] if layer else 0 for face in shape.faces], np.int32)
    marks, found = np.zeros(len(mesh.polygons), np.int32), mesh.attributes.get(ATTRIBUTE)
    if found and (found.domain, found.data_type) == ("FACE", "INT") and len(found.data) == len(marks):
        found.data.foreach_get("value", marks)
    return marks


def selected_faces(obj: Object) -> list[int]:
    """Of a mesh in Edit Mode."""
    return [index for index, face in enumerate(bmesh.from_edit_mesh(obj.data).faces) if face.select]


def active_tag(obj: Object) -> PropertyGroup | None:
    """In Edit Mode that of the active face, if it has one."""
    settings = obj.personae.place
    if obj.type == "MESH" and obj.data.is_editmode:
        faces = bmesh.from_edit_mesh(obj.data).faces
        layer = faces.layers.int.get(ATTRIBUTE)
        if layer and faces.active and (own := [each for each in settings.faces if each.mark == faces.active[layer]]):
            return own[0]
    return settings.whole if settings.whole.kind else None


def _mark_faces(mesh: Mesh, marked: list[tuple[Sequence[int] | np.ndarray, int]]) -> None:
    if mesh.is_editmode:
        shape = bmesh.from_edit_mesh(mesh)
        layer = shape.faces.layers.int.get(ATTRIBUTE) or shape.faces.layers.int.new(ATTRIBUTE)
        shape.faces.ensure_lookup_table()
        for faces, mark in marked:
            for index in faces:
                shape.faces[index][layer] = mark
        if len(faces) and (shape.faces.active is None or not shape.faces.active.select):
            shape.faces.active = shape.faces[faces[0]]
        bmesh.update_edit_mesh(mesh)
        return
    marks = marks_of(mesh)
    for faces, mark in marked:
        marks[np.asarray(faces, int)] = mark
    (mesh.attributes.get(ATTRIBUTE) or mesh.attributes.new(ATTRIBUTE, "INT", "FACE")).data.foreach_set("value", marks)
    mesh.update()


def edit_types(scene: Scene) -> bpy.types.Text:
    """The scene's own text of types, which starts as a copy of the shipped one."""
    if scene.personae.places.types is None:
        scene.personae.places.types = text = bpy.data.texts.new("Place Types.json")
        text.from_string(prototypes.PRESET.read_text(encoding="utf-8"))
        text.cursor_set(0)
    return scene.personae.places.types
