"""A map that is drawn by code."""

from collections.abc import Iterable

from .osm import Extract, Way


class Drawing:
    """In metres. Ways that pass through the same point share its node."""

    def __init__(self) -> None:
        self.extract = Extract()

    def node(self, place: complex, **tags: str) -> str:
        key = f"{round(place.real, 2) + 0.0} {round(place.imag, 2) + 0.0}"
        self.extract.nodes[key] = complex(place)
        if tags:
            self.extract.node_tags[key] = tags
        return key

    def way(self, places: Iterable[complex], **tags: str) -> str:
        key = str(len(self.extract.ways) + 1)
        self.extract.ways[key] = Way([self.node(place) for place in places], tags)
        return key

    def box(self, corner: complex, opposite: complex, **tags: str) -> str:
        return self.way((corner, complex(opposite.real, corner.imag), opposite, complex(corner.real, opposite.imag),
                         corner), **tags)
