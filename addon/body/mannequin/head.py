"""The left half of the head: skull, nose, ear and hair. Tables are in millimetres."""

from itertools import pairwise

import numpy as np

from ..easing import smoothstep
from .surface import MM, Cage, Paint, QuadSkin, bump, curve, oval

_PROFILE = np.array([
    # height, front, back, half width
    (1509, 72, 52, 9), (1513, 84, 30, 22), (1523, 91, 4, 38), (1542, 93, -28, 56), (1568, 96, -62, 68),
    (1600, 96, -85, 76), (1630, 95, -96, 78), (1662, 94, -97, 77), (1690, 85, -88, 70), (1710, 67, -71, 55),
    (1725, 42, -46, 34), (1734, 6, -12, 7),
], float)
_NOSE = np.array([
    # height, how far it stands out, half width
    (1570, 0, 14), (1576, 1.5, 14), (1581, 11, 14.5), (1587, 17.5, 14.5), (1593, 18, 13), (1602, 13.5, 10.5),
    (1615, 8, 8.5), (1630, 3, 9), (1648, 0, 12),
], float)
_SHAPES = (
    # y and z of the centre, radii, forward push
    ((33, 1624), (22, 24), -4.5),  # eye socket
    ((42, 1590), (22, 19), 4.5),  # cheek
    ((0, 1559), (24, 12), 4),  # round the mouth
    ((0, 1541), (22, 6), -1.5),  # under the lip
    ((0, 1526), (20, 10), 3),  # chin
)
_SQUARENESS = 2.25
_AROUND = np.array([0, 3.5, 7.5, 12, 17, 24, 33, 44, 56, 70, 86, 104, 126, 152, 180])  # close together on the face
_LEVELS = (1509, 1511, 1515, 1522, 1531, 1541, 1551, 1561, 1570, 1576, 1580, 1584, 1589, 1595, 1603, 1613, 1624, 1636,
           1650, 1668, 1690, 1712, 1730)
_HAIRLINE = np.array([
    # degrees from the front, height
    (0, 1683), (10, 1684), (22, 1687), (34, 1688), (45, 1685), (53, 1675), (59, 1658), (66, 1642), (72, 1618),
    (77, 1606), (84, 1607), (88, 1630), (98, 1639), (110, 1630), (118, 1602), (128, 1578), (143, 1565), (161, 1560),
    (180, 1559),
], float)
_HAIR_LAYERS = ((0, -4), (0, 0.4), (0.04, 0.7), (0.11, 0.92), (0.2, 1), (0.3, 1), (0.41, 1), (0.52, 1), (0.63, 1),
                (0.75, 1), (0.88, 1))  # share of the way to the crown, share of the thickness
_CENTRE = np.array([0, 0, 1635])
_EAR_LAYERS = ((0.6, -10), (0.85, -2), (1, 2), (0.95, 5), (0.76, 5.5), (0.6, 2), (0.25, 0))  # size, outward


def head() -> QuadSkin:
    cage = Cage()
    _add_shell(cage, [_skull(_AROUND, np.full(len(_AROUND), level)) for level in _LEVELS], Paint.SKIN)
    _add_shell(cage, _hair(), Paint.HAIR)
    _add_ear(cage)
    return cage.surface()


def on_face(y: np.ndarray, z: np.ndarray, lift: np.ndarray | float) -> np.ndarray:
    """The points `lift` in front of the face."""
    front, back, width = curve(z, _PROFILE)
    ahead = (1 - np.abs(y / width) ** _SQUARENESS) ** (1 / _SQUARENESS)
    return np.stack([(front + back) / 2 + (front - back) / 2 * ahead + _relief(y, z) + lift, y, z], axis=1)


def childlike(points: np.ndarray) -> np.ndarray:
    """How far points, in metres, move to make a small child's face: a short jaw, a small nose and big eyes."""
    places = points / MM
    x, _, z = places.T
    in_head = smoothstep(z + 0.3 * x, 1505, 1535)
    moves = np.zeros_like(places)
    moves[:, 0] = -0.35 * np.maximum(x - 96, 0) - 5 * bump(places, (90, 0, 1520), (50, 50, 25))
    moves[:, 2] = 16 * smoothstep(z, 1625, 1490) - 7 * bump(places, (90, 0, 1630), (70, 90, 55))
    for eye in ((85, 33, 1623), (85, -33, 1623)):
        moves += (places - eye) * (0, 0.2, 0.25) * bump(places, eye, (40, 28, 28))[:, None]
    return moves * in_head[:, None] * MM


def add_to_head(cage: Cage, points: np.ndarray) -> np.ndarray:
    """Adds points given in millimetres. They follow the cheeks and jaw as those fill out."""
    fullness = smoothstep(points[:, 2], 1635, 1550)
    fat = fullness[:, None] * (points - (60, 0, 1580)) * (0.03, 0.17, 0.07)
    return cage.add(points * MM, {"head": 1}, fat * MM)


def _relief(y: np.ndarray, z: np.ndarray) -> np.ndarray:
    height, width = curve(z, _NOSE)
    places = np.stack([np.abs(y), z], axis=1)
    nose = height * np.exp(-np.abs(y / width) ** 2.4)
    return nose + sum(push * bump(places, centre, radii) for centre, radii, push in _SHAPES)


def _skull(degrees: np.ndarray, z: np.ndarray) -> np.ndarray:
    front, back, width = curve(z, _PROFILE)
    cos, sin = oval(degrees, _SQUARENESS)
    x = (front + back) / 2 + (front - back) / 2 * cos + _relief(width * sin, z) * smoothstep(cos, 0, 0.4)
    return np.stack([x, width * sin, z], axis=1)


def _hair() -> list[np.ndarray]:
    degrees, hairline = _HAIRLINE.T
    rows = []
    for share, depth in _HAIR_LAYERS:
        # The columns, bunched round the ear at the hairline, spread evenly toward the crown.
        spread = degrees + (np.linspace(0, 180, len(degrees)) - degrees) * smoothstep(share, 0.1, 0.8)
        points = _skull(spread, hairline + (_PROFILE[-1, 0] - hairline) * np.sin(share * np.pi / 2))
        thickness = 4 + 12 * smoothstep(points[:, 2], 1590, 1740) + 13 * bump(points, (72, 0, 1712), (42, 52, 28))
        outward = (points - _CENTRE) / np.linalg.norm(points - _CENTRE, axis=1, keepdims=True)
        rows.append(points + outward * (depth * thickness[:, None] if depth > 0 else depth))
    return rows


def _add_shell(cage: Cage, rows: list[np.ndarray], paint: Paint) -> None:
    """Half of a closed shape, from rows that run from the front to the back, lowest first."""
    indices = [add_to_head(cage, row) for row in rows]
    for below, above in pairwise(indices):
        cage.strip(below, above, paint)
    for row, ring in ((rows[0][::-1], indices[0][::-1]), (rows[-1], indices[-1])):
        pole = add_to_head(cage, row.mean(axis=0, keepdims=True) * (1, 0, 1))
        cage.fan(ring, pole[0], paint)


def _add_ear(cage: Cage) -> None:
    cos, sin = oval(np.arange(360, 0, -30))
    rings = []
    for size, outward in _EAR_LAYERS:
        x, z = size * cos * (14 + 2.5 * sin) - 4 * size * sin, size * sin * 24
        rings.append(add_to_head(cage, np.stack([x - 12, 80 + outward - 0.42 * x + 0.12 * z, z + 1609], axis=1)))
    cage.tube(rings, Paint.SKIN)
