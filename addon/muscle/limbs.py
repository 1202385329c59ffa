"""A recognised rig's limbs and trunk as measures, in which a set of muscles gives its points.

On a limb, z runs from 0 at its joint to -1 at the next, and x (forward) and y (left) are in the same unit, stretched
where the limb is unusually thick or thin. On the trunk, z runs from 0 at the hips to 1 at the shoulders, and x and y
from -1 to 1 between the skin on either side.
"""

import numpy as np

from ..body.rays import Surface
from ..body.rig.measure import Figure
from ..body.rotation import length, unit
from ..body.skeleton import SIDES

TRUNK = "trunk"
# The next joint, and an ordinary radius as a share of the length.
_SEGMENTS = {"upper_arm": ("forearm", 0.15), "forearm": ("hand", 0.14), "thigh": ("shin", 0.18), "shin": ("foot", 0.12)}
_ENDS = {"hand": "forearm", "foot": "shin"}  # measured in the limb that they end
LIMBS = (TRUNK, "neck", *(f"{limb}.{side}" for limb in (*_SEGMENTS, *_ENDS) for side in SIDES))
ORDINARY = (0.8, 1.2)  # girths within these shares of the ordinary one leave a joint's levers as they are
_HEIGHTS = np.array([0.05, 0.2, 0.4, 0.6, 0.8, 1.0])
_HALF_DEPTH, _HALF_WIDTH = 0.22, 0.32  # of an ordinary trunk's height


class Limbs:
    def __init__(self, figure: Figure, mirrored: bool, skin: Surface | None) -> None:
        sign, self.skeleton = -1 if mirrored else 1, figure.body.skeleton
        self.mapping, self.skin = figure.mapping, skin
        self._at = dict(zip(self.skeleton.index, sign * figure.points, strict=True))
        self._axes = dict(zip(self.skeleton.index, sign * figure.frames, strict=True))
        self._sizes: dict[str, np.ndarray] = {}
        for side in SIDES:
            for limb, (end, radius) in _SEGMENTS.items():
                self._measure_limb(f"{limb}.{side}", f"{end}.{side}", radius, sign)
            self._sizes |= {f"{end}.{side}": self._sizes[f"{limb}.{side}"] for end, limb in _ENDS.items()}
        shoulders = (self._at["upper_arm.L"] + self._at["upper_arm.R"]) / 2
        self._height = float(length(shoulders - self._at["hips"]))
        self._sizes["neck"] = np.full(3, self._height)
        self._sections = np.array([self._section(height, shoulders) for height in _HEIGHTS])

    def bone(self, joint: str) -> str:
        """The joint's, or that of the nearest one above it that the rig has."""
        return next(self.mapping[above] for above in self.skeleton.lineage[joint] if above in self.mapping)

    def girth(self, limb: str) -> float:
        """Its thickness for its length, where ordinary is 1."""
        if limb != TRUNK:
            return float(self._sizes[limb][0] / self._sizes[limb][2])
        return float(np.clip(self._sections[:, 1].mean() / (_HALF_DEPTH * self._height), 0.6, 2))

    def place(self, limb: str, joint: str, at: np.ndarray) -> np.ndarray:
        """In the armature's space. The axes are those of the `joint` that carries the point."""
        if limb != TRUNK:
            return self._at[limb] + self._axes[joint] @ (at * self._sizes[limb])
        middle, depth, width = self._section_at(at[2])
        return self._at["hips"] + self._axes["hips"] @ (middle + at[0] * depth, at[1] * width, at[2] * self._height)

    def measure(self, limb: str, joint: str, point: np.ndarray) -> np.ndarray:
        """The inverse of `place`."""
        if limb != TRUNK:
            return (point - self._at[limb]) @ self._axes[joint] / self._sizes[limb]
        x, y, z = (point - self._at["hips"]) @ self._axes["hips"]
        middle, depth, width = self._section_at(z / self._height)
        return np.array([(x - middle) / depth, y / width, z / self._height])

    def core(self, limb: str, joint: str, at: np.ndarray) -> np.ndarray:
        """A point near that one which is surely inside the body."""
        is_segment = limb == joint and limb[:-2] in _SEGMENTS
        low, high = (0.05, 1.0) if limb == TRUNK else (-1.0, 0.0) if is_segment else (0, 0)
        return self.place(limb, joint, np.array([0, 0, np.clip(at[2], low, high)]))

    def lowered(self, bone: str, point: np.ndarray) -> np.ndarray:
        """Where a point on that bone is once a person's arms hang."""
        for side in SIDES if self.skeleton.kind == "human" else ():
            arm = f"upper_arm.{side}"
            if bone in (self.bone(f"{joint}.{side}") for joint in ("upper_arm", "forearm", "hand")):
                return self._at[arm] + self._axes["hips"] @ ((point - self._at[arm]) @ self._axes[arm])
        return point

    def room(self, start: np.ndarray, way: np.ndarray, most: float) -> float | None:
        hit = self.skin.cast(start, way, most) if self.skin else None
        return hit[0] if hit else None

    def _measure_limb(self, limb: str, end: str, ordinary: float, sign: int) -> None:
        start, span = self._at[limb], self._at[end] - self._at[limb]
        size, up = float(length(span)), -unit(span)
        forward = unit(np.cross(self._axes[limb][:, 1], up))
        self._axes[limb] = axes = np.array([sign * forward, np.cross(up, forward), up]).T
        rooms = [room for share in (0.35, 0.5, 0.65) for angle in np.arange(8) * np.pi / 4
                 if (room := self.room(start + share * span, axes @ (np.cos(angle), np.sin(angle), 0), size))]
        girth = float(np.median(rooms)) / (ordinary * size) if len(rooms) > 8 else 1.0
        across = size * np.clip(girth / np.clip(girth, *ORDINARY), 0.3, 3)
        self._sizes[limb] = np.array([across, across, size])

    def _section(self, height: float, shoulders: np.ndarray) -> tuple[float, float, float]:
        """How far forward of the hips the trunk's middle is there, and its half depth and half width."""
        hips, (forward, left, _) = self._at["hips"], self._axes["hips"].T
        start = hips + height * (shoulders - hips)
        front, back = (self.room(start, way, self._height) or _HALF_DEPTH * self._height for way in (forward, -forward))
        middle = start + forward * (front - back) / 2
        width = float(length(self._at["upper_arm.L"] - shoulders)) * 0.9
        if height < 0.7:  # above, a ray would run down the arm
            width = self.room(middle, left, self._height) or _HALF_WIDTH * self._height
        least = 0.08 * self._height
        return float((middle - hips) @ forward), max((front + back) / 2, least), max(width, least)

    def _section_at(self, height: float) -> list[float]:
        return [float(np.interp(height, _HEIGHTS, column)) for column in self._sections.T]
