"""Small maps, drawn in metres and written as OpenStreetMap files."""

import math
from xml.sax.saxutils import quoteattr

import numpy as np

from personae.addon.progress import finish
from personae.addon.world.maps.district import District
from personae.addon.world.maps.drawing import Drawing
from personae.addon.world.maps.town import build_town
from personae.addon.world.places import prototypes
from personae.addon.world.places.place import Place
from personae.addon.world.walkable import Walkable


def crossroads(**tags):
    """Two roads through the origin, a park to the north-east and a shop to the south-west."""
    drawing = Drawing()
    drawing.way((-50, 0, 50), **{"highway": "residential", "name": "東通り", **tags})
    drawing.way((-50j, 0, 50j), **{"highway": "residential", "name": "شارع النيل", **tags})
    drawing.box(12 + 12j, 30 + 30j, leisure="park", name="Парк")
    drawing.box(-30 - 30j, -10 - 10j, building="yes", shop="supermarket", height="33'")
    drawing.node(20 + 20j, amenity="bench")
    drawing.node(-25 + 5j, highway="bus_stop")
    return drawing


def as_xml(drawing, latitude=48.0, longitude=11.0):
    """On a sphere, which is within 0.7 % of the Earth."""
    extract, ids = drawing.extract, {key: at + 1 for at, key in enumerate(drawing.extract.nodes)}

    def tags(found):
        return "".join(f"<tag k={quoteattr(key)} v={quoteattr(value)}/>" for key, value in found.items())

    lines = ['<?xml version="1.0" encoding="UTF-8"?>', '<osm version="0.6">']
    for key, place in extract.nodes.items():
        east = (longitude + place.real / 111_195 / math.cos(math.radians(latitude)) + 180) % 360 - 180
        lines.append(f'<node id="{ids[key]}" lat="{latitude + place.imag / 111_195:.7f}" lon="{east:.7f}">'
                     f"{tags(extract.node_tags.get(key, {}))}</node>")
    for key, way in extract.ways.items():
        nodes = "".join(f'<nd ref="{ids.get(node, 0)}"/>' for node in way.nodes)
        lines.append(f'<way id="{key}">{nodes}{tags(way.tags)}</way>')
    return "\n".join([*lines, "</osm>"])


def walkable_of(drawing, keeps_left=False):
    town = finish(build_town(District(drawing.extract, (-150 - 150j, 150 + 150j), keeps_left=keeps_left)))
    types, places, triangles, tags = prototypes.shipped().types, [], [], []
    for group, parts in town.groups.items():
        for part in parts:
            kind = part.patch.kind if part.patch else group.kind
            if kind:
                places.append(Place(group.name, kind, users=frozenset(types[kind].users),
                                    direction=part.patch.direction if part.patch else 0j))
            triangles.append(part.triangles)
            tags += [len(places) - 1 if kind else -1] * len(part.triangles)
    return Walkable(np.concatenate(triangles), tags=np.array(tags), places=places)


def kinds_at(walkable, *places, height=0.0):
    found = walkable.place_at([(complex(place).real, complex(place).imag, height) for place in places])
    return [walkable.places[at].kind if at >= 0 else "" for at in found]


def largest_island(walkable):
    """As a share of where the middle of a pedestrian can be."""
    clear = walkable.terrain().clearance(0.25)
    return np.bincount(clear.islands, clear.areas).max() / clear.areas.sum()
