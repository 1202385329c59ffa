"""Buildings, parks, squares, water and the like."""

import numpy as np

from .district import District
from .osm import Tags
from .patch import BUILT, LAND, WALKED, Group, Patch
from .shapes import area, rectangle, strip
from .values import amount, labels_of, name_of, says
from .ways import HIDDEN_PARKING

STOREY = 3.2
LOW = {"garage", "garages", "shed", "hut", "kiosk", "carport", "service", "roof", "bungalow"}
TALL = {"apartments", "office", "commercial", "hotel", "church", "hospital"}
PARKS = {"park", "playground", "dog_park", "common", "recreation_ground", "village_green"}
GREEN = {"grass", "meadow", "forest", "wood", "scrub", "grassland", "cemetery", "flowerbed", "pitch", "garden"}
STREAMS = {"river": 12.0, "canal": 8.0, "stream": 2.0}
GROUND = Group("Ground")


def land_patches(district: District) -> list[Patch]:
    low, high = district.box
    whole = rectangle((low + high) / 2, 1, (high - low).real, (high - low).imag)
    patches = [Patch(LAND, "", GROUND, [whole], "ground", -np.inf)]
    for tags, outer, inner in district.outlines():
        if (patch := _patch(tags)) and (rings := district.rings(outer, inner)):
            patch.rings = rings
            patch.rank -= np.log(sum(abs(area(ring)) for ring in rings))  # the smaller lies on the larger
            patches.append(patch)
    water, tracks = (Group(name, "no_traffic_zone") for name in ("Streams", "Railway"))
    for way in district.extract.ways.values():
        is_rail = way.tags.get("railway") in ("rail", "light_rail", "subway", "narrow_gauge")
        width = min(amount(way.tags, "width", STREAMS.get(way.tags.get("waterway", ""), 0)), 200)
        if (is_rail or way.tags.get("waterway") in STREAMS) and not (says(way.tags, "tunnel") or (
                is_rail and says(way.tags, "bridge"))):
            half, group, look = (2.0, tracks, "tracks") if is_rail else (width / 2, water, "water")
            rings = [ring for run in district.runs(way)
                     for ring in strip(np.array([district.extract.nodes[key] for key in run]), -half, half)]
            patches.append(Patch(LAND, group.kind, group, rings, look, 100, is_barrier=True))
    return patches


def _patch(tags: Tags) -> Patch | None:
    uses = {tags.get(key) for key in ("leisure", "landuse", "natural")}
    if tags.get("location") == "underground" or tags.get("parking") == "underground" or says(tags, "indoor"):
        return None
    if says(tags, "building"):
        return _building(tags)
    is_park = uses & PARKS or ("garden" in uses and "name" in tags)  # a garden without a name is mostly a flower bed
    if is_park and tags.get("access") not in ("private", "no"):
        return Patch(LAND, "park", Group(name_of(tags, "Park"), "park", labels_of(tags)), [], rank=10)
    if tags.get("place") == "square" or (tags.get("highway") in ("pedestrian", "footway") and says(tags, "area")):
        group = Group(name_of(tags, "Square"), "square", labels_of(tags))
        return Patch(WALKED if "highway" in tags else LAND, "square", group, [], at_road="ends", yields=True)
    if uses & {"water", "basin", "reservoir", "swimming_pool"} or tags.get("waterway") == "riverbank" or (
            tags.get("amenity") == "fountain"):
        group = Group(name_of(tags, "Water"), "no_traffic_zone")
        return Patch(LAND, group.kind, group, [], "water", 100, is_barrier=True)
    if tags.get("amenity") == "parking" and tags.get("parking") not in HIDDEN_PARKING:
        return Patch(LAND, "", GROUND, [], "parking")
    return Patch(LAND, "", GROUND, [], "green", -20) if uses & GREEN else None


def _building(tags: Tags) -> Patch:
    kind = tags["building"]
    storeys = amount(tags, "building:levels", 1 if kind in LOW else 4 if kind in TALL else 2)
    top = float(np.clip(amount(tags, "height", amount(tags, "building:height", storeys * STOREY + 0.6)), 2.2, 900))
    bottom = amount(tags, "min_height", amount(tags, "building:min_level") * STOREY)
    if kind in ("roof", "carport"):
        top = max(top, 4.4)
        bottom = top - 0.4
    address = " ".join(filter(None, (tags.get("addr:housenumber"), tags.get("addr:street"))))
    return Patch(BUILT, "building", Group(name_of(tags, address or "Building"), "building", labels_of(tags)), [],
                 bottom=bottom if 2.5 <= bottom < top else 0, top=top, is_barrier=not 2.5 <= bottom < top)
