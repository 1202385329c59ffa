"""The city's set: a map drawn by code and built as an imported one is, and a supermarket that can be entered."""

import math
from itertools import pairwise, product

import bpy
import numpy as np
from bpy.types import Collection, Context, Object

from ...body.plane import raised
from ...progress import finish
from ...world.arrays import quads
from ...world.maps.district import District
from ...world.maps.drawing import Drawing
from ...world.maps.shapes import rectangle
from ...world.maps.solids import prism
from ...world.maps.town import Part, build_town
from ..maps.build import add_shape, add_town
from ..maps.looks import material
from ..objects import add_object
from ..places.tags import tag

AVENUES = {"Mill Avenue": -66, "Church Avenue": -22, "Lake Avenue": 22, "Station Avenue": 66}
STREETS = {"Harbour Street": -57, "Garden Street": -19, "Market Street": 19, "Hill Street": 57}
EDGE = 96 + 87j
KERB, FRONT = 3.6, 6.0  # from the middle of a road
STOPS = {"Park": -8 + 14.5j, "Station": 61.5 - 4j, "Harbour": -2 - 52.5j, "Mill": -61.5 - 2j}  # clockwise
MARKET = -16 + 29j, 4 + 42j


def add_city(context: Context, collection: Collection) -> None:
    drawing = Drawing()
    for name, x in AVENUES.items():
        drawing.way([complex(x, y) for y in (-EDGE.imag, *STREETS.values(), EDGE.imag)], **_road(name))
    for name, y in STREETS.items():
        drawing.way([complex(x, y) for x in (-EDGE.real, *AVENUES.values(), EDGE.real)], **_road(name))
    drawing.node(22 + 19j, highway="traffic_signals")
    for name, place in STOPS.items():
        drawing.node(place, highway="bus_stop", name=f"{name} Stop")

    city = _add_place(collection, "Lakeside", "city", None)
    quarters = [_add_place(collection, name, "quarter", city) for name in ("Old Town", "New Town")]
    xs = -EDGE.real - FRONT, *AVENUES.values(), EDGE.real + FRONT
    ys = -EDGE.imag - FRONT, *STREETS.values(), EDGE.imag + FRONT
    parcels: dict[str, Object] = {}
    rng = np.random.default_rng(4)
    for number, ((west, east), (south, north)) in enumerate(product(pairwise(xs), pairwise(ys)), start=1):
        low, high = complex(west + FRONT, south + FRONT), complex(east - FRONT, north - FRONT)
        block = _add_place(collection, f"Block {number}", "block", quarters[west > 0])
        if low + high == 0:
            names = _draw_park(drawing, low, high)
        elif low.real == MARKET[0].real and low.imag < MARKET[0].imag < high.imag:
            names = _draw_market_block(drawing, low, high)
        else:
            names = _draw_houses(drawing, low, high, number, rng)
        parcels |= {name: _add_place(collection, f"{name} Parcel", "parcel", block) for name in names}

    town = finish(build_town(District(drawing.extract, (-EDGE * 3, EDGE * 3))))
    for group, obj in finish(add_town(context, town, collection, city)).items():
        obj.parent = parcels.get(group.name) or quarters[AVENUES.get(group.name, 0) > 0]
    _add_supermarket(collection, parcels["Market Square"])


def _road(name: str) -> dict[str, str]:
    return {"highway": "residential", "name": name, "width": str(2 * KERB)}


def _add_place(collection: Collection, name: str, kind: str, parent: Object | None) -> Object:
    empty = add_object(collection, name)
    empty.parent, empty.empty_display_size = parent, 0.1
    tag(empty, kind, name=name)
    return empty


def _draw_houses(drawing: Drawing, low: complex, high: complex, block: int, rng: np.random.Generator) -> list[str]:
    """Two rows, back to back. They are low in the south, where the camera looks from."""
    names: list[str] = []
    for south, north in pairwise(np.linspace(low.imag, high.imag, 3)):
        for west, east in pairwise(np.linspace(low.real, high.real, 4)):
            names.append(f"House {block}{'ABCDEF'[len(names)]}")
            storeys = rng.integers(2, 4) if north < 0 else rng.integers(2, 6)
            drawing.box(complex(west, south), complex(east, north), building="house", name=names[-1],
                        height=str(3.2 * storeys + 0.7))
    return names


