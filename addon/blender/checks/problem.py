"""One line of Check Scene's list, and how its culprit is told from a message."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import bpy
from bpy.types import Object, Scene

from ...errors import Refusal
from ..nodes.tree import is_behavior_tree

_NODE = re.compile(r'"(.+?)" in (?:tree )?"(.+?)"[ :]')  # as warnings and faults name one


@dataclass(frozen=True)
class Problem:
    text: str
    stops: bool
    object: str = ""
    tree: str = ""
    node: str = ""
    event: str = ""


def refused(culprit: Object | None, attempt: Callable[..., Any], *arguments: Any) -> Iterator[Problem]:
    """A problem that stops the bake, if `attempt` refuses."""
    try:
        attempt(*arguments)
    except Refusal as refusal:
        yield Problem(str(refusal), True, culprit.name_full if culprit else "")


def from_message(text: str, stops: bool, scene: Scene, owner: str = "") -> Problem:
    """A message names its object first: in quotes, or as its opening word."""
    found = [(match.start(), -len(obj.name), obj.name_full) for obj in (() if owner else scene.objects)
             if obj.name in text and (match := re.search(f'"{re.escape(obj.name)}"|^{re.escape(obj.name)}[ :]', text))]
    owner = min(found)[2] if found else owner
    for name, among in _NODE.findall(text):
        for tree in (each for each in bpy.data.node_groups if each.name == among and is_behavior_tree(each)):
            if node := next((node for node in tree.nodes if (node.label or node.name) == name), None):
                return Problem(text, stops, owner, tree.name_full, node.name)
        if among in scene.personae.events.all:
            return Problem(text, stops, owner, event=among)
    events = (each.name for each in scene.personae.events.all if f'vent "{each.name}"' in text)
    return Problem(text, stops, owner, event=next(events, ""))
