"""The walls round the characters as tables, so that a ray or a way round costs one lookup."""

from functools import cached_property
from typing import Any

import numpy as np

from ...world.arrays import spans

CELL, MOST_CELLS = 0.25, 96  # along a side
FINE = 3  # pixels to a cell, of the rasters that rays are marched on
RAYS = 48
MARGIN = 10.0  # round those who take part
BERTH = 0.38  # from a body's middle to a wall
RANGE, SIGHT = 6.0, 40.0
ROOM = 1.0  # a way with less than this ahead is turned along the wall
THROUGH_WALLS = 40.0  # times the length
_STEPS = ((1, 0), (0, 1), (1, 1), (1, -1), (2, 1), (2, -1), (1, 2), (1, -2))
_ANGLES = (np.arange(RAYS) * 2 * np.pi / RAYS).astype(np.float32)


def unit(way: np.ndarray) -> np.ndarray:
    """As `plane.unit`, with a product in place of its complex division, which training would wait on."""
    return way * (1 / (np.abs(way) + np.float32(1e-6)))


def polar(angle: np.ndarray) -> np.ndarray:
    way = np.empty(np.shape(angle), np.complex64)
    way.real, way.imag = np.cos(angle), np.sin(angle)
    return way


class Arena:
    """`walls` bar the way and `screens` the view: both are (n, 2) ends. It covers what can be reached from `around`."""

    def __init__(self, walls: np.ndarray, screens: np.ndarray, around: np.ndarray) -> None:
        from scipy import ndimage

        self._screens = screens
        low = complex(around.real.min(), around.imag.min()) - MARGIN * (1 + 1j)
        high = complex(around.real.max(), around.imag.max()) + MARGIN * (1 + 1j)
        self._surveyed = (low + high) / 2, (high - low) / 2
        for _ in range(2):  # the second time without what lies beyond an enclosure
            self.cell = max(CELL, (high - low).real / MOST_CELLS, (high - low).imag / MOST_CELLS)
            self.low = low
            self.shape = int((high - low).real / self.cell) + 2, int((high - low).imag / self.cell) + 2
            x, y = np.indices(self.shape).reshape(2, -1) + 0.5
            self.centres = (low + (x + 1j * y) * self.cell).astype(np.complex64)
            self._raster = self._distances(walls)
            self.clear = self._raster[FINE // 2::FINE, FINE // 2::FINE].ravel()
            self._open = self.clear > max(0.7 * BERTH, 0.55 * self.cell)
            regions = ndimage.label(self._open.reshape(self.shape))[0]
            nearest = ndimage.distance_transform_edt(regions == 0, return_distances=False, return_indices=True)
            self._nearest_open = np.ravel_multi_index(tuple(nearest), self.shape, mode="clip").ravel()
            self.regions = regions.ravel()[self._nearest_open]
            inside = self.centres[np.isin(self.regions, self.regions[self.cells(around)])]
            low = complex(inside.real.min(), inside.imag.min()) - 0.75 * (1 + 1j)
            high = complex(inside.real.max(), inside.imag.max()) + 0.75 * (1 + 1j)
        self.is_bare = bool(self.clear.min() > SIGHT)
        across, along = (each[FINE // 2::FINE, FINE // 2::FINE].ravel() for each in np.gradient(self._raster))
        self.outward = (unit(across + 1j * along) * np.maximum(0.8 * BERTH - self.clear, 0)).astype(np.complex64)
        self._free = self._rays(self._raster, BERTH, RANGE)
        self._slides = _slides(self._free)
        self._source_rows = np.full(len(self.centres), -1)
        self._detours = np.zeros((0, len(self.centres)), np.float16)

    def cells(self, places: np.ndarray) -> np.ndarray:
        """The nearest, for a place outside."""
        x = np.clip((places.real - self.low.real) * (1 / self.cell), 0, self.shape[0] - 1).astype(np.int32)
        y = np.clip((places.imag - self.low.imag) * (1 / self.cell), 0, self.shape[1] - 1).astype(np.int32)
        return x * self.shape[1] + y

    def covers(self, places: np.ndarray) -> np.ndarray:
        """Whether its walls are known there, and for a good way round."""
        return (np.abs(self.centres[self.cells(places)] - places) < self.cell) & self._is_surveyed(places, RANGE / 2)

    def _is_surveyed(self, places: np.ndarray, around: float) -> np.ndarray:
        middle, half = self._surveyed
        offset = places - middle
        return (np.abs(offset.real) < half.real - around) & (np.abs(offset.imag) < half.imag - around)

    def free(self, cells: np.ndarray, bearing: np.ndarray) -> np.ndarray:
        """How far a body can go, up to RANGE."""
        return self._free.take(_ray(cells, bearing))

    def truly_free(self, places: np.ndarray, bearing: np.ndarray) -> np.ndarray:
        """As `free`, for (n, 1), but along the very line: a table's ray can graze a wall that the line runs into."""
        pixel = self.cell / FINE
        along = np.arange(0, RANGE, min(pixel, 0.1))
        line = places + polar(bearing) * along
        at = (line - self.low) / pixel
        clear = self._raster[np.clip(at.real.astype(int), 0, len(self._raster) - 1),
                             np.clip(at.imag.astype(int), 0, self._raster.shape[1] - 1)]
        barred = (clear < np.minimum(BERTH, clear[:, :1]) - 0.5 * pixel) | ~self._is_surveyed(line, 0)
        return np.where(barred.any(axis=1), along[np.maximum(barred.argmax(axis=1) - 1, 0)], RANGE)[:, None]

    def slide(self, cells: np.ndarray, bearing: np.ndarray) -> np.ndarray:
        """The bearing, turned along a wall that it would run into."""
        return bearing + self._slides.take(_ray(cells, bearing))

    def sees(self, watchers: np.ndarray, places: np.ndarray) -> np.ndarray:
        way = watchers - places
        return self._views.take(_ray(self.cells(places), np.angle(way))) >= np.minimum(np.abs(way), SIGHT)

    def walk(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """The length of the way, round the walls."""
        straight = np.abs(ends - starts)
        if self.is_bare:
            return straight
        rows = self._rows(ends)
        return straight + self._detours[rows, self.cells(starts)]

    def way(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """The direction in which that way sets off."""
        straight = unit(ends - starts)
        if self.is_bare:
            return straight
        rows, cells = self._rows(ends), self.cells(starts)
        here = self._detours[rows, cells].astype(np.float32)

        def slope(step: int) -> np.ndarray:
            sides = [np.clip(self._detours[rows, np.clip(cells + each, 0, len(self.centres) - 1)] - here,
                             -2 * self.cell, 2 * self.cell) for each in (step, -step)]
            return (sides[0] - sides[1]) / (2 * self.cell)

        return unit(straight - (slope(self.shape[1]) + 1j * slope(1)).astype(np.complex64) * (here > 0))

    def spots(self, like: complex, count: int, rng: np.random.Generator) -> np.ndarray:
        """By chance, clear of the walls, wherever one can get to from `like`."""
        same = self.regions == self.regions[self.cells(np.array(like))]
        roomy = same & (self.clear > min(2 * BERTH, self.clear[same].max() * 0.9))
        return rng.choice(self.centres[roomy if roomy.any() else same], count)

    @cached_property
    def _views(self) -> np.ndarray:
        return self._rays(self._distances(self._screens), 0.9 * self.cell / FINE, SIGHT)

    def _distances(self, segments: np.ndarray) -> np.ndarray:
        from scipy import ndimage

        pixel, empty = self.cell / FINE, np.ones((self.shape[0] * FINE, self.shape[1] * FINE), bool)
        start, end = (segments.T - self.low) / pixel
        counts = np.minimum(2 * np.abs(end - start), 20_000).astype(int) + 2
        each, nth = spans(0, counts)
        points = start[each] + nth / (counts[each] - 1) * (end - start)[each]
        points = points[(points.real >= 0) & (points.imag >= 0) & (points.real < empty.shape[0])
                        & (points.imag < empty.shape[1])]
        empty[points.real.astype(int), points.imag.astype(int)] = False
        distances = ndimage.distance_transform_edt(empty) * pixel if len(points) else empty * 2 * SIGHT
        return distances.astype(np.float32)

    def _rays(self, raster: np.ndarray, berth: float, reach: float) -> np.ndarray:
        """For each cell and direction. One who is too near a wall already may go any way that leads no nearer."""
        pixel, (width, depth) = self.cell / FINE, raster.shape
        clear = np.repeat(raster[FINE // 2::FINE, FINE // 2::FINE].ravel(), RAYS)
        lengths = np.full(len(clear), reach, np.float32)
        rays = np.flatnonzero(clear < reach + berth)
        start, way = ((self.centres - self.low) / pixel)[rays // RAYS], polar(_ANGLES)[rays % RAYS] / pixel
        least = np.maximum(np.minimum(berth, clear[rays] - 0.5 * pixel), 0.5 * pixel)
        gone = np.maximum(clear[rays] - least, pixel)
        while len(rays):
            at = start + way * gone
            inside = (at.real >= 0) & (at.real < width) & (at.imag >= 0) & (at.imag < depth) & (gone < reach)
            spare = raster.take((at.real.astype(np.int32) * depth + at.imag.astype(np.int32)) * inside) - least
            hit = inside & (spare < 0)
            lengths[rays[hit]] = gone[hit] - pixel
            on = inside & ~hit
            rays, start, way, least, gone = rays[on], start[on], way[on], least[on], gone[on]
            gone += np.maximum(spare[on], np.maximum(0.7 * pixel, least / 2))
        return lengths

    @cached_property
    def _graph(self) -> Any:
        from scipy.sparse import coo_matrix

        cost = np.where(self._open, 1, THROUGH_WALLS)
        x, y = np.indices(self.shape).reshape(2, -1)
        edges = []
        for dx, dy in _STEPS:
            first = np.flatnonzero((x + dx < self.shape[0]) & (y + dy >= 0) & (y + dy < self.shape[1]))
            step, half = dx * self.shape[1] + dy, int(dx / 2) * self.shape[1] + int(dy / 2)
            crossed = np.max([cost[first + each] for each in (0, half, step - half, step)], axis=0)
            edges.append((crossed * np.hypot(dx, dy) * self.cell, first, first + step))
        lengths, first, second = map(np.concatenate, zip(*edges, strict=True))
        graph = coo_matrix((lengths, (first, second)), (len(x), len(x)))
        return (graph + graph.T).tocsr()

    @cached_property
    def _sources(self) -> np.ndarray:
        """For each cell, the clearest of its block of four, so that fewer ways need be worked out."""
        x, y = np.indices(self.shape).reshape(2, -1)
        block = np.array([np.minimum(x // 2 * 2 + dx, self.shape[0] - 1) * self.shape[1]
                          + np.minimum(y // 2 * 2 + dy, self.shape[1] - 1) for dx in (0, 1) for dy in (0, 1)])
        return np.take_along_axis(block, self.clear[block].argmax(axis=0)[None], axis=0)[0]

    def _rows(self, ends: np.ndarray) -> np.ndarray:
        """Of `_detours`, which grows as it is asked."""
        sources = self._sources[self.cells(ends)]
        if (missing := self._source_rows[sources] < 0).any():
            from scipy.sparse.csgraph import dijkstra

            new = np.unique(sources[missing])
            straight = np.abs(self.centres - self.centres[new, None])
            extra = dijkstra(self._graph, indices=new) - 1.03 * straight  # the grid's own ways are up to 3 % too long
            walled_in = np.where(self._open, extra + straight, np.inf).min(axis=1, keepdims=True, initial=1e3)
            self._source_rows[new] = len(self._detours) + np.arange(len(new))
            extra = np.clip(extra - walled_in, 0, 100)[:, self._nearest_open]  # one who brushes a wall is not in it
            self._detours = np.concatenate([self._detours, extra.astype(np.float16)])
        return self._source_rows[sources]


def _ray(cells: np.ndarray, bearing: np.ndarray) -> np.ndarray:
    return cells * RAYS + np.rint(bearing * (RAYS / (2 * np.pi))).astype(np.int32) % RAYS


def _slides(free: np.ndarray) -> np.ndarray:
    roomy = free.reshape(-1, RAYS) >= ROOM
    slides = np.zeros(roomy.shape, np.float32)
    for turn in sorted(range(-RAYS // 4, RAYS // 4 + 1), key=abs, reverse=True):
        slides[np.roll(roomy, -turn, axis=1)] = turn * 2 * np.pi / RAYS
    return slides.ravel()
