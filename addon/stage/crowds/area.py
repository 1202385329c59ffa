"""The ground that a crowd may use, and where on it the members start. World units, unless metres are named."""

from collections.abc import Sequence

import numpy as np

from ...body.plane import cross, flat, raised
from ...errors import Refusal
from ...world.surface.floors import OPEN, UNTAGGED
from ...world.surface.mesh import NONE
from ...world.walkable import Walkable

OPEN_DENSITY, LEAST_SIDE = 0.12, 14.0  # people to a square metre, and metres, of the square where there is no floor
LEAST_DECK = 25.0  # m² of a floor that lies above the world's own
APART, ABREAST, FROM_WALLS = 0.58, 0.62, 0.25  # metres
ROOMY = (2.4, 1.6, 1.0)  # times APART, tried in turn
GROUP_SIZES = (2, 3, 4), (0.66, 0.24, 0.1)
DRAWS = 6  # points for each that is needed
WIDE = {"lawn": 0.1, "parking": 0.1, "parcel": 0.1, "park": 0.2, "square": 0.5}


def open_side(count: int) -> float:
    """In metres."""
    return max(LEAST_SIDE, (count / OPEN_DENSITY) ** 0.5)


def with_floor(walkable: Walkable, centres: np.ndarray, sides: np.ndarray) -> Walkable:
    """Where the set has no floor, it gets one that covers squares of `sides` metres round `centres` (n, 3)."""
    triangles, size = walkable.triangles, walkable.size
    if walkable.is_tagged or (len(triangles) and not _is_bare(walkable)):
        return walkable
    corners = flat(triangles)
    upward = cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2 / size**2
    heights, level = np.unique(triangles[..., 2].min(axis=1).round(2), return_inverse=True)
    areas = np.bincount(level, upward.clip(0))
    # The roof of a house that stands on nothing is no floor.
    if len(areas) and areas.max() >= LEAST_DECK and heights[areas.argmax()] - heights[0] < 1.5 * size:
        return Walkable(triangles, size, float(heights[areas.argmax()]))
    half = sides[:, None] * size / 2
    (x0, y0), (x1, y1) = (centres[:, :2] - half).min(axis=0), (centres[:, :2] + half).max(axis=0)
    corners = np.array([(x0, y0, 0), (x1, y0, 0), (x1, y1, 0), (x0, y1, 0)])
    return Walkable(np.r_[triangles, corners[[(0, 1, 2), (0, 2, 3)], :]], size,
                    tags=np.r_[walkable.tags, UNTAGGED, UNTAGGED])


def _is_bare(walkable: Walkable) -> bool:
    return bool((walkable.terrain().usable & (walkable.floors.tag == OPEN)).any())


def usual_places(walkable: Walkable, words: Sequence[str]) -> list[int] | None:
    """Those that answer to the words, or all. Nobody stops on stairs or where cars drive, if there is anywhere else.

    None stands for a floor that is not tagged.
    """
    for word in words:
        if not walkable.named(word):
            raise Refusal(f'No place has the name, type or label "{word}". Tag one in the Places panel')
    used = np.unique(walkable.floors.tag[walkable.terrain().usable])
    named = sorted({place for word in words for place in walkable.named(word)})
    calm = [index for index in used[used >= 0].tolist() if "car" not in (place := walkable.places[index]).users
            and not place.direction and place.kind not in ("stairs", "ramp", "escalator", "lift")]
    return (sorted(set(named) & set(calm)) or named if named else calm) or None


def square_metres(walkable: Walkable, places: list[int] | None) -> float:
    floors = walkable.floors
    wanted = walkable.terrain().usable & (True if places is None else np.isin(floors.tag, places))
    if walkable.is_tagged:
        return float(floors.areas[wanted].sum())
    return float(np.bincount(floors.islands[wanted], floors.areas[wanted], 1).max())


