"""Lays an extract flat, in metres round its middle, and cuts it to its bounds."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from ...errors import Refusal
from .osm import Extract, Tags, Way
from .shapes import Box, area, clip_ring, clip_segment, corners_of, inside, turned

EQUATOR, ECCENTRICITY = 6378137.0, 0.00669437999  # WGS 84; the second is squared
MARGIN = 15.0
DETAIL = 0.2  # bends of less than this are straightened
# Boxes (west, south, east, north) in which traffic keeps left. Near a land border they can be wrong.
KEEPS_LEFT = (
    (-11, 49.9, 1.45, 61), (1.4, 51.1, 2, 53.5), (-2.8, 49.1, -2, 49.8), (14.1, 35.7, 14.7, 36.1),  # Britain, Malta
    (32.2, 34.5, 34.7, 35.8), (129.5, 30, 146, 34.9), (131, 34, 146, 41.6), (139, 41, 146, 45.6),  # Cyprus, Japan
    (123, 24, 131, 30), (113.83, 22.15, 114.45, 22.51), (113.52, 22.1, 113.6, 22.22),  # Okinawa, Hong Kong, Macau
    (66.5, 5, 92.7, 30.3), (70.8, 30, 79, 35), (72, -1, 74, 8), (88, 22, 94, 28),  # South Asia
    (98.2, 5, 102.4, 17.9), (98, 17, 101, 20.3), (102, 14.5, 105, 17.6),  # Thailand
    (95, -11, 119.5, 7.4), (119, -11, 163, 4.5), (112, -48, 180, -23), (112, -23, 154, -10),  # Malaysia to New Zealand
    (176, -20, 180, -15), (-180, -22, -171, -13),  # Fiji, Tonga and Samoa
    (11.7, -35, 41, -17.3), (24, -17.3, 41, -12), (31, -12, 41.9, 3.9),  # Africa
    (57, -21, 58, -19.9), (-78.5, 17.6, -76, 18.6), (-62, 10, -59.3, 13.4), (-60, 2, -54, 8),  # Mauritius, Caribbean
)


@dataclass
class District:
    extract: Extract  # in metres
    box: Box
    origin: complex = 0j  # longitude + i latitude
    keeps_left: bool = False
    notes: list[str] = field(default_factory=list)

    def runs(self, way: Way) -> list[list[str]]:
        """The stretches of a way that the file has, and that lie in the box. Adds nodes where they leave it."""
        nodes = self.extract.nodes
        runs: list[list[str]] = []
        for first, second in pairwise(way.nodes):
            if first in nodes and second in nodes and first != second:
                enters, leaves = clip_segment(self.box, nodes[first], nodes[second])
                if enters < leaves:
                    start, end = self._node_at(first, second, enters), self._node_at(first, second, leaves)
                    if not runs or runs[-1][-1] != start:
                        runs.append([start])
                    runs[-1].append(end)
        return runs

    def _node_at(self, first: str, second: str, share: float) -> str:
        if share in (0, 1):
            return second if share else first
        nodes, key = self.extract.nodes, f"{first} {second} {share}"
        nodes[key] = nodes[first] + share * (nodes[second] - nodes[first])
        return key

    def outlines(self) -> Iterator[tuple[Tags, list[list[str]], list[list[str]]]]:
        """Whatever goes round an area: its tags, and the nodes of its outer and its inner rings."""
        ways = self.extract.ways
        for relation in self.extract.relations.values():
            if relation.tags.get("type") == "multipolygon":
                outer, inner = ([ways[key] for kind, key, role in dict.fromkeys(relation.members)
                                 if kind == "way" and key in ways and (role == "inner") == wanted]
                                for wanted in (False, True))
                tags = outer[0].tags if outer and len(relation.tags) == 1 else relation.tags  # as was once usual
                yield tags | {"area": "yes"}, _joined(outer), _joined(inner)
        for way in ways.values():
            if len(way.nodes) > 3 and way.nodes[0] == way.nodes[-1]:
                yield way.tags, [way.nodes], []

    def rings(self, outer: list[list[str]], inner: list[list[str]]) -> list[np.ndarray]:
        """Holes go round clockwise. Where nodes are missing, a ring is closed straight across."""
        found: list[np.ndarray] = []
        for sign, keys in [(1, keys) for keys in outer] + [(-1, keys) for keys in inner]:
            ring = clip_ring(self.box, np.array([self.extract.nodes[key] for key in keys if key in self.extract.nodes]))
            if len(ring) > 2 and abs(area(ring)) > 1 and (found or sign > 0):
                found.append(turned(ring[corners_of(ring, np.zeros(len(ring), bool), DETAIL)], sign))
        return found


def lay_flat(extract: Extract, name: str, widest: float, side: str = "AUTO") -> District:
    """`side` is that on which traffic keeps: LEFT, RIGHT or AUTO."""
    built = {key for way in extract.ways.values() if {"highway", "building", "leisure"} & way.tags.keys()
             for key in way.nodes if key in extract.nodes}
    if not built:
        raise Refusal(f'"{name}" has no streets or buildings with their nodes. Export a district from '
                      "openstreetmap.org, or ask Overpass for the nodes too")
    used = np.array([extract.nodes[key] for key in sorted(built)])
    origin = used[np.argsort(used.real)[len(used) // 2]].real + 1j * np.median(used.imag)
    box, bounds = _box(project(used, origin), MARGIN), project(np.array(extract.bounds, complex), origin)
    if len(bounds) and inside(asked := _box(bounds, MARGIN), project(used, origin)).any():
        box = _common(box, asked)
        if inside(box, bounds.mean()):
            degrees = np.array(extract.bounds)
            origin += ((degrees.real - origin.real + 180) % 360 - 180).mean() + 1j * (degrees.imag.mean() - origin.imag)
            box = _common(*(_box(project(each, origin), MARGIN) for each in (used, degrees)))
    cut = _common(box, (-widest * (0.5 + 0.5j), widest * (0.5 + 0.5j)))
    notes = [f"The map is wider than {widest:g} m, so only its middle was made. Raise Width for more"] * (cut != box)
    nodes = dict(zip(extract.nodes, project(np.array(list(extract.nodes.values())), origin).tolist(), strict=True))
    keeps_left = _keeps_left(extract, origin) if side == "AUTO" else side == "LEFT"
    return District(replace(extract, nodes=nodes), cut, complex(origin), keeps_left, notes)


def project(degrees: np.ndarray, origin: complex) -> np.ndarray:
    """East and north on the plane that touches the Earth at the origin, which serves at the poles and the date line."""
    latitude, longitude = np.radians(np.r_[origin.imag, degrees.imag]), np.radians(np.r_[0, degrees.real - origin.real])
    radius = EQUATOR / np.sqrt(1 - ECCENTRICITY * np.sin(latitude) ** 2)
    round_, up = radius * np.cos(latitude) * np.exp(1j * longitude), radius * (1 - ECCENTRICITY) * np.sin(latitude)
    out, up = round_[1:] - round_[0], up[1:] - up[0]
    flat = out.imag + 1j * (up * np.cos(latitude[0]) - out.real * np.sin(latitude[0]))
    return np.where(np.hypot(np.abs(out), up) > EQUATOR, EQUATOR, flat)  # the far side must not show through


def _keeps_left(extract: Extract, origin: complex) -> bool:
    """Roundabouts tell, since they are drawn the way that they are driven. Without any, the part of the world does."""
    turns = 0.0
    for way in extract.ways.values():
        line = np.array([extract.nodes[key] for key in way.nodes if key in extract.nodes])
        if way.tags.get("junction") == "roundabout" and len(line) > 2:
            turns += np.sign(area(project(line, origin)))
    if turns:
        return bool(turns < 0)
    return any(west <= origin.real <= east and south <= origin.imag <= north for west, south, east, north in KEEPS_LEFT)


def _box(places: np.ndarray, margin: float) -> Box:
    return (complex(places.real.min() - margin, places.imag.min() - margin),
            complex(places.real.max() + margin, places.imag.max() + margin))


def _common(first: Box, second: Box) -> Box:
    return (complex(max(first[0].real, second[0].real), max(first[0].imag, second[0].imag)),
            complex(min(first[1].real, second[1].real), min(first[1].imag, second[1].imag)))


def _joined(ways: list[Way]) -> list[list[str]]:
    """End to end, whichever way each was drawn."""
    left = {at: way.nodes for at, way in enumerate(ways) if way.nodes}
    ending = defaultdict(list)
    for at, nodes in left.items():
        ending[nodes[0]].append(at)
        ending[nodes[-1]].append(at)
    rings = []
    while left:
        ring = list(left.popitem()[1])
        for _ in range(2):
            while ring[0] != ring[-1] and (after := next((at for at in ending[ring[-1]] if at in left), -1)) >= 0:
                nodes = left.pop(after)
                ring += nodes[1:] if nodes[0] == ring[-1] else nodes[-2::-1]
            ring.reverse()
        rings.append(ring)
    return rings
