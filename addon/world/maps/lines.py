"""The highways of a district, as lines that know their neighbours."""

from collections import Counter
from dataclasses import replace

import numpy as np

from ...body.plane import cross, dot, nearest_share, unit, xy
from ...errors import Refusal
from ..arrays import sampled
from .district import DETAIL, District
from .shapes import corners_of
from .values import says
from .ways import SIDEWALK, Line, is_crossing, kind_of, line_of, sidewalk_tag

MOST_LENGTH = 400_000.0  # of all ways together
LONGEST_TUNNEL = 80.0  # shorter ones are laid at street level
BESIDE = 9.0  # a footway this near to a kerb is the road's sidewalk
QUIET = ("residential", "unclassified")
APART = 2.0  # of the points by which lines are found


class Segments:
    """The straight pieces of some lines."""

    def __init__(self, lines: list[Line]) -> None:
        from scipy.spatial import cKDTree

        self.lines = [line for line in lines for _ in line.points[1:]]
        self.start = np.array([point for line in lines for point in line.points[:-1]], complex)
        self.end = np.array([point for line in lines for point in line.points[1:]], complex)
        self.along = unit(self.end - self.start)
        self.sampled, self.samples = sampled(self.start, self.end, APART)
        self._tree = cKDTree(xy(self.samples))

    def nearest(self, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each place, a segment and the point on it. There must be a segment."""
        found = self._tree.query(xy(places), k=[1, 2, 3, 4])[1]
        segment = self.sampled[np.minimum(found, len(self.sampled) - 1)]
        start, end = self.start[segment], self.end[segment]
        points = start + nearest_share(start - places[:, None], end - start) * (end - start)
        best = np.arange(len(places)), np.abs(points - places[:, None]).argmin(axis=1)
        return segment[best], points[best]


def find_lines(district: District) -> list[Line]:
    """Split wherever roads meet, so that a road's junctions are at its ends."""
    extract = district.extract
    runs = [(run[::-1], _reversed(way.tags)) if way.tags.get("oneway") in ("-1", "reverse") else (run, way.tags)
            for way in extract.ways.values() if kind_of(way.tags) for run in district.runs(way)]
    lengths = [np.abs(np.diff([extract.nodes[key] for key in run])).sum() for run, _ in runs]
    if sum(lengths) > MOST_LENGTH:
        raise Refusal(f"The map has over {MOST_LENGTH / 1000:g} km of streets and paths. Lower Width, or export less")
    deep = [says(tags, "tunnel") and tags["tunnel"] != "building_passage" and length > LONGEST_TUNNEL
            for (_, tags), length in zip(runs, lengths, strict=True)]
    if any(deep):
        district.notes.append(f"Tunnels over {LONGEST_TUNNEL:g} m long were left out: {sum(deep)}")
    runs = [each for each, is_deep in zip(runs, deep, strict=True) if not is_deep]
    uses = Counter(key for run, _ in runs for key in run)
    road_uses = Counter(key for run, tags in runs if kind_of(tags) == "road" for key in run)
    lines = []
    for run, tags in runs:
        points, is_road = np.array([extract.nodes[key] for key in run]), kind_of(tags) == "road"
        kept = corners_of(points, np.array([uses[key] > 1 for key in run]), DETAIL)
        cuts = [at for at in range(1, len(run) - 1) if is_road and road_uses[run[at]] > 1]
        for first, last in zip([0, *cuts], [*cuts, len(run) - 1], strict=True):
            rows = first + np.flatnonzero(kept[first:last + 1])
            rows = rows[np.r_[True, np.abs(np.diff(points[rows])) > 0.01]]
            if len(rows) > 1:
                line = line_of([run[at] for at in rows], points[rows], tags)
                lines.append(replace(line, meets_road=any(road_uses[key] for key in run)))
    _fit_roads(lines)
    return lines


def _reversed(tags: dict[str, str]) -> dict[str, str]:
    other = {"left": "right", "right": "left"}
    return {":".join(other.get(part, part) for part in key.split(":")): other.get(value, value)
            for key, value in tags.items()}


def _fit_roads(lines: list[Line]) -> None:
    """Gives roads sidewalks where none are drawn, and narrows those that would cover the drawn ones."""
    paths = Segments([line for line in lines if line.kind in ("sidewalk", "path") and not is_crossing(line.tags)])
    halves = np.array([line.width / 2 for line in paths.lines])
    for road in (line for line in lines if line.is_road):
        own, sides, room = Segments([road]), [], road.width / 2
        along = own.along[own.sampled]
        is_bare = road.tags["highway"] in QUIET and road.tags.get("foot") != "no" and all(road.lanes)
        for side, sign in ("left", 1), ("right", -1):
            is_drawn = False
            if paths.lines:
                segment, points = paths.nearest(own.samples + sign * 1j * along * (road.width / 2 + SIDEWALK))
                off = sign * cross(along, points - own.samples)
                beside = (np.abs(dot(along, paths.along[segment])) > 0.9) & (off > 1) & (
                    np.abs(points - own.samples) < road.width / 2 + BESIDE)
                if is_drawn := bool(beside.mean() > 0.4):
                    room = min(room, float(np.quantile((off - halves[segment])[beside], 0.2)))
            said = sidewalk_tag(road.tags, side)
            is_bare &= not is_drawn and said is False
            sides.append(not is_drawn and (_usually_has_sidewalk(road, side, paths) if said is None else said))
        road.sidewalks, road.is_shared = (sides[0], sides[1]), is_bare
        road.width = max(2 * room, min(road.width, max(2.8 * sum(road.lanes), 3.4)))


def _usually_has_sidewalk(road: Line, side: str, paths: Segments) -> bool:
    """One that is said to be drawn by itself is not, in a file that has no paths at all."""
    is_separate = "separate" in (road.tags.get(f"sidewalk{end}") for end in ("", ":both", f":{side}"))
    return not (road.is_minor or road.is_fast or road.tags.get("foot") in ("no", "use_sidepath")
                or road.tags["highway"].endswith("_link") or (is_separate and bool(paths.lines)))
