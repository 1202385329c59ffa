"""What each character did and why, and the states that its nodes went through. Times are seconds."""

from enum import Enum
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:  # registration needs the states
    from .tree import Node

MOST_ENTRIES, MOST_CHANGES = 5_000, 50_000  # for each character; what comes after is not kept


class NodeState(Enum):
    WAITING = "waiting"  # for its trigger, or to be resumed
    RUNNING = "running"
    SUCCESS = "success"
    FAILURE = "failure"
    STOPPED = "stopped"


class Entry(NamedTuple):
    time: float
    text: str
    why: str = ""
    tree: str = ""
    node: str = ""


class Story:
    def __init__(self, count: int) -> None:
        self.entries: list[list[Entry]] = [[] for _ in range(count)]
        self.changes: list[list[tuple[float, Node, NodeState]]] = [[] for _ in range(count)]

    def tell(self, row: int, time: float, text: str, why: str = "", node: "Node | None" = None) -> None:
        if len(self.entries[row]) < MOST_ENTRIES:
            where = (node.tree, node.key or node.name) if node else ()
            self.entries[row].append(Entry(time, text, why, *where))

    def trace(self, row: int, time: float, node: "Node", state: NodeState) -> None:
        if len(self.changes[row]) < MOST_CHANGES:
            self.changes[row].append((time, node, state))
