"""What a character's trees found out in a take, so that Bake From Frame goes the same way up to its frame."""

from typing import Any, TypeVar

T = TypeVar("T")
Record = dict[int, list[tuple[str, Any]]]  # by tick: what was asked, and the answer


class Decisions:
    def __init__(self, earlier: Record | None = None, resume_tick: int = 0) -> None:
        self.made: Record = {}
        self._earlier = {tick: list(made) for tick, made in (earlier or {}).items() if tick < resume_tick}
        self.replays_until = 0 if earlier is None else resume_tick

    def is_due(self, tick: int) -> bool:
        """Whether the earlier take made one on this tick that has not been made again."""
        return bool(self._earlier.get(tick))

    def settle(self, tick: int, key: str, found: T) -> T:
        """`found`, unless the earlier take found otherwise. It must be fit for JSON."""
        earlier = self._earlier.get(tick, [])
        for index, (asked, answer) in enumerate(earlier):
            if asked == key and isinstance(answer, str) == isinstance(found, str):  # the node may have been edited
                found = answer
                del earlier[index]
                break
        self.made.setdefault(tick, []).append((key, found))
        return found
