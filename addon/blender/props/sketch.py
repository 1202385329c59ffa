"""A marked prop's grips as line segments for the viewport."""

import math

import numpy as np
from bpy.types import Object

from ...body import rotation
from ...body.rotation import X, Y, Z
from ...world.props.shape import upright_axes

RING, ARROW, POST = 0.045, 0.4, 0.9  # metres


def sketch(obj: Object, metre: float) -> np.ndarray:
    """(n, 3) in the world, with two rows to a segment. It reads no mesh, as it is asked for on every redraw."""
    settings, matrix = obj.personae.prop, obj.matrix_world
    turn = np.array(matrix.decompose()[1].to_matrix())
    front, left, up = upright_axes(Z @ turn) @ turn.T
    grip, hinge, handle, surface = (
        np.array(matrix @ point) for point in (settings.grip, settings.hinge, settings.handle, settings.surface))
    if settings.kind == "PORTABLE":
        lines = _ball(grip, RING * metre) if settings.use_grip else []
    elif settings.kind == "DOOR":
        pivot = hinge + up * ((handle - hinge) @ up)
        arc = _arc(pivot, handle - pivot, up, *settings.swing_now)
        lines = [
            hinge + np.outer((-1, 1), up) * POST * metre,
            np.array([pivot, *arc, pivot]),
            *_ball(handle, RING * metre),
        ]
    else:
        surface, lines = surface + 0.005 * metre * up, []
        for quarter in range(1 if settings.has_back else 4):
            angle = settings.facing_now + quarter * math.pi / 2
            ahead, aside = rotation.rotate(rotation.about(up, angle), [front, left])
            barbs = np.array([(0, 0), (1, 0), (0.8, 0.12), (1, 0), (0.8, -0.12)])
            lines.append(surface + ARROW * metre * barbs @ [ahead, aside])
        lines.append(_arc(surface, 3 * RING * metre * front, up))
    return np.concatenate([np.zeros((0, 3)), *(np.repeat(line, 2, axis=0)[1:-1] for line in lines)])


def _arc(centre: np.ndarray, arm: np.ndarray, axis: np.ndarray, start: float = 0, end: float = math.tau) -> np.ndarray:
    return centre + rotation.rotate(rotation.about(axis, np.linspace(start, end, 33)), arm)


def _ball(centre: np.ndarray, radius: float) -> list[np.ndarray]:
    return [_arc(centre, radius * arm, axis) for arm, axis in ((X, Y), (Y, Z), (Z, X))]
