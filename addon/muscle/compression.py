"""The few shapes that best add up to many frames, found in one pass and in bounded memory."""

import numpy as np

KEPT = 48  # shapes carried from one block of frames to the next


class Compression:
    """An incremental singular value decomposition. Nothing is centred, so a still frame needs no shape."""

    def __init__(self, columns: int) -> None:
        self.shapes = np.empty((0, columns), np.float32)  # the largest first
        self._energies = np.empty(0)
        self._dropped = 0.0
        self._turns: list[tuple[np.ndarray, np.ndarray]] = []

    def add(self, frames: np.ndarray) -> None:
        known, rows = len(self.shapes), np.vstack([self.shapes, frames], dtype=np.float32)
        energies, turn = np.linalg.eigh((rows @ rows.T).astype(float))
        energies, turn = np.maximum(energies[::-1], 0), turn[:, ::-1][:, :KEPT]
        self.shapes, self._energies = turn.T.astype(np.float32) @ rows, energies[:KEPT]
        self._dropped += energies[KEPT:].sum()
        self._turns.append((turn[:known], turn[known:]))

    def errors(self) -> np.ndarray:
        """The sum of squares that is lost with no shape, with one, and so on."""
        return np.r_[self._energies[::-1].cumsum()[::-1], 0] + self._dropped

    def values(self, count: int) -> np.ndarray:
        """(frames, count): what the first shapes are multiplied by."""
        blocks, later = [], np.eye(len(self.shapes))[:, :count]
        for earlier, own in reversed(self._turns):
            blocks.append(own @ later)
            later = earlier @ later
        return np.vstack(blocks[::-1])
