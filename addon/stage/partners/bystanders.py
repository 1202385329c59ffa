"""Those who stand where two others mean to meet. Places are x + yi."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from ..actor import Actor

# Reference metres and seconds.
ROOM = 0.55  # from a bystander's hips to those of another, or to the line between two who meet
PASSING = 0.75
HELD = 0.25  # more, past one who holds something before it
AMPLE = 0.9  # a spot with this much is as good as any
STANDING = 0.3
STOREY = 1.0
SIDES = np.exp(2j * np.pi * np.arange(24) / 24)


def is_parted(one: "Actor", other: "Actor") -> bool:
    """Whether someone stands between them."""
    way = other.place - one.place
    seen = (_standing(one, other) - one.place) / (way or 1)
    return bool(((seen.real > 0) & (seen.real < 1) & (np.abs(seen.imag * way) < ROOM * one.size)).any())


def free_sides(one: "Actor", other: "Actor", gap: float) -> list[complex]:
    """Where the first could stand `gap` from the other with nobody in the way, the best first."""
    standing, spots = _standing(one, other)[:, None], other.place + gap * SIDES
    nearest = other.place + np.clip(((standing - other.place) / SIDES).real, gap / 2, gap) * SIDES
    room = np.abs(standing - nearest).min(axis=0, initial=AMPLE * one.size)
    order = np.argsort(np.abs(spots - one.place) - 3 * room)
    return spots[order][room[order] > ROOM * one.size].tolist()


def corners_to(one: "Actor", other: "Actor", spot: complex) -> list[complex]:
    """A point beside each bystander that the straight way to `spot` would brush, on the side where it passes."""
    way = spot - one.place
    along = way / (abs(way) or 1)
    rows, holders = _standing_rows(one, other), [each.row for each in one.cast if one.props.held_by(each)]
    seen = (one.world.place[rows] - one.place) * along.conjugate()
    berth = (PASSING + HELD * np.isin(rows, holders)) * one.size
    brushed = (seen.real > 0) & (seen.real < abs(way)) & (np.abs(seen.imag) < berth)
    return (one.place + along * np.sort_complex((seen - 1j * np.copysign(berth, seen.imag))[brushed])).tolist()


def has_room(actor: "Actor", place: complex) -> bool:
    """Whether a step to there brings it too near to nobody."""
    standing = _standing(actor)
    least = np.minimum(PASSING * actor.size, np.abs(standing - actor.place))
    return bool((np.abs(standing - place) > least).all())


def _standing(*party: "Actor") -> np.ndarray:
    return party[0].world.place[_standing_rows(*party)]


def _standing_rows(*party: "Actor") -> np.ndarray:
    """Everyone else who stands on their floor."""
    actor, world = party[0], party[0].world
    counts = np.array([target.kind == "person" for target in world.targets])
    counts[[each.row for each in party]] = False
    counts &= np.abs(world.velocity) < STANDING * actor.size / actor.tempo
    return np.flatnonzero(counts & (np.abs(world.height - world.height[actor.row]) < STOREY * actor.size))
