"""A step that waits its turn in a character's queue, is acted, and may be paused on the way."""

import cmath
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ...mind import demands
from ...mind.outlook import travels
from ...mind.tree import Status, Step
from ...motion import parts
from ...world.steering import TICK

if TYPE_CHECKING:
    from ..actor import Act, Actor

COURSE = "course"  # as in `demands`: staying put can't go with going somewhere
WHOLE_BODY = frozenset([frozenset([*parts.PARTS, COURSE])])
ON_THE_SPOT = ("gesture", "point", "dodge")  # scripts that never walk to their target
STRAYED = 0.5  # reference metres from where a lane left the character
FAR = 1e4


@dataclass(eq=False)
class Lane:
    """The steps that one event, or the character's own tree, asks of one character."""

    actor: "Actor"
    name: str  # the event's; empty for the tree
    priority: float
    ticket: int = 0  # of equals, the lower goes first
    spot: complex | None = None  # where its steps have brought the character, and its next are meant to happen
    way_back: Step | None = None
    was_left: bool = False  # another lane has had the legs since
    is_ending: bool = False

    @property
    def words(self) -> str:
        return f'"{self.name}"' if self.name else "its own tree"


class Claim:
    """The tree's Task. With a `host` it acts nothing, and only keeps its character free for that two-person step."""

    def __init__(self, lane: Lane, step: Step, following: Step | None, host: "Claim | None" = None) -> None:
        self.lane, self.actor, self.step, self.following, self.host = lane, lane.actor, step, following, host
        self.ticket: int = host.ticket if host else lane.ticket
        self.guest: Claim | None = None
        self.act: Act | None = None
        self.is_paused = self._is_cancelled = self._is_going_back = False
        self._began = 0.0, 0j, 0.0

    @property
    def status(self) -> Status:
        if self.host:
            return self.host.status
        if self._is_cancelled:
            return Status.FAILURE
        return self.act.status if self.act and not self._is_going_back else Status.RUNNING

    @property
    def is_acting(self) -> bool:
        return (self.host or self).act is not None

    @property
    def is_plain(self) -> bool:
        """Whether it is being acted, and needs no more looking after."""
        return self.act is not None and not self._is_going_back

    @property
    def moves(self) -> bool:
        """Whether it may take the character somewhere."""
        step, assembly = self.step, self.actor.library.get(self.step.motion)
        fetches = assembly and assembly.script not in ON_THE_SPOT and (step.target or assembly.script == "put_down")
        return bool(self.host or fetches or (step.entry and step.entry.parts.get("legs") == "essential"))

    def ways(self) -> demands.Demand:
        """The sets of parts that it can make do with."""
        if self.host:
            return WHOLE_BODY
        ways = next(iter(demands.of_step(self.step)), frozenset([frozenset[str]()]))
        if self.act and self.act.play and self.act.play.claimed:  # it has chosen its side
            ways = frozenset(way | self.act.play.claimed for way in ways)
        elif not self.moves:
            ways = frozenset(way for way in ways if way.isdisjoint(self.actor.occupied)) or ways
        stays = self.lane.spot is not None or (self.step.motion == "face" and not self.step.seconds)
        extra = {"legs", COURSE} if self.moves or self._is_going_back else {COURSE} if stays else set()
        return frozenset(way | extra for way in ways)

    def cancel(self) -> None:
        if self.act and self.act.status is Status.RUNNING:
            self.act.cancel()
        self._is_cancelled = True

    def go_on(self, onward: Step | None) -> None:
        """Acts it, unless it is being acted. `onward` is the walk that the character takes up afterwards."""
        lane, actor = self.lane, self.actor
        if self._is_going_back and self.act and self.act.status is not Status.RUNNING:
            self.act, self._is_going_back, lane.was_left = None, False, False
        if self.act or self.host:
            return
        has_strayed = lane.was_left and lane.spot is not None and abs(actor.place - lane.spot) > STRAYED * actor.size
        if has_strayed and lane.way_back and not self.moves:
            self._is_going_back, self.act = True, actor.begin(lane.way_back, None)
        else:
            self._began = actor.now, actor.place, actor.heading
            self.act = actor.begin(self.step, self.following or (onward if self.guest else None))
        actor.orders.alarm[actor.row] = 0

    def pause(self) -> None:
        """What is left of it is begun anew."""
        if self.act is None:
            return
        actor, step, (began, place, heading) = self.actor, self.step, self._began
        self.act.cancel()
        if not self._is_going_back:
            step = replace(step, seconds=step.seconds and max(step.seconds - (actor.now - began), TICK),
                           angle=step.angle - (actor.heading - heading) * (step.motion == "turn"))
            if travels(step) and step.target is None and step.place is None:  # ahead means the way that it was going
                step = replace(step, place=place + cmath.rect(step.distance or FAR * actor.size, heading), distance=0.0)
            self.step = step
        self.act, self._is_going_back = None, False
        actor.orders.alarm[actor.row] = 0

    def note_spot(self) -> None:
        """Once it has ended: the lane's next steps belong where it has left the character."""
        lane, step = self.lane, self.step
        if self.moves and self.is_acting:
            lane.spot, lane.was_left = self.actor.place, False
            leads_somewhere = travels(step) and step.target and not self.host
            lane.way_back = replace(step, start=None, end=None, seconds=0.0) if leads_somewhere else None
