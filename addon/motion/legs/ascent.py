"""A change of level by footsteps that are given, not planned. Reference units."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Foothold:
    side: int  # index into SIDES
    lift: float
    land: float
    place: complex  # under the ankle
    yaw: float


@dataclass(frozen=True)
class Ascent:
    start: float
    end: float
    height: float  # of the level that it leads to, which may be lower
    footholds: tuple[Foothold, ...]