def _draw_park(drawing: Drawing, low: complex, high: complex) -> list[str]:
    drawing.box(low, high, leisure="park", name="Lake Park")
    ring = 5.5 * np.exp(2j * np.pi * np.arange(17) / 16)
    drawing.way(ring, highway="footway")
    drawing.way(ring * 0.55, natural="water", name="Pond")
    for gate, point in zip((high.real, 1j * high.imag, low.real, 1j * low.imag), ring[::4], strict=False):
        drawing.way((gate, point), highway="footway")
    for point in ring[2::4]:
        drawing.node(point * 1.33, amenity="bench")
    for tree in 13.5 - 5j, 12.5 - 10j, 6.5 - 10.5j, 13 + 4j:
        drawing.node(tree, natural="tree")
    return ["Lake Park"]


def _draw_market_block(drawing: Drawing, low: complex, high: complex) -> list[str]:
    drawing.box(low, complex(high.real, MARKET[1].imag), place="square", name="Market Square")
    drawing.box(complex(low.real, MARKET[1].imag), complex(1, high.imag), building="yes", name="Library", height="13.5")
    drawing.box(complex(1, MARKET[1].imag), high, building="yes", name="Town Hall", height="10.3")
    for tree in 13 + 30j, 13 + 38j:
        drawing.node(tree, natural="tree")
    return ["Market Square", "Library", "Town Hall"]


def _add_supermarket(collection: Collection, parcel: Object) -> None:
    """It has no roof and a low front, so that the shoppers show."""
    low, high = MARKET
    middle, size = (low + high) / 2, high - low

    def slab(centre: complex, length: float, width: float, bottom: float, top: float, look: str) -> Part:
        return Part(prism(rectangle(middle + centre, 1, length, width), bottom, top), look)

    front, side = -0.5j * size.imag, size.real / 2 - 0.15
    shell = [slab(-front - 0.15j, size.real, 0.3, 0, 3.4, "chalk"), slab(front, size.real, 0.34, 2.7, 3.9, "leaves")]
    for sign in 1, -1:
        shell += [slab(sign * side, 0.3, size.imag, 0, 3.4, "chalk"),
                  slab(front + sign * 6.2, 7.4, 0.3, 0, 0.8, "chalk"),
                  slab(front + sign * 2.5, 0.3, 0.32, 0, 2.7, "chalk")]
    building = add_shape(collection, parcel, "Supermarket Walls", shell)
    tag(building, "building", name="Market Hall")
    floor = _add_place(collection, "Ground Floor", "floor", building)
    room = add_shape(collection, floor, "Supermarket", [
        Part(quads(raised(rectangle(middle, 1, size.real, size.imag)[None], 0.01)), "cream")])
    tag(room, "room", name="Supermarket", labels=("supermarket",))
    aisles = (-7.2, -3.6, 0, 3.6, 7.2)
    add_shape(collection, room, "Shelves", [slab(x + 1.5j, 0.9, 5.5, 0, 1.1, "wood") for x in aisles])
    goods = [slab(x + 1j * (0.9 * at - 0.75), 0.7, 0.7, 1.1, 1.35, ("sign", "brick", "park", "water")[(at + row) % 4])
             for row, x in enumerate(aisles) for at in range(6)]
    add_shape(collection, room, "Goods", goods).personae.place.is_dressing = True
    words = bpy.data.curves.new("Shop Sign", "FONT")
    words.body, words.align_x, words.size, words.space_character = "SUPERMARKET", "CENTER", 1.2, 1.2
    words.materials.append(material("chalk"))
    sign_board = add_object(collection, "Shop Sign", words)
    sign_board.location, sign_board.rotation_euler.x = (middle.real, low.imag - 0.2, 2.9), math.pi / 2
    sign_board.personae.place.is_dressing = True
