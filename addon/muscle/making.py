"""Muscles that the animator makes: between two bones, as a mirror image, or from a mesh."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..body.rays import Surface
from ..body.rotation import length, unit
from .bellies import Bellies, along, square_to
from .fitting import Spaces
from .muscle import Belly, Muscle, Point, as_shape, mirrored_shape, vector

MOST_LAYERS = 16  # of a modelled muscle's surface, along one ray


def between(first: str, last: str, spaces: Spaces, side: np.ndarray, skin: Surface | None) -> Belly:
    """From early on the first bone to early on the last, on the `side` of them that is given."""
    start, joint, end = spaces[first][:3, 3], spaces[last][:3, 3], spaces[last][:3, 3] + spaces[last][:3, 1]
    if length(joint - start) < 0.05 * length(end - joint):  # they start together, so it runs from tip to tip
        start, joint = start + spaces[first][:3, 1], end
    span, middle = float(length(joint - start)) or float(length(spaces[last][:3, 1])), (start + joint) / 2
    way = square_to(side[None].astype(float), unit(joint - start)[None])[0]
    hit = skin.cast(middle, way, span) if skin else None
    room = hit[0] if hit else 0.16 * span
    line = (Point(first, vector(start + 0.08 * (joint - start) + 0.4 * room * way)),
            Point(first, vector(middle + 0.55 * room * way)),
            Point(last, vector(joint + unit(end - joint) * min(0.16 * span, 0.5 * length(end - joint))
                               + 0.25 * room * way)))
    belly = Belly(line, Point(first, vector(middle)), (0.08, 0.2), 1, 1)
    return replace(belly, width=0.5 * room / belly.length, thickness=0.4 * room / belly.length)


def mirrored(muscle: Muscle, name: str, twin: Callable[[str], str], centre: np.ndarray, normal: np.ndarray) -> Muscle:
    def point(each: Point) -> Point:
        return Point(twin(each.bone), vector(each.at - 2 * ((each.at - centre) @ normal) * normal))

    return replace(muscle, name=name, bellies=tuple(
        replace(belly, line=tuple(map(point, belly.line)), bed=point(belly.bed), shape=mirrored_shape(belly.shape))
        for belly in muscle.bellies))


def through(belly: Belly, triangles: np.ndarray) -> Belly:
    """With its line led through the middle of a modelled muscle, from end to end."""
    corners = triangles.reshape(-1, 3)
    areas = length(np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])).repeat(3) + 1e-30
    middle = np.average(corners, axis=0, weights=areas)
    axis = np.linalg.eigh(np.cov(corners.T, aweights=areas, ddof=0))[1][:, -1]
    origin, insertion = belly.line[0], belly.line[-1]
    axis *= 1 if axis @ np.subtract(insertion.at, origin.at) >= 0 else -1
    heights = (corners - middle) @ axis
    first, last = (middle + height * axis for height in (heights.min(), heights.max()))
    behind = origin.at if (origin.at - first) @ axis < 0 else vector(first - 0.02 * (last - first))
    beyond = insertion.at if (insertion.at - last) @ axis > 0 else vector(last + 0.02 * (last - first))
    line = (Point(origin.bone, behind), Point(belly.bed.bone, vector(first)),
            Point(belly.bed.bone, vector(first + 0.6 * (last - first))), Point(insertion.bone, vector(last)),
            Point(insertion.bone, beyond))
    led = replace(belly, line=line)
    return replace(led, tendons=(float(length(first - behind)) / led.length, float(length(beyond - last)) / led.length))


def resampled(belly: Belly, triangles: np.ndarray, slices: int, points: int) -> Belly | None:
    """The paper's resampling: from the line, a star of rays in each slice, each to its outermost hit.

    None if the line does not run through the mesh.
    """
    line, total = np.array([point.at for point in belly.line]), belly.length
    samples = along(line, np.linspace(0, total, 201))
    corners = np.unique(triangles.reshape(-1, 3), axis=0)
    nearest = ((samples**2).sum(axis=1) - 2 * corners @ samples.T).argmin(axis=1) / 200
    if np.ptp(nearest) < 0.1:
        return None
    belly = replace(belly, tendons=(float(nearest.min()), float(1 - nearest.max())), shape=())
    one = Bellies.of_one(belly, slices, points)
    surface, radii = Surface(triangles), np.zeros((slices, points))
    for ring, point in np.ndindex(slices, points):
        centre, ray = one.centres[0, ring + 1], one.rays[0, ring, point]
        for _ in range(MOST_LAYERS):
            start = radii[ring, point] + 1e-4 * total
            if not (hit := surface.cast(centre + start * ray, ray, 2 * total)):
                break
            radii[ring, point] = start + hit[0]
    if (radii > 0).mean() < 0.75:
        return None
    widest = float(radii.max())
    return replace(belly, width=widest / total, thickness=widest / total, shape=as_shape(radii / widest))
