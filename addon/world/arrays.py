"""Ranges, groups and look-ups over whole arrays, in place of loops."""

import numpy as np

NEXT = [1, 2, 0]  # edge i of a triangle runs from corner i to corner NEXT[i]


def quads(corners: np.ndarray) -> np.ndarray:
    """Corners (..., 4, 3) as triangles (n, 3, 3)."""
    return corners[..., [(0, 1, 2), (0, 2, 3)], :].reshape(-1, 3, 3)


def spans(first: np.ndarray | int, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The ranges from each `first` laid end to end: which range each entry is of, and its value."""
    rows = np.repeat(np.arange(len(counts)), counts)
    return rows, np.arange(len(rows)) + (first + counts - np.cumsum(counts))[rows]


def sampled(start: np.ndarray, end: np.ndarray, apart: float) -> tuple[np.ndarray, np.ndarray]:
    """The middles of the equal pieces, at most `apart` long, of segments on the ground: the segment, and the place."""
    counts = np.ceil(np.abs(end - start) / apart).astype(int).clip(1)
    segment, nth = spans(0, counts)
    return segment, start[segment] + (end - start)[segment] * (nth + 0.5) / counts[segment]


def summed(groups: np.ndarray, values: np.ndarray, count: int = 0) -> np.ndarray:
    """The sum in each of at least `count` groups: `np.bincount` for complex weights."""
    return np.bincount(groups, values.real, count) + 1j * np.bincount(groups, values.imag, count)


def least(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The index of the least value in each group that occurs."""
    order = np.lexsort((values, groups))
    return order[np.diff(groups[order], prepend=groups.min(initial=0) - 1) != 0]


def fingerprint(*columns: np.ndarray) -> np.ndarray:
    """One integer for each row of whole numbers, which sorts far faster than the rows do."""
    mixed = np.zeros(columns[0].shape, np.uint64)
    for column in columns:
        mixed = (mixed + column.astype(np.int64).view(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(29)
    return mixed.view(np.int64)


def components(count: int, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """A label for each of `count` things, shared by those that the pairs join."""
    from scipy.sparse import coo_matrix
    from scipy.sparse.csgraph import connected_components

    pairs = coo_matrix((np.ones(len(first), bool), (first, second)), shape=(count, count))
    return connected_components(pairs, directed=False)[1].astype(int)


class Buckets:
    """Things filed under keys from 0 to `count`, to be looked up many keys at a time."""

    def __init__(self, keys: np.ndarray, count: int) -> None:
        self._order = np.argsort(keys, kind="stable")
        self.counts = np.bincount(keys, minlength=count)
        self._first = np.cumsum(self.counts) - self.counts

    def find(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Pairs: an index into `keys`, and a thing under that key."""
        rows, at = spans(self._first[keys], self.counts[keys])
        return rows, self._order[at]