def likely_points(walkable: Walkable, count: int, places: list[int] | None, rng: np.random.Generator) -> np.ndarray:
    """The likeliest first: people are thicker on a sidewalk than on a lawn."""
    points = walkable.random_points(count, rng, places=places)
    weights = np.array([*(WIDE.get(place.kind, 1.0) for place in walkable.places), 1.0])
    return points[np.argsort(rng.exponential(size=count) / weights[walkable.place_at(points).clip(-1)])]


def spread(walkable: Walkable, count: int, grouped: float, places: list[int] | None, taken: np.ndarray,
           rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Marks (count, 3) clear of walls, each other and those `taken`; their headings; and their parties.

    The share `grouped` stand abreast in twos, threes and fours.
    """
    size, area = walkable.size, square_metres(walkable, places)
    drawn = likely_points(walkable, DRAWS * min(count, int(3 * area)) + 200, places, rng) / size
    headings = np.angle(flat(np.roll(drawn, 1, axis=0) - drawn))  # toward somewhere that there is to go
    ranks = _ranks(walkable, drawn, headings)
    for apart in (APART * each for each in ROOMY if each == 1 or count * (APART * each) ** 2 < 0.35 * area):
        floor = _Floor(apart, taken / size)
        wanted = rng.choice(GROUP_SIZES[0], len(drawn), p=GROUP_SIZES[1]).tolist()
        marks: list[tuple[int, int]] = []
        in_groups = 0
        for party, rank in enumerate(ranks):
            most = min(wanted[party] if in_groups + 1 < grouped * count else 1, count - len(marks))
            free = next((nth for nth, point in enumerate(rank[:most]) if not floor.is_free(point)), len(rank[:most]))
            for nth in range(free):
                floor.take(rank[nth])
                marks.append((party, nth))
            in_groups += free * (free > 1)
            if len(marks) == count:
                parties = np.array([party for party, _ in marks])
                points = np.array([ranks[party][nth] for party, nth in marks]) * size
                return points, headings[parties], np.unique(parties, return_inverse=True)[1]
    raise Refusal(f"{count:,} people don't fit on {area:,.0f} m² of walkable floor. About {int(0.9 * len(marks)):,} "
                  "do. Ask for fewer, or give them more floor")


def _ranks(walkable: Walkable, firsts: np.ndarray, headings: np.ndarray) -> list[list[list[float]]]:
    """In metres: each first one, and the spots beside it up to the first wall."""
    clear, widest = walkable.terrain().clearance(FROM_WALLS), GROUP_SIZES[0][-1]
    points, room, is_open = [firsts], np.ones(len(firsts), int), np.ones(len(firsts), bool)
    for half in range(1, 2 * widest - 1):
        spots = clear.find(raised(flat(firsts) + 0.5j * half * ABREAST * np.exp(1j * headings), firsts[:, 2]))
        is_open &= (spots.cell != NONE) & (np.abs(spots.points[:, 2] - firsts[:, 2]) < 0.3)
        if half % 2 == 0:
            points.append(spots.points)
            room += is_open
    return [rank[:length] for rank, length in zip(np.stack(points, axis=1).tolist(), room.tolist(), strict=True)]


class _Floor:
    """Who stands where, in a grid."""

    def __init__(self, apart: float, taken: np.ndarray) -> None:
        self._apart = apart
        self._cells: dict[tuple[float, float], list[list[float]]] = {}
        for point in taken.tolist():
            self.take(point)

    def take(self, point: list[float]) -> None:
        self._cells.setdefault((point[0] // self._apart, point[1] // self._apart), []).append(point)

    def is_free(self, point: list[float]) -> bool:
        (x, y, z), apart = point, self._apart
        return not any(
            (a - x) ** 2 + (b - y) ** 2 < apart**2 and abs(c - z) < 1.5 for across in (-1, 0, 1) for up in (-1, 0, 1)
            for a, b, c in self._cells.get((x // apart + across, y // apart + up), ()))
