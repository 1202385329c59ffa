"""Small sets for handling props, and what a baked character does with them."""

from dataclasses import dataclass

import numpy as np

from .scenes import each_frame, skin_points


@dataclass
class Film:
    """A mannequin's skin and a block's matrix, on every frame."""

    rig: object
    skin: np.ndarray
    matrices: np.ndarray
    half: np.ndarray

    @property
    def centres(self):
        return self.matrices[:, :3, 3]

    def part(self, *stems):
        """The skin (frames, points, 3) that mostly follows the bones whose names start so."""
        mesh = self.rig.children[0]
        groups = {group.index for group in mesh.vertex_groups if group.name.startswith(stems)}
        weights = [sum(each.weight for each in vertex.groups if each.group in groups) for vertex in mesh.data.vertices]
        return self.skin[:, np.array(weights) > 0.6]

    def to_prop(self, points):
        """How far the nearest point is from the block's surface on each frame; below zero inside it."""
        own = np.einsum("fpi,fij->fpj", points - self.centres[:, None], self.matrices[:, :3, :3])
        return outside(own, self.half).min(axis=1)

    @property
    def moving(self):
        return np.append(False, np.linalg.norm(np.diff(self.centres, axis=0), axis=1) > 1e-3)


def outside(points, half):
    beyond = np.abs(points) - half
    return np.linalg.norm(np.maximum(beyond, 0), axis=-1) + np.minimum(beyond.max(axis=-1), 0)


def film(rig, prop):
    frames = [(skin_points(rig.children[0]), np.array(prop.matrix_world)) for _ in each_frame()]
    return Film(rig, *map(np.array, zip(*frames, strict=True)), np.array(prop.dimensions) / 2)
