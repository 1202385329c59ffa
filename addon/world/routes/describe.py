"""Turns the posts that a search found into routes: their lengths, times, places and links."""

from itertools import pairwise

import numpy as np

from ...body.plane import raised
from ..surface.clearance import Spots
from .graph import Graph
from .route import Route

BRUSHED = 0.005  # a place that is touched for less than this is not passed


def describe(graph: Graph, starts: Spots, goals: Spots, chains: list[list[int]]) -> list[Route]:
    count, first = len(chains), len(graph.posts.spots)
    if not count:
        return []
    stops = [stop for row, chain in enumerate(chains) for stop in (first + row, *chain, first + count + row)]
    spots = (graph.posts.spots + starts + goals)[np.array(stops)]
    bounds = np.cumsum([0] + [len(chain) + 2 for chain in chains])
    links = [[(at + 1, graph.rides[pair]) for at, pair in enumerate(pairwise(chain)) if pair in graph.rides]
             if graph.rides else [] for chain in chains]
    walked = np.ones(len(spots), bool)
    walked[bounds[1:] - 1] = False
    walked[[bounds[row] + at for row, taken in enumerate(links) for at, _ in taken]] = False
    legs = np.flatnonzero(walked)

    floors, way = graph.terrain.floors, spots.place[legs + 1] - spots.place[legs]
    pieces = zip(*floors.trace(spots.floor[legs], spots.place[legs], spots.place[legs + 1]), strict=True)
    leg, cell, entered, left = (np.concatenate(column) for column in pieces)
    owner = np.repeat(np.arange(count), np.diff(bounds))[legs]
    metres = (left - entered) * np.abs(way)[leg]
    lengths = np.bincount(owner, np.abs(way), count)
    seconds = np.bincount(owner[leg], metres * graph.terrain.slowness[cell], count)

    order = np.argsort(leg, kind="stable")
    order = order[(floors.tag[cell[order]] >= 0) & (metres[order] > BRUSHED)]
    order = order[(np.diff(floors.tag[cell[order]], prepend=-1) != 0) | (np.diff(owner[leg[order]], prepend=-1) != 0)]
    at = spots.place[legs[leg[order]]] + way[leg[order]] * entered[order]
    entries, places = raised(at, floors.height(cell[order], at)) * graph.size, floors.tag[cell[order]].tolist()
    passed, points = np.searchsorted(owner[leg[order]], np.arange(count + 1)), spots.points * graph.size
    return [Route(points[bounds[row]:bounds[row + 1]],
                  float(lengths[row] + sum(graph.length_of(link) for _, link in taken)) * graph.size,
                  float(seconds[row] + sum(link.seconds for _, link in taken)),
                  places[passed[row]:passed[row + 1]], entries[passed[row]:passed[row + 1]], taken)
            for row, taken in enumerate(links)]
