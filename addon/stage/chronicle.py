"""One character's story and the states of its nodes, as they are stored with its bake."""

import json
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..errors import Refusal
from ..mind.minds import Minds
from ..mind.story import Entry, NodeState

STORY_VERSION = 1
NodeName = tuple[str, str]  # of a tree, and of a node in it


@dataclass(frozen=True)
class Chronicle:
    entries: list[Entry]  # in order of time
    changes: dict[NodeName, list[tuple[float, NodeState]]]

    @classmethod
    def of(cls, minds: Minds, row: int, until: float) -> "Chronicle":
        changes: dict[NodeName, list[tuple[float, NodeState]]] = {}
        for time, node, state in minds.story.changes[row]:
            changes.setdefault((node.tree, node.key or node.name), []).append((time, state))
        return cls([entry for entry in minds.story.entries[row] if entry.time <= until], changes)

    def states_at(self, time: float) -> dict[NodeName, tuple[NodeState, float]]:
        """Each node that has been entered by then, with its state and for how long it has had it."""
        states = {}
        for name, changes in self.changes.items():
            if count := bisect_right(self._times[name], time + 1e-4):
                since, state = changes[count - 1]
                states[name] = state, time - since
        return states

    @cached_property
    def _times(self) -> dict[NodeName, list[float]]:
        return {name: [time for time, _ in changes] for name, changes in self.changes.items()}

    def to_text(self) -> str:
        return json.dumps({
            "version": STORY_VERSION,
            "entries": [(round(entry.time, 4), *entry[1:]) for entry in self.entries],
            "nodes": [(*name, [(round(time, 4), state.value) for time, state in changes])
                      for name, changes in self.changes.items()]}, separators=(",", ":"))

    @classmethod
    def from_text(cls, text: Any, owner: str) -> "Chronicle":
        try:
            stored = json.loads(text)
            if stored["version"] > STORY_VERSION:
                raise Refusal(f'The story of "{owner}" was baked by a newer Personae. Update the add-on, or bake again')
            return cls([Entry(float(time), *map(str, words)) for time, *words in stored["entries"]],
                       {(str(tree), str(node)): [(float(time), NodeState(state)) for time, state in changes]
                        for tree, node, changes in stored["nodes"]})
        except (ValueError, TypeError, KeyError, RecursionError) as error:
            raise Refusal(f'The story of "{owner}" is damaged. Bake again') from error
