"""Stops, shop doors, benches, trees and signals: what a map gives as points."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...body.plane import cross
from .crossings import WIDTH, Crossing
from .district import District
from .lines import Segments
from .osm import Tags
from .patch import LAND, SPOT, Patch
from .paving import Layer
from .shapes import inside, rectangle
from .streets import Streets
from .values import labels_of, name_of
from .ways import SIDEWALK, is_crossing

STOP, DOOR = 7.0, 2.0  # their lengths
DOOR_REACH, BENCH_REACH, STOP_REACH = 60.0, 8.0, 7.0  # from a way
VISITED = {"cafe", "restaurant", "fast_food", "bar", "pub", "bank", "pharmacy", "library", "school", "cinema",
           "theatre", "post_office", "hospital", "place_of_worship", "townhall", "marketplace", "dentist", "doctors"}


@dataclass(frozen=True)
class Thing:
    place: complex
    facing: complex = 1


class Furniture:
    def __init__(self, district: District, streets: Streets) -> None:
        self._district, self._streets = district, streets
        self._walks = Segments([line for line in streets.walks
                                if not (is_crossing(line.tags) or line.kind == "stairs" or line.is_passage
                                        or line.heights.any())])
        self.signs: list[Thing] = []

    def stops(self) -> list[Patch]:
        """On the sidewalk beside the nearest road, or else at its kerb."""
        roads = [road for road in self._streets.roads if not road.heights.any()]
        found, places = self._find(lambda tags: tags.get("highway") == "bus_stop" or (
            tags.get("public_transport") == "platform" and tags.get("bus") == "yes"))
        if not roads:
            return []
        segments, names, patches = Segments(roads), Counter[str](), []
        for tags, place, at, middle in zip(found, places, *segments.nearest(places), strict=True):
            road, along = segments.lines[at], segments.along[at]
            side = cross(along, place - middle)
            out = along * (1j if (side > 0 if abs(side) > 0.5 else self._streets.keeps_left) else -1j)
            kerb = middle + out * road.width / 2 if abs(side) < road.width / 2 + STOP_REACH else place
            depth = SIDEWALK
            for *_, walk in self._beside_walks([tags], np.array([kerb + out * SIDEWALK])):
                depth = max(depth, ((walk - kerb) / out).real) if abs(walk - kerb) < STOP_REACH else depth
            ring = rectangle(kerb + out * depth / 2, along, STOP, depth)
            names[name := name_of(tags, "Bus Stop")] += 1
            patches.append(Patch(SPOT, "bus_stop", self._streets.group(road), [ring], rank=1,
                                 name=f"{name} {names[name]}" if names[name] > 1 else name, labels=labels_of(tags)))
            self.signs.append(Thing(kerb + along * STOP / 2 + out * 0.15, along))
        return patches

    def doors(self) -> list[Patch]:
        """Buildings are closed, so the bit of sidewalk nearest to a shop answers to its name."""
        found, places = self._find(lambda tags: "shop" in tags or tags.get("amenity") in VISITED or (
            "building" in tags and "name" in tags))
        patches: dict[complex, Patch] = {}
        for tags, place, at, door in self._beside_walks(found, places):
            if abs(door - place) < DOOR_REACH:
                line = self._walks.lines[at]
                patch = patches.setdefault(np.round(door / (2 * DOOR)), Patch(
                    SPOT, "sidewalk", self._streets.group(line),
                    [rectangle(door, self._walks.along[at], DOOR, line.width)], line.kind, name=name_of(tags, "Shop"),
                    is_passage=True))
                patch.labels = tuple(dict.fromkeys([*patch.labels, *labels_of(tags), name_of(tags, "Shop")]))
        return list(patches.values())

    def benches(self, ground: Layer) -> list[Thing]:
        """Beside the nearest way and facing it, clear of those who pass and of each other."""
        found, places = self._find(lambda tags: tags.get("amenity") == "bench")
        choices = [[Thing(place)] for place in places]
        for row, (_, place, at, middle) in enumerate(self._beside_walks(found, places)):
            along, least = self._walks.along[at], self._walks.lines[at].width / 2 + 0.35
            if abs(place - middle) < BENCH_REACH:
                out = 1j * along * (1 if ((place - middle) / along).imag > 0 else -1)
                choices[row] = [Thing(place if abs(place - middle) > least else middle + out * least, -out),
                                Thing(middle - out * least, out)]
        things = [(row, thing) for row, some in enumerate(choices) for thing in some]
        top = ground.top_at(np.array([thing.place for _, thing in things], complex))
        is_free = (ground.which("coat", LAND) | ground.which("kind", "square")) & ~ground.which("is_barrier")
        benches: dict[int, Thing] = {}
        for (row, thing), is_clear in zip(things, is_free[top], strict=True):
            if is_clear and all(abs(thing.place - other.place) > 1.7 for other in benches.values()):
                benches.setdefault(row, thing)
        return list(benches.values())

    def trees(self, ground: Layer) -> np.ndarray:
        places = self._find(lambda tags: tags.get("natural") == "tree")[1]
        top = ground.top_at(places)
        return places[(ground.which("coat", LAND) | ground.which("kind", "square"))[top]]

    def _beside_walks(self, found: list[Tags], places: np.ndarray) -> list[tuple[Tags, complex, int, complex]]:
        return list(zip(found, places, *self._walks.nearest(places), strict=True)) if self._walks.lines else []

    def _find(self, wanted: Callable[[Tags], bool]) -> tuple[list[Tags], np.ndarray]:
        """Nodes, and the middles of ways."""
        extract = self._district.extract
        things = [(tags, [key]) for key, tags in extract.node_tags.items() if wanted(tags)]
        things += [(way.tags, way.nodes) for way in extract.ways.values() if wanted(way.tags)]
        found = [(tags, sum(points) / len(points)) for tags, keys in things
                 if (points := [extract.nodes[key] for key in dict.fromkeys(keys) if key in extract.nodes])]
        found = [(tags, place) for tags, place in found if inside(self._district.box, place)]
        return [tags for tags, _ in found], np.array([place for _, place in found], complex)


def signals(crossings: list[Crossing], keeps_left: bool) -> list[Thing]:
    """A post for each crossing that has them, on the kerb of the traffic that it faces."""
    posts = []
    for each in crossings:
        if each.has_signals:
            kerb = each.along * (1j if keeps_left else -1j)
            across = each.across * np.sign((each.across / kerb).real or 1)
            place = each.middle + across * each.length / 2 + kerb * 0.25 - each.along * (WIDTH / 2 + 0.3)
            posts.append(Thing(complex(place), -each.along))
    return posts
