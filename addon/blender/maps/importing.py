"""Import Map."""

from pathlib import Path

import bpy
from bpy.types import Collection, Context, Object

from ...errors import Refusal
from ...progress import Work, portion
from ...world.maps.district import District, lay_flat
from ...world.maps.osm import read_extract
from ...world.maps.town import Town, build_town
from ..leftovers import no_leftovers
from ..modes import mode_left
from ..objects import add_collection, add_object
from ..places.tags import tag, types_of
from ..units import metre_in
from .build import add_town
from .looks import material

CREDIT = "© OpenStreetMap contributors"
LICENCE = f"Map data {CREDIT}, under the Open Database License (ODbL): https://www.openstreetmap.org/copyright"


def import_map(context: Context, path: Path, width: float, side: str) -> Work[list[str]]:
    """Returns notes on what was left out."""
    scene = context.scene
    if scene.library:
        raise Refusal(f'Scene "{scene.name}" is linked from another file. Import the map into a local scene')
    extract = yield from portion(read_extract(path), 0, 0.15)
    district = lay_flat(extract, path.name, width, side)
    town = yield from portion(build_town(district), 0.15, 0.8)
    _check_types(scene, town)
    with mode_left(context), no_leftovers():
        name = path.name.split(".")[0].encode(errors="replace").decode() or "Map"
        collection = add_collection(scene.collection, f"{name} Map")
        root = add_object(collection, f"{name} Map")
        root.scale = (metre_in(scene),) * 3
        tag(root, "quarter", name=name)
        yield from portion(add_town(context, town, collection, root), 0.8, 1)
        _credit(collection, root, district)
    scene.personae.transit.keeps_left = district.keeps_left
    _see_as_far_as(context, 3 * abs(district.box[1] - district.box[0]) * root.scale.x)
    return district.notes


def _check_types(scene: bpy.types.Scene, town: Town) -> None:
    used = {"quarter", *(group.kind for group in town.groups),
            *(part.patch.kind for parts in town.groups.values() for part in parts if part.patch)}
    if missing := sorted(used - {"", *types_of(scene).types}):
        raise Refusal(f"The map needs the place types {', '.join(missing)}. Add them with Edit Types")


def _credit(collection: Collection, root: Object, district: District) -> None:
    """At the map's edge, in the Text Editor, and as a property that goes with the objects when they are exported."""
    root["attribution"], root["latitude"], root["longitude"] = LICENCE, district.origin.imag, district.origin.real
    if "Map Attribution" not in bpy.data.texts:
        bpy.data.texts.new("Map Attribution").from_string(f"{LICENCE}\nShow this credit with any picture of the map.\n")
    low, high = district.box
    words = bpy.data.curves.new("Attribution", "FONT")
    words.body, words.size, words.align_y, words.resolution_u = CREDIT, (high - low).real / 30, "TOP", 3
    words.materials.append(material("paint"))
    sign = add_object(collection, "Attribution", words)
    sign.parent, sign.location, sign.personae.place.is_dressing = root, (low.real, low.imag - 1, 0), True


def _see_as_far_as(context: Context, distance: float) -> None:
    for area in context.screen.areas if context.screen else ():
        if area.type == "VIEW_3D" and (view := area.spaces.active).clip_end < distance:
            view.clip_start, view.clip_end = max(view.clip_start, distance / 20_000), distance
