"""The stories that are stored with bakes, in frames. Reading them changes nothing in the file."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from bpy.types import Object, Scene

from ..errors import Refusal
from ..mind.story import Entry, NodeState
from ..stage.chronicle import Chronicle, NodeName
from .frames import frame_shown
from .output import bakes
from .read import history

MOST_LINES = 5_000  # in the list of the whole cast's story


class Line(NamedTuple):
    frame: int  # the first that shows it
    who: str
    entry: Entry


@dataclass(frozen=True)
class BakedStory:
    chronicle: Chronicle
    first_frame: float
    frame_rate: float

    def frame(self, time: float) -> int:
        return math.ceil(self.first_frame + (time - 1e-4) * self.frame_rate)

    def states_on(self, frame: float) -> dict[NodeName, tuple[NodeState, float]]:
        return self.chronicle.states_at((frame - self.first_frame) / self.frame_rate)


_read: dict[str, tuple[tuple, BakedStory | str | None]] = {}  # by rig: its bake, and the story or why there is none


def bake_identity(rig: Object) -> tuple:
    action = rig.personae.bake.action
    return rig.name_full, action and action.session_uid, bakes.stamp(action)


def story_of(rig: Object) -> BakedStory | None:
    """None without a bake that has one. Refuses a newer or damaged one."""
    identity = bake_identity(rig)
    if _read.get(rig.name_full, (None,))[0] != identity:
        _read[rig.name_full] = identity, _from_bake(rig)
    story = _read[rig.name_full][1]
    if isinstance(story, str):
        raise Refusal(story)
    return story


def _from_bake(rig: Object) -> BakedStory | str | None:
    memo = history.read_memo(rig)
    if memo is None or "story" not in memo:
        return None
    try:
        return BakedStory(Chronicle.from_text(memo["story"], rig.name), memo["first_frame"], memo["frame_rate"])
    except Refusal as refusal:
        return str(refusal)


def lines(rigs: list[Object]) -> list[Line]:
    """In order of time, and MOST_LINES at most."""
    stories = [(rig.name_full, story) for rig in rigs if (story := story_of(rig))]
    found = [Line(story.frame(entry.time), who, entry) for who, story in stories for entry in story.chronicle.entries]
    return sorted(found, key=lambda line: (line.frame, line.entry.time))[:MOST_LINES]


def node_states(rig: Object | None, scene: Scene) -> dict[NodeName, tuple[NodeState, float]]:
    """On the current frame: each node's state, and for how many seconds it has had it."""
    try:
        story = story_of(rig) if rig else None
    except Refusal:  # the Story panel says so
        return {}
    return story.states_on(frame_shown(scene)) if story else {}
