"""Chance that needs no dice, so that any window of time draws the same."""

import numpy as np


def chance(seed: int, slots: np.ndarray) -> np.ndarray:
    """A value from 0 to 1 for each whole number, which no other number or earlier draw bears on."""
    mixed = slots.astype(np.int64).astype(np.uint64) + np.uint64(seed * 0x9E3779B97F4A7C15 % 2**64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return (mixed >> np.uint64(11)) / 2.0**53
