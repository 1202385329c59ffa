"""Puts a district together."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from ...body.plane import raised
from ...errors import Refusal
from ...progress import Work
from ..arrays import Buckets, quads
from ..surface.mesh import NONE
from . import markings, solids
from .bridges import height_on, raise_bridges
from .crossings import crossing_patches, find_crossings
from .district import District
from .furniture import Furniture, Thing, signals
from .land import STOREY, land_patches
from .lines import find_lines
from .links import link_islands
from .patch import BUILT, DRIVEN, Group, Patch
from .paving import Layer, Paving
from .shapes import rectangle
from .streets import Streets
from .ways import Line

KERB = 0.1  # roads lie so far under the rest, which is at zero
PAINT = 0.012
PARAPET, SLAB = 1.0, 0.5
MOST_CORNERS = 250_000
MOST_WINDOWS = 40_000


@dataclass
class Part:
    triangles: np.ndarray
    look: str
    patch: Patch | None = None  # if it is a place of its own


@dataclass
class Town:
    groups: dict[Group, list[Part]] = field(default_factory=lambda: defaultdict(list))
    dressing: list[Part] = field(default_factory=list)  # seen, but in nobody's way
    benches: list[Thing] = field(default_factory=list)
    signals: list[Thing] = field(default_factory=list)


def build_town(district: District) -> Work[Town]:
    lines = find_lines(district)
    raise_bridges(lines)
    yield 0.15
    streets = Streets(lines, district.keeps_left)
    crossings, furniture = find_crossings(district, streets), Furniture(district, streets)
    yield 0.3
    patches = [*land_patches(district), *streets.patches, *crossing_patches(crossings, streets), *furniture.stops(),
               *furniture.doors()]
    if sum(len(ring) for patch in patches for ring in patch.rings) > MOST_CORNERS:
        raise Refusal(f"The map's shapes have over {MOST_CORNERS:,} corners. Lower Width, or export less")
    low, high = ([patch for patch in patches if patch.rings and patch.is_raised == wanted] for wanted in (False, True))
    ground, bridges = Layer(low), Layer(high) if high else None
    yield 0.5
    if links := link_islands(ground, bridges, lines):
        yield 0.6
        ground = Layer(low + links)
    yield 0.75
    town = Town(benches=furniture.benches(ground), signals=signals(crossings, district.keeps_left))
    paving = ground.pave()
    yield 0.9
    _add_kerbs(town, paving, _add_floors(town, paving, np.zeros(paving.mesh.corners.shape)))
    _add_buildings(town, paving)
    if bridges:
        _add_bridges(town, bridges.pave(), lines)
    for rings, height, look in ((markings.stripes(crossings), -KERB, "paint"), (markings.treads(lines), 0, "kerb"),
                                (markings.lane_lines(streets, ground), -KERB, "paint")):
        town.dressing.append(Part(quads(raised(rings, height + PAINT)), look))
    _add_trees_and_signs(town, furniture.trees(ground), furniture.signs)
    return town


def _add_floors(town: Town, paving: Paving, heights: np.ndarray) -> np.ndarray:
    """Returns whether each cell lies under the kerbs."""
    mesh, owners = paving.mesh, paving.owners
    sunk = np.array([floor.coat == DRIVEN or floor.kind == "crosswalk" for floor in paving.floors] + [False])[owners]
    triangles = raised(mesh.corners, heights - KERB * sunk[:, None])
    owner, cells = Buckets(owners + 1, len(paving.floors) + 1).find(np.arange(len(paving.floors)) + 1)
    for floor, own in zip(paving.floors, np.split(cells, np.searchsorted(owner, range(1, len(paving.floors)))),
                          strict=True):
        if len(own):
            is_place = floor.kind not in ("", floor.group.kind)
            town.groups[floor.group].append(Part(triangles[own], floor.look or floor.kind, floor if is_place else None))
    return sunk


def _add_kerbs(town: Town, paving: Paving, sunk: np.ndarray) -> None:
    mesh = paving.mesh
    edges = np.flatnonzero(~sunk[:, None] & (mesh.twin != NONE) & sunk[mesh.across])
    town.dressing.append(Part(solids.walls(*mesh.ends(edges), -KERB, 0), "kerb"))


def _add_buildings(town: Town, paving: Paving) -> None:
    mesh, owners = paving.mesh, paving.owners
    groups = list(dict.fromkeys(each.group for each in paving.buildings if each))
    number = {group: at for at, group in enumerate(groups)}
    group, bottom, top = np.array([(number[each.group], each.bottom, each.top) if each else (NONE, 0, 0)
                                   for each in [*paving.buildings, None]])[owners].T
    beyond = np.where(mesh.twin == NONE, NONE, group[mesh.across])
    upto = np.where(beyond == group[:, None], bottom[mesh.across], top[:, None])
    walled = (group != NONE)[:, None] & (upto > bottom[:, None])
    filed = Buckets(group.astype(int) + 1, len(groups) + 1)
    for at, each in enumerate(groups):
        cells = filed.find(np.array([at + 1]))[1]
        rows, side = np.nonzero(walled[cells])
        own, hanging = cells[rows], cells[bottom[cells] > 0]
        town.groups[each] += [
            Part(np.r_[solids.walls(*mesh.ends(3 * own + side), bottom[own], upto[own, side]),
                       raised(mesh.corners[hanging, ::-1], bottom[hanging, None])], "wall"),
            Part(raised(mesh.corners[cells], top[cells, None]), "roof")]
    is_built = np.array([floor.coat == BUILT for floor in paving.floors] + [False])[owners]
    edges = np.flatnonzero(walled & is_built[:, None] & (beyond == NONE))
    town.dressing.append(Part(
        solids.windows(*mesh.ends(edges), bottom[edges // 3], top[edges // 3], STOREY, MOST_WINDOWS), "window"))


def _add_bridges(town: Town, paving: Paving, lines: list[Line]) -> None:
    mesh, owners = paving.mesh, paving.owners
    points, corner = np.unique(mesh.corners, return_inverse=True)
    heights = height_on(lines, points)[corner.reshape(-1, 3)]
    _add_floors(town, paving, heights)
    cells, side = np.nonzero((owners != NONE)[:, None] & ((mesh.twin == NONE) | (owners[mesh.across] == NONE)))
    ends = np.array([heights[cells, side], heights[cells, (side + 1) % 3]])
    high = ends.max(axis=0) > 2 * KERB
    start, end = mesh.ends((3 * cells + side)[high])
    town.groups[Group("Parapets")].append(Part(
        solids.walls(start, end, ends[:, high] - SLAB, ends[:, high] + PARAPET * (ends[:, high] > 2 * KERB)), "kerb"))


def _add_trees_and_signs(town: Town, trees: np.ndarray, signs: list[Thing]) -> None:
    trunks = Group("Tree Trunks")
    for tree in trees:
        ring = rectangle(tree, 1, 0.3, 0.3)
        town.groups[trunks].append(Part(solids.walls(ring, np.roll(ring, -1), 0, 3), "trunk"))
        town.dressing.append(Part(solids.crown(tree, 1 + 0.25 * np.sin(7 * tree.real + 3 * tree.imag)), "leaves"))
    for sign in signs:
        town.dressing += [Part(solids.prism(rectangle(sign.place, sign.facing, 0.07, 0.07), 0, 2.3), "window"),
                          Part(solids.prism(rectangle(sign.place, sign.facing, 0.06, 0.55), 2.3, 2.9), "sign")]
