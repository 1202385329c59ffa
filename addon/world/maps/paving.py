"""Decides what each bit of ground is, where patches overlap."""

from dataclasses import dataclass, replace

import numpy as np

from ..surface.mesh import NONE, Mesh
from .overlay import Cover, cut, regions, tidy
from .patch import Group, Patch

WALKABLE = ("sidewalk", "crosswalk", "path", "stairs", "shared_street", "park", "square", "bus_stop")
SCRAP = 5.0  # m²: what is cut off and smaller is not paved
CROSSINGS = Group("Crossings", "street")  # those that belong to no street
PASSAGE = 4.0  # the height under a building that a way passes through


@dataclass
class Paving:
    mesh: Mesh
    owners: np.ndarray  # for each cell, an index into the lists, or NONE
    floors: list[Patch]
    buildings: list[Patch | None]  # on or over each floor, with its `bottom` there


class Layer:
    """The patches of the ground, or those of the bridges."""

    def __init__(self, patches: list[Patch]) -> None:
        self.patches = patches
        self.cover = Cover(patches)
        self.mesh = cut(self.cover.edges)
        self._coats = self.cover.at(self.mesh.centres)

    def which(self, field: str, value: object = True) -> np.ndarray:
        """For each patch, and last for NONE."""
        return np.array([getattr(patch, field) == value for patch in self.patches] + [False])

    def tops(self, coats: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The patch that shows, and whether it is a crosswalk there."""
        land, built, driven, walked, spot = coats.T
        built = np.where(self.which("bottom", 0)[built], built, NONE)
        is_taken = (built != NONE) | self.which("is_barrier")[land]
        walked = np.where(self.which("yields")[walked] & is_taken, NONE, walked)
        both = (driven != NONE) & (walked != NONE)
        crosses = both & (self.which("at_road", "crosses")[walked] | self.which("is_minor")[driven])
        walked = np.where(both & ~crosses & ~self.which("at_road", "covers")[walked], NONE, walked)
        top = land
        for coat in built, driven, walked:
            top = np.where(coat == NONE, top, coat)
        return np.where((spot != NONE) & (driven == NONE) & ((built == NONE) | (walked != NONE)), spot, top), crosses

    def top_at(self, places: np.ndarray) -> np.ndarray:
        """The patch that shows at each place."""
        return self.tops(self.cover.at(places))[0]

    def islands(self) -> np.ndarray:
        """For each cell, the part that a pedestrian can't leave, or NONE."""
        walkable = np.array([patch.kind in WALKABLE for patch in self.patches] + [False])[self.tops(self._coats)[0]]
        labels = regions(self.mesh, walkable)
        return np.where(walkable & (np.bincount(labels, self.mesh.areas)[labels] >= SCRAP), labels, NONE)

    def pave(self) -> Paving:
        coats = self._coats.copy()
        coats[self.islands() == NONE, -2:] = NONE
        land, built, driven = coats.T[:3]
        top, crosses = self.tops(coats)
        is_path = self.which("kind", "path")[top] | self.which("kind", "stairs")[top]
        park = np.where(is_path & ~crosses & self.which("kind", "park")[land], land, NONE)
        stays = (top == built) | self.which("is_passage")[top] | ~self.which("bottom", 0)[built]
        crosswalk = np.where(crosses, regions(self.mesh, np.where(crosses, top, NONE)), NONE)
        keys = np.c_[top, crosswalk, park, np.where(stays, built, NONE), crosses & self.which("is_minor")[driven]]
        kinds, owners = np.unique(keys, axis=0, return_inverse=True)
        floors, buildings = zip(*(self._resolve(*row) for row in kinds.tolist()), strict=True)
        return Paving(*tidy(self.mesh, np.where(top == NONE, NONE, owners.ravel())), list(floors), list(buildings))

    def _resolve(self, top: int, crosswalk: int, park: int, built: int, is_minor: int) -> tuple[Patch, Patch | None]:
        floor, building = self.patches[top], None if built == NONE else self.patches[built]
        if crosswalk != NONE:
            floor = replace(floor, kind="crosswalk", look="kerb" if is_minor else "road",
                            group=floor.group if floor.group.kind == "street" else CROSSINGS)
        elif park != NONE:
            floor = replace(floor, group=self.patches[park].group)
        if building and built != top and not building.bottom:
            building = replace(building, bottom=PASSAGE) if building.top > PASSAGE else None
        return floor, building
