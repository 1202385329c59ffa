"""What the viewport shows of the places: types or islands, links, and a test route."""

import colorsys
from dataclasses import dataclass, field

import numpy as np
from bpy.types import Depsgraph, Scene

from ...body.plane import raised
from ...world.routes.route import Route, Unreachable
from ...world.routes.scatter import inside_things
from ...world.surface.floors import OPEN
from ...world.walkable import Walkable
from ..transit.marks import marked
from ..transit.read import equip
from .read import read_survey
from .tags import types_of

LIFT = 0.03  # metres over the floor
PLAIN = (0.55, 0.55, 0.55)


@dataclass
class Sketch:
    """Three rows to a triangle, and two to a line."""

    triangles: np.ndarray
    colors: np.ndarray
    links: np.ndarray
    route: np.ndarray = field(default_factory=lambda: np.zeros((0, 3)))
    cross: np.ndarray = field(default_factory=lambda: np.zeros((0, 3)))  # at a break
    summary: str = ""
    verdict: str = ""  # on the test route


class Overlay:
    """The set as it was when this was made. The settings and the test route's ends are followed."""

    def __init__(self, scene: Scene, depsgraph: Depsgraph) -> None:
        survey, types = read_survey(scene, depsgraph), types_of(scene).types
        self.walkable, self.notes = survey.walkable, survey.notes
        if marked(scene):
            self.walkable = equip(scene, depsgraph, survey.walkable, survey.ground).walkable
        self._colors = np.array([types[place.kind].colour for place in self.walkable.places] + [PLAIN] * 3)
        self._look: tuple = ()
        self._ends: tuple = ()

    def sketch(self, scene: Scene) -> Sketch:
        settings = scene.personae.places
        look = settings.mover, settings.colours
        stops = [tuple(obj.matrix_world.translation) for obj in (settings.start, settings.via, settings.goal) if obj]
        ends = (*look, settings.fastest, *stops) if settings.start and settings.goal else look
        if look != self._look:
            self._look, self._sketch = look, self._floors(*look)
        if ends != self._ends:
            self._ends, sketch = ends, self._sketch
            sketch.route, sketch.cross, sketch.verdict = np.zeros((0, 3)), np.zeros((0, 3)), ""
            if ends != look and np.isfinite(stops).all():
                self._try_route(stops, settings.mover, settings.fastest)
        return self._sketch

    def _floors(self, mover: str, colors: str) -> Sketch:
        walkable = self.walkable
        floors, terrain, size = walkable.floors, walkable.terrain(mover), walkable.size
        roomy = terrain.floors.islands[terrain.clearance(terrain.mover.radius).floor]
        own = terrain.usable & (floors.tag != OPEN) & np.isin(terrain.floors.islands, roomy) & ~inside_things(floors)
        cells = np.flatnonzero(own if colors == "ISLANDS" else floors.tag != OPEN)
        islands = np.unique(terrain.floors.islands[own])
        hues = np.array([colorsys.hsv_to_rgb(0.33 + 0.618 * nth % 1, 0.75, 1) for nth in range(len(islands) + 1)])
        color = hues[np.searchsorted(islands, terrain.floors.islands[cells])] if colors == "ISLANDS" \
            else self._colors[floors.tag[cells]]
        corners = raised(floors.corners[cells], floors.height(cells[:, None], floors.corners[cells]) + LIFT) * size
        return Sketch(corners.reshape(-1, 3), np.repeat(color, 3, axis=0), _links(walkable, mover),
                      summary=f"Places: {len(walkable.places)}. Entry points: {len(walkable.passages)}. "
                              f"Islands for {terrain.mover.plural}: {len(islands)}.")

    def _try_route(self, stops: list[tuple], mover: str, fastest: bool) -> None:
        walkable, sketch = self.walkable, self._sketch
        route: Route | None
        try:
            route = walkable.route(stops[0], stops[-1], mover, fastest=fastest, via=stops[1:-1])
            names = ", ".join(walkable.places[each].name for each in route.places[:8]) + "…" * (len(route.places) > 8)
            sketch.verdict = f"{route.length / walkable.size:.1f} m, {route.seconds:.0f} s. {names}"
        except Unreachable as failure:
            route, sketch.verdict = failure.route, str(failure)
            sketch.cross = failure.at + 0.6 * walkable.size * np.array([(1, 1, 0), (-1, -1, 0), (1, -1, 0), (-1, 1, 0)])
        if route:
            sketch.route = np.repeat(route.points, 2, axis=0)[1:-1]


def _links(walkable: Walkable, mover: str) -> np.ndarray:
    """From the middle of each place to its entry points."""
    floors, count = walkable.floors, len(walkable.places)
    cells = np.flatnonzero(floors.tag >= 0)
    tags, areas, middles = floors.tag[cells], floors.areas[cells], np.zeros((count, 3))
    centres = floors.centres[cells]
    np.add.at(middles, tags, raised(centres, floors.height(cells, centres)) * areas[:, None])
    middles *= walkable.size / np.maximum(np.bincount(tags, areas, count), 1e-12)[:, None]
    usable = [mover in place.users for place in walkable.places] + [True]
    lines = [point for passage in walkable.passages if all(usable[each] for each in passage.places)
             for each in passage.places if each >= 0 for point in (middles[each], passage.point)]
    return np.array(lines + [end for link in walkable.links for end in (link.start, link.end)]).reshape(-1, 3)
