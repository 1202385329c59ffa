"""What can be seen from where, by widening cones from cell to cell, for many eyes at once."""

from dataclasses import dataclass

import numpy as np

from ...body.plane import cross
from ..arrays import NEXT, Buckets
from ..surface.clearance import INSIDE, Clearance, Spots
from ..surface.mesh import ASIDE, NONE

SLACK = 0.02  # radians
ALL_ROUND = np.pi / 2
AT_ONCE = 4096  # eyes, to bound the memory


@dataclass(frozen=True, eq=False)
class Posts:
    """Spots at which a route may bend. It passes each within `spread` of its `axis`, one way or the other."""

    spots: Spots
    axis: np.ndarray
    spread: np.ndarray

    def __add__(self, other: "Posts") -> "Posts":
        return Posts(self.spots + other.spots, np.r_[self.axis, other.axis], np.r_[self.spread, other.spread])


def all_round(spots: Spots) -> Posts:
    return Posts(spots, np.full(len(spots), 0.1234), np.full(len(spots), ALL_ROUND))


def corners(clear: Clearance) -> Posts:
    """The corners that stick out into the clear floor. A shortest path bends only at these, and only grazes them."""
    _, after, start, end = clear.shore
    way = end.place - start.place
    turn = -np.angle(way[after] * way.conj())
    turn[turn < 1e-3 - np.pi] = np.pi
    out = np.flatnonzero(turn > 1e-5)
    axis = np.angle(way[out]) - turn[out] / 2
    places = end.place[out] + 1j * np.exp(1j * axis) * INSIDE / np.cos(np.minimum(turn[out], 2) / 2) + ASIDE
    spots = clear.find(Spots(places, end.height[out], end.cell[out], end.floor[out]).points)
    found = spots.cell != NONE
    return Posts(spots[found], axis[found], np.minimum(turn[out] / 2 + SLACK, ALL_ROUND)[found])


def in_sight(clear: Clearance, eyes: Posts, posts: Posts, filed: Buckets) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of an eye and a post with a clear line between them that suits both. `filed` has the posts by cell."""
    found = [np.zeros((2, 0), int)]
    for first in range(0, len(eyes.spots), AT_ONCE):
        eye = np.repeat(np.arange(first, min(first + AT_ONCE, len(eyes.spots))), 2)
        ahead = np.exp(-1j * eyes.axis[eye]) * np.tile((1, -1), len(eye) // 2)  # turns a cone's axis onto +x
        cell, low, high = eyes.spots.cell[eye], -eyes.spread[eye], eyes.spread[eye]
        for _ in range(len(clear.twin)):
            if not len(eye):
                break
            origin = eyes.spots.place[eye]
            rows, post = filed.find(cell)
            line = posts.spots.place[post] - origin[rows]
            angle = np.angle(line * ahead[rows])
            seen = (angle >= low[rows]) & (angle < high[rows])
            rows, post, line = rows[seen], post[seen], line[seen]
            grazes = np.abs(np.sin(np.angle(line) - posts.axis[post])) <= np.sin(posts.spread[post])
            found.append(np.array([eye[rows[grazes]], post[grazes]]))

            round_ = (clear.corners[cell] - origin[:, None]) * ahead[:, None]
            rows, side = np.nonzero((cross(round_, round_[:, NEXT]) > 0) & (clear.across[cell] != NONE))
            right, left = np.angle(round_[rows, side]), np.angle(round_[rows, (side + 1) % 3])
            behind = left < right - 1e-9  # the edge passes behind the eye: at most one of its ends is in the cone
            right, left = (np.where(behind & (right > high[rows]), -np.pi, right),
                           np.where(behind & (right <= high[rows]), np.pi, left))
            low, high = np.maximum(low[rows], right), np.minimum(high[rows], left)
            open_ = high - low > 1e-12
            rows, low, high = rows[open_], low[open_], high[open_]
            eye, ahead, cell = eye[rows], ahead[rows], clear.across[cell[rows], side[open_]]
    eye, post = np.concatenate(found, axis=1)
    return eye, post
