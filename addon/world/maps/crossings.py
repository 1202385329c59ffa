"""Where people cross roads: as a way or a node has it, or else at the junctions of roads that were given sidewalks."""

from dataclasses import dataclass

import numpy as np

from ...body.plane import cross, unit
from .district import District
from .lines import Segments
from .patch import WALKED, Patch
from .shapes import inside, point_along, rectangle
from .streets import Streets
from .ways import Line, has_signals, is_crossing, is_marked, kind_of

WIDTH = 3.0
ONTO = 1.2  # the sidewalk, at each end
TAKEN = 14.0  # a road that has a crossing this near gets no other
SIGNALS_REACH = 22.0  # from those of a junction


@dataclass
class Crossing:
    middle: complex
    across: complex
    along: complex  # the road
    road: Line
    is_marked: bool
    has_signals: bool
    is_drawn: bool = False  # by a footway

    @property
    def length(self) -> float:
        return self.road.width / max(abs(float(cross(np.array(self.across), np.array(self.along)))), 0.5)


def find_crossings(district: District, streets: Streets) -> list[Crossing]:
    if not streets.roads:
        return []
    found = _mapped(district, Segments(streets.roads))
    for arms in streets.junctions:
        for arm in arms if sum(not arm.road.is_minor for arm in arms) > 2 else ():
            middle, along = point_along(arm.points, arm.setback + WIDTH / 2 + 0.3)
            if all(arm.sidewalks) and not arm.height and arm.length > 2 * arm.setback + WIDTH and not any(
                    each.road is arm.road and abs(each.middle - middle) < TAKEN for each in found):
                found.append(Crossing(middle, 1j * along, along, arm.road, True, False))
    extract = district.extract
    signals = np.array([extract.nodes[key] for key, tags in extract.node_tags.items()
                        if tags.get("highway") == "traffic_signals" and key in extract.nodes] + [np.inf])
    for crossing in found:
        crossing.has_signals |= crossing.is_marked and bool(np.abs(signals - crossing.middle).min() < SIGNALS_REACH)
    return found


def crossing_patches(crossings: list[Crossing], streets: Streets) -> list[Patch]:
    return [Patch(WALKED, "sidewalk", streets.group(each.road),
                  [rectangle(each.middle, each.across, each.length + 2 * ONTO, WIDTH)], rank=2)
            for each in crossings if not each.is_drawn]


def _mapped(district: District, roads: Segments) -> list[Crossing]:
    extract = district.extract
    on_roads = {key for way in extract.ways.values() if kind_of(way.tags) == "road" for key in way.nodes}
    drawn = {}
    for way in extract.ways.values():
        for run in district.runs(way) if kind_of(way.tags) not in ("", "road", "cycle_path") else ():
            for at, key in enumerate(run):
                across = extract.nodes[run[min(at + 1, len(run) - 1)]] - extract.nodes[run[max(at - 1, 0)]]
                if key in on_roads and across and (key not in drawn or is_crossing(way.tags)):
                    drawn[key] = complex(unit(np.array(across))), way.tags
    marked = [key for key, tags in extract.node_tags.items() if key in on_roads and key in extract.nodes
              and (is_crossing(tags) or tags.get("crossing", "no") != "no")]
    keys = [key for key in dict.fromkeys([*marked, *drawn]) if inside(district.box, extract.nodes[key])]
    found = []
    places = np.array([extract.nodes[key] for key in keys], complex)
    for key, place, segment, middle in zip(keys, places, *roads.nearest(places), strict=True):
        along, road = roads.along[segment], roads.lines[segment]
        across, tags = drawn.get(key, (1j * along, {}))
        tags = tags | extract.node_tags.get(key, {})
        if abs(middle - place) < 1 and not road.heights[np.abs(road.points - place).argmin()]:
            is_striped = is_marked(tags | {"path": "crossing"} if "crossing" in tags else tags)
            found.append(Crossing(middle, across, along, road, is_striped, has_signals(tags), key in drawn))
    return found
