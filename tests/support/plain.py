"""Surroundings without bodies or scenery, for trees alone."""

import numpy as np


class Plain:
    def __init__(self, cast, **things):
        self.names = [*(f"C{row}" for row in range(len(cast))), *things]
        self.rows = {name: row for row, name in enumerate(self.names)}
        self.place = np.array([*cast, *things.values()], complex)
        self.home, self.facing = self.place[:len(cast)].copy(), np.zeros(len(cast))

    def members(self, among):
        return np.arange(len(self.home) if among == "people" else 0)

    def distance(self, rows, targets):
        return np.abs(self.place[rows] - self.place[targets])

    def is_free(self, row, asker):
        return True

    def is_guest(self, row):
        return False

    def is_in_view(self, row, target):
        return True
