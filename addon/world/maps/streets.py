"""Lays out roads, junctions, sidewalks and paths."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from .patch import DRIVEN, WALKED, Group, Patch
from .shapes import hull, offset, point_along, strip
from .values import name_of
from .ways import SIDEWALK, Line, is_crossing

CORNER = 1.5  # that a junction takes off the kerbs


@dataclass(frozen=True)
class Arm:
    """A road as it leaves a junction."""

    road: Line
    points: np.ndarray
    sidewalks: tuple[bool, ...]
    height: float
    setback: float = 0.0  # where the junction ends

    @property
    def length(self) -> float:
        return float(np.abs(np.diff(self.points)).sum())

    def section(self, distance: float, sidewalk: float = 0.0) -> list[complex]:
        middle, along = point_along(self.points, distance)
        return [middle + sign * along * (self.road.width / 2 + sidewalk * has)
                for sign, has in zip((1j, -1j), self.sidewalks, strict=True)]


class Streets:
    def __init__(self, lines: list[Line], keeps_left: bool) -> None:
        self.roads = [line for line in lines if line.is_road]
        self.patches: list[Patch] = []
        self.walks = [line for line in lines if line.kind not in ("road", "cycle_path")]  # and the sidewalks laid here
        self.junctions: list[list[Arm]] = []
        self.keeps_left = keeps_left
        self._groups: dict[str, Group] = {}
        self._lay_paths([line for line in lines if not line.is_road])
        meetings = defaultdict(list)
        for road in self.roads:
            self._lay_road(road)
            meetings[road.nodes[0]].append(Arm(road, road.points, road.sidewalks, road.heights[0]))
            meetings[road.nodes[-1]].append(Arm(road, road.points[::-1], road.sidewalks[::-1], road.heights[-1]))
        for arms in meetings.values():
            if len(arms) > 1:
                self._lay_junction(arms)

    def group(self, line: Line) -> Group:
        name = name_of(line.tags, "Unnamed Roads" if line.is_road else "Footways")
        return self._groups.setdefault(name, Group(name, "street", tuple(filter(None, [line.tags.get("name:en")]))))

    def divide(self, road: Line, lanes: int) -> float:
        """How far left of its middle the lanes end, counted from the kerb of those that go along it."""
        return road.width * (lanes / sum(road.lanes) - 0.5) * (-1 if self.keeps_left else 1)

    def _lay_paths(self, paths: list[Line]) -> None:
        ends = defaultdict(list)
        for line in paths:
            at_road = "ends" if line.kind == "shared_street" or line.width > 4 else (
                "crosses" if is_crossing(line.tags) or line.kind != "sidewalk" or line.meets_road else "covers")
            rank = {"stairs": 4, "sidewalk": 2 if is_crossing(line.tags) else 3}.get(line.kind, 1)
            patch = Patch(WALKED, line.kind, self.group(line), [], rank=rank, at_road=at_road,
                          is_passage=line.is_passage or line.kind in ("path", "stairs"))
            if line.kind == "cycle_path":
                patch = replace(patch, coat=DRIVEN, rank=-1, is_minor=True)
            self._lay(patch, line, strip(line.points, -line.width / 2, line.width / 2))
            for at in 0, -1:
                corners = [offset(line.points, side * line.width / 2)[at] for side in (1, -1)]
                ends[line.nodes[at], patch.coat].append((corners, line.heights[at], patch))
        for met in ends.values():
            ring = hull(np.array([corners for corners, *_ in met]).ravel())
            _, height, patch = max(met, key=lambda end: (end[2].kind != "stairs", end[2].rank))
            if len(ring) > 2 and height:
                self.patches.append(replace(patch, rings=[ring], is_raised=True, rank=0))
            elif len(ring) > 2:
                patch.rings.append(ring)

    def _lay(self, patch: Patch, line: Line, rings: list[np.ndarray]) -> None:
        """Each raised piece is a patch of its own, so that it keeps its own slope."""
        raised = line.heights[:-1] + line.heights[1:] > 0
        patch.rings = [ring for ring, is_raised in zip(rings, raised, strict=True) if not is_raised]
        self.patches += [patch, *(replace(patch, rings=[rings[at]], is_raised=True) for at in np.flatnonzero(raised))]

    def _lay_road(self, road: Line) -> None:
        patch = Patch(DRIVEN, "road", self.group(road), [], rank=road.width + 50 * (not road.is_minor),
                      is_minor=road.is_minor, is_barrier=road.is_fast, is_passage=road.is_passage or road.is_minor)
        if road.is_shared:
            self._lay(replace(patch, kind="shared_street"), road, strip(road.points, -road.width / 2, road.width / 2))
            return
        raised, ways = road.heights[:-1] + road.heights[1:] > 0, np.diff(road.points)
        kerbs = [self.divide(road, lanes) for lanes in (0, road.lanes[0], sum(road.lanes))]
        for sign, sides in ((1, kerbs[:2]), (-1, kerbs[1:]))[:1 + bool(road.lanes[1])]:
            self.patches += [replace(patch, rings=[ring], direction=sign * way / abs(way), is_raised=bool(is_raised))
                             for ring, way, is_raised in zip(strip(road.points, *sides), ways, raised, strict=True)]
        for sign in np.array((1, -1))[list(road.sidewalks)]:
            rings = strip(road.points, sign * road.width / 2, sign * (road.width / 2 + SIDEWALK))
            self._lay(Patch(WALKED, "sidewalk", patch.group, [], at_road="ends"), road, rings)
            self.walks.append(replace(road, points=offset(road.points, sign * (road.width + SIDEWALK) / 2),
                                      kind="sidewalk", width=SIDEWALK))

    def _lay_junction(self, arms: list[Arm]) -> None:
        """A driveway opens the road that it leaves, and no more, so that the sidewalk runs on across it."""
        main = [arm for arm in arms if not arm.road.is_minor]
        main = main if len(main) > 1 else arms
        widths = sorted(arm.road.width for arm in arms)

        def setback(arm: Arm) -> float:
            if len(arms) == 2:
                return min(1 + widths[1] - widths[0], arm.length / 2)
            along = point_along(arm.points, 0)[1]
            across = [other.road.width for other in arms if abs((point_along(other.points, 0)[1] / along).imag) > 0.3]
            return min(max(across, default=widths[-1]) / 2 + CORNER, arm.length / 2)

        main = [replace(arm, setback=setback(arm)) for arm in main]
        self.junctions.append(main)
        widest = max(main, key=lambda arm: arm.road.width).road

        def outline(sidewalk: float) -> list[np.ndarray]:
            return [hull(np.array([arm.section(at, sidewalk) for arm in main for at in (0, arm.setback)]).ravel())]

        patch = Patch(DRIVEN, "junction" if len(arms) > 2 else "road", self.group(widest), outline(0), "road",
                      is_raised=arms[0].height > 0, is_minor=all(arm.road.is_minor for arm in main),
                      is_barrier=all(arm.road.is_fast for arm in main))
        if all(arm.road.is_shared for arm in main):
            patch.kind = patch.look = "shared_street"
        patch.is_passage = any(arm.road.is_passage for arm in main) or patch.is_minor
        patch.rank = 40 if patch.is_minor else 200 + len(arms)
        self.patches.append(patch)
        if any(any(arm.sidewalks) for arm in main):
            self.patches.append(Patch(WALKED, "sidewalk", patch.group, outline(SIDEWALK), rank=-1, at_road="ends",
                                      is_raised=patch.is_raised))
