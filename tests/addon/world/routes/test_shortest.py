"""Routes against a brute force that shares no code with them."""

import numpy as np
import pytest
from scipy.sparse.csgraph import dijkstra
from support.sets import box, floor, prism, walkable

from personae.addon.world.routes.route import Route

RADIUS = 0.25


def to_segments(points, a, b):
    share = np.clip(((points - a) / np.where(a == b, 1, b - a)).real, 0, 1) * (a != b)
    return np.abs(a + share * (b - a) - points)


def clearance(p, q, a, b):
    """The least distance of each segment pq from the segments ab."""
    p, q = p[:, None], q[:, None]

    def side(origin, tip, point):
        return ((point - origin) * np.conj(tip - origin)).imag

    crossing = (side(p, q, a) * side(p, q, b) < 0) & (side(a, b, p) * side(a, b, q) < 0)
    apart = np.min([to_segments(p, a, b), to_segments(q, a, b), to_segments(a, p, q), to_segments(b, p, q)], axis=0)
    return np.where(crossing, 0, apart).min(axis=1)


def brute_force(outlines, ends):
    """Lengths between all ends, by every clear line between 24 points round each corner."""
    a, b = np.concatenate(outlines), np.concatenate([np.roll(outline, 1) for outline in outlines])
    ring = RADIUS * 1.0001 / np.cos(np.pi / 24) * np.exp(2j * np.pi * np.arange(24) / 24)
    nodes = (a[:, None] + ring).ravel()
    nodes = np.r_[ends, nodes[to_segments(nodes[:, None], a, b).min(axis=1) >= RADIUS]]
    i, j = np.triu_indices(len(nodes), 1)
    graph = np.zeros((len(nodes),) * 2)
    graph[i, j] = np.abs(nodes[i] - nodes[j]) * (clearance(nodes[i], nodes[j], a, b) >= RADIUS)
    return dijkstra(graph, directed=False, indices=range(len(ends)))[:, :len(ends)], a, b


@pytest.mark.parametrize("seed", range(4))
def test_routes_among_overlapping_obstacles_are_the_shortest_and_keep_clear(seed):
    rng = np.random.default_rng(seed)
    square = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j])
    outlines = [(square.real * rng.uniform(1, 3) + 1j * square.imag * rng.uniform(0.05, 1))
                * np.exp(1j * rng.uniform(0, 7)) + complex(*rng.uniform(-5, 5, 2)) for _ in range(7)]
    offset = np.array([700, -400, 0]) * (seed == 3)
    parts = [floor(-10, -10, 10, 10), *(prism(outline, -0.2, rng.uniform(0.5, 3)) for outline in outlines)]
    world = walkable(*(part + offset for part in parts))
    ends = world.random_points(14, rng)
    lengths, a, b = brute_force(outlines, (ends - offset) @ (1, 1j, 0))
    i, j = np.triu_indices(len(ends), 1)
    routes = world.routes(ends[i], ends[j])
    assert sum(len(route.points) > 2 for route in routes) > 20
    for route, length in zip(routes, lengths[i, j], strict=True):
        path = route.path - offset @ (1, 1j, 0)
        assert clearance(path[:-1], path[1:], a, b).min() >= RADIUS - 1e-3
        assert route.length == pytest.approx(np.abs(np.diff(path)).sum())
        assert route.length == pytest.approx(length, abs=0.012 * len(path))  # the two round corners differently


def test_the_way_round_a_box_is_two_tangents_two_arcs_and_a_side():
    route = walkable(box(-1, -1, 1, 2)).route((-4, 0, 0), (4, 0, 0), radius=0.5)
    tangent, arc = np.sqrt(10 - 0.25), 0.5 * (np.arctan2(1, 3) + np.arcsin(0.5 / np.sqrt(10)))
    octagon = 0.5 * (2 * np.tan(np.pi / 8) - np.pi / 4)  # what going round a corner by 45° turns can add to the arc
    assert 0 < route.length - (2 * (tangent + arc) + 2) < 2 * octagon
    assert route.points[:, 1].min() == pytest.approx(-1.5, abs=0.002)


@pytest.mark.parametrize("size", [0.01, 100])
def test_any_unit_gives_the_same_route(size):
    parts = floor(-9, -9, 9, 9), box(-1, -1, 1, 2)
    scaled = walkable(*(part * size for part in parts), size=size).route((-4 * size, 0, 0), (4 * size, 0, 0))
    assert isinstance(scaled, Route)
    assert scaled.points / size == pytest.approx(walkable(*parts).route((-4, 0, 0), (4, 0, 0)).points, abs=1e-3)
