"""The paper's six parameters. All but damping are multiples of an ordinary body's."""

from typing import NamedTuple


class Tissue(NamedTuple):
    elasticity_along: float = 1.0
    elasticity_around: float = 1.0
    curvature_along: float = 1.0
    curvature_around: float = 1.0
    mass: float = 1.0
    damping: float = 0.15  # as a share of critical damping


LEAST, MOST = Tissue(0, 0, 0, 0, 0.1, 0.02), Tissue(10, 10, 10, 10, 10, 2)
TISSUES = {
    "athletic": Tissue(1.6, 1.6, 1.5, 1.5, 0.7, 0.22),
    "average": Tissue(),
    "soft": Tissue(0.6, 0.6, 0.7, 0.7, 1.5, 0.13),
    "cartoon": Tissue(0.4, 0.4, 0.5, 0.5, 2.4, 0.1),
}
