"""A bulge as arithmetic on the rotations of the joints that its muscle crosses, for a driver.

Across one joint, a stretch of line has a squared length that is a quadratic form in the joint's quaternion. That makes
a one-joint stretch exact. Where it crosses several, their effects are added.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..body.rig.bones import Bones
from ..body.rotation import length, multiply
from .bellies import SHORTEST
from .muscle import Belly, Muscle
from .skin import bulge_value

LONGEST = 255  # letters in a driver's expression
_SPANS = (SHORTEST, 0.55, 0.65, 0.75, 0.87, 1, 1.25, 1.6, 2.2)


@dataclass(frozen=True)
class Formula:
    expression: str  # the change of the belly's length, in per cent
    variables: dict[str, tuple[str, str]]  # a bone, and W, X, Y or Z of its local rotation
    curve: list[list[float]]  # from the expression's value to the bulge's


def formula(muscle: Muscle, bones: Bones, chains: Mapping[str, Sequence[str]]) -> Formula:
    """`chains` lists for each bone the joints that move it, as bones."""
    belly = max(muscle.bellies, key=lambda each: each.width * each.thickness * each.length**2)
    letters = iter("abcdfghijklmnopqrstuvwxyz")
    terms: list[str] = []
    variables: dict[str, tuple[str, str]] = {}
    at_rest = 0.0
    for bone, least, rows in sorted(_crossings(belly, bones, chains), key=lambda each: -_sway(*each[1:]))[:4]:
        names = [next(letters) for _ in range(4)]
        sums = ["".join(f"{value:+.0f}*{name}" for value, name in zip(row, names, strict=True) if value).lstrip("+")
                for row in rows if row.any()]
        term = f"sqrt({least:.0f}" + "".join(f"+pow({each},2)" for each in sums) + ")"
        if sums and len("+".join([*terms, term])) <= LONGEST - 16:
            terms.append(term)
            variables |= {name: (bone, part) for name, part in zip(names, "WXYZ", strict=True)}
            at_rest += float(np.sqrt(least + (rows[:, 0] ** 2).sum()))
    spans = np.unique(np.round([*_SPANS, belly.relaxed**-2], 2))
    return Formula(f"({'+'.join(terms)}-{at_rest:.3f})/10" if terms else "0", variables,
                   np.c_[100 * (spans - 1), np.maximum(bulge_value(spans**-0.5, belly.relaxed), 0)].tolist())


def _sway(least: float, rows: np.ndarray) -> float:
    """How much the joint can change the length."""
    return float(np.sqrt(least + (rows[0] ** 2).sum()) - np.sqrt(least))


def _crossings(belly: Belly, bones: Bones, chains: Mapping[str, Sequence[str]]) -> list[tuple[str, float, np.ndarray]]:
    """Each joint, with the stretch's squared length across it as a constant plus the squares of two linear forms.

    Lengths are whole thousandths of the belly's, which keeps the expression short.
    """
    scale, found = 1000 / (belly.length * max(1 - sum(belly.tendons), 0.1)), []
    for ends in pairwise(belly.line):
        for moving, fixed in (ends, ends[::-1]):
            for bone in (each for each in chains[moving.bone] if each not in chains[fixed.bone]):
                turned, held = (np.r_[0, (point.at - bones.head(bone)) @ bones.axes(bone)] * scale
                                for point in (moving, fixed))
                # |q t q* - h| = |q t - h q|, which is linear in q.
                linear = multiply(np.eye(4), turned) - multiply(held, np.eye(4))
                values, vectors = np.linalg.eigh(linear @ linear.T)
                rows = (vectors[:, 2:] * np.sqrt(np.maximum(values[2:] - values[0], 0))).T.round()
                found.append((bone, float(round((length(turned) - length(held)) ** 2)), rows))
    return found
