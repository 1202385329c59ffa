"""How two characters come to act together. One asks, and once the other can, a single script drives them both.

Requests are answered after everyone has acted, oldest first and then by name, so the cast's order decides nothing.
One who only waits for an answer is free to join someone else, so nobody waits in a ring.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ...mind.tree import Step
from ...world.steering import TICK
from ..orders.order import NOWHERE
from ..orders.travel import CRUISE
from ..play import Failure, Play, Script

if TYPE_CHECKING:
    from ..actor import Actor

Duet = Callable[[Play, Play], Script]  # of the one who asked, and the partner; it is run on every tick

PATIENCE = 5.0  # seconds of waiting for a busy partner
LONGEST_WAIT = 30.0  # for one who is on the way, or with someone else
LONGEST_DUET = 180.0
ECHO = 2.0  # seconds after a meeting in which the guest's own step for the same thing counts as done


@dataclass(eq=False)
class Request:
    play: Play
    partner: "Actor"
    duet: Duet
    subject: tuple[str, int] | None  # two who ask each other with the same subject act it once; None never matches
    asked: float
    waited: float = 0.0
    ended: bool = False
    failure: str = ""

    def end(self, failure: str = "") -> None:
        self.ended, self.failure = True, failure

    def answers(self, other: "Request") -> bool:
        mutual = self.partner is other.play.actor and other.partner is self.play.actor
        return mutual and self.subject is not None and self.subject == other.subject


class Visit:
    """A character's part in a step of someone else's. Its own tree stands still meanwhile."""

    def __init__(self, actor: "Actor", host: Play) -> None:
        chance = random.Random(f"{actor.seed}/{host.step.name}/{actor.tick}")
        self.play = Play(actor, replace(host.step, side="auto"), host.assembly, chance)
        self._began, self._legs, self._look = actor.now, actor.legs, int(actor.orders.look[actor.row])
        self._order = actor.orders.told(actor.row)
        self.play.following = next((act.step for act in actor.acts if act is actor.legs), None)
        self.play.following = actor.meetings.expected.get(actor.row, self.play.following)
        actor.free_legs(actor.legs)
        actor.orders.look[actor.row] = NOWHERE

    def end(self) -> None:
        actor = self.play.actor
        for cue in self.play.cues:
            cue.end = min(cue.end, actor.now)
        actor.free_legs(self.play)
        for act in actor.acts:  # another's tree may have called its steps off meanwhile
            if self._legs is not None and self._legs in (act, act.play):
                actor.take_legs(self._legs, self._order)
            if act is self._legs:
                act.latest += actor.now - self._began
        actor.orders.look[actor.row], actor.orders.alarm[actor.row] = self._look if actor.eyes else NOWHERE, actor.now


@dataclass(eq=False)
class Meeting:
    requests: list[Request]  # two if each asked for it
    visit: Visit | None
    script: Script
    began: float

    @property
    def actors(self) -> tuple["Actor", "Actor"]:
        return self.requests[0].play.actor, self.requests[0].partner


class Meetings:
    def __init__(self) -> None:
        self.guests: set[int] = set()  # rows whose trees stand still
        self.expected: dict[int, Step | None] = {}  # rows that an event has freed to join in, and the walk after that
        self._waiting: list[Request] = []
        self._meetings: list[Meeting] = []
        self._visited: dict[int, tuple[Request, float]] = {}  # by the guest's row: what it last joined, and until when

    def ask(self, play: Play, partner: "Actor", duet: Duet, subject: tuple[str, int] | None) -> Script:
        """Waits for the partner, and then for the duet's end."""
        request = Request(play, partner, duet, subject, play.actor.now)
        joined, until = self._visited.get(play.actor.row, (None, 0.0))
        if joined and joined.answers(request) and play.actor.now < until + ECHO:
            del self._visited[play.actor.row]
            return
        self._waiting.append(request)
        actor = play.actor
        try:
            while not request.ended:
                if actor.eyes is None:
                    actor.orders.look[actor.row] = partner.row if request in self._waiting else NOWHERE
                yield None
        finally:
            if actor.eyes is None:
                actor.orders.look[actor.row] = NOWHERE
            if not request.ended:
                self._withdraw(request)
        if request.failure:
            raise Failure(request.failure)

    def advance(self) -> None:
        """Call it on every tick, after the characters have acted."""
        for request in sorted(self._waiting, key=lambda request: (request.asked, request.play.actor.role.name)):
            if request in self._waiting and not self.is_engaged(request.play.actor):
                self._answer(request)
        for meeting in list(self._meetings):
            try:
                next(meeting.script)
                if meeting.actors[0].now > meeting.began + LONGEST_DUET:
                    raise Failure(f"was given up after {LONGEST_DUET:.0f} s. Start the two nearer to where it ends")
            except StopIteration:
                self._close(meeting)
            except Failure as failure:
                self._close(meeting, str(failure))

    def party(self, actor: "Actor") -> tuple["Actor", ...]:
        """Those of the meeting that it is in, if any."""
        return next((meeting.actors for meeting in self._meetings if actor in meeting.actors), ())

    def is_engaged(self, actor: "Actor") -> bool:
        return bool(self.party(actor))

    def why_busy(self, actor: "Actor") -> str:
        """Goes on from "who", and is empty if the character would join in."""
        if self.is_engaged(actor):
            return "is busy with someone else"
        for act in actor.acts:
            step = act.step
            if step.motion in CRUISE and not actor.role.joins_in:
                return f'is busy with "{step.name}". Turn on Joins In for that character, or give it the same step'
            if step.motion in CRUISE and step.end is not None:
                return f'must end "{step.name}" on its pin. Remove that pin, or ask at another time'
            if act.script and all(act.play is not request.play for request in self._waiting):
                return f'is busy with "{step.name}". Ask at another time, or give that character the same step'
        if actor.seated and not actor.role.joins_in and actor.row not in self.expected:
            return "is seated. Turn on Joins In for that character, or have it stand up first"
        return ""

    def _answer(self, request: Request) -> None:
        actor, partner = request.play.actor, request.partner
        echo = next((other for other in self._waiting if other.answers(request)), None)
        engaged = self.is_engaged(partner)
        reason = "" if echo and not engaged else self.why_busy(partner)
        if not reason:
            self._open(request, echo)
            return
        gap = actor.place - partner.place
        coming = (actor.world.velocity[partner.row] * gap.conjugate()).real > 0.7 * partner.speed * abs(gap) > 0
        request.waited += 0 if engaged or coming or _will_arrive(partner) else TICK
        if request.waited > PATIENCE or actor.now > request.asked + LONGEST_WAIT:
            self._waiting.remove(request)
            request.end(f'waited {actor.now - request.asked:.0f} s for "{partner.role.name}", who {reason}')

    def _open(self, request: Request, echo: Request | None) -> None:
        requests = [request, echo] if echo else [request]
        self._waiting = [each for each in self._waiting if each not in requests]
        visit = None if echo else Visit(request.partner, request.play)
        if visit:
            self.guests.add(request.partner.row)
        script = _on_their_feet(request.duet, request.play, visit.play if visit else requests[1].play)
        self._meetings.append(Meeting(requests, visit, script, request.play.actor.now))

    def _withdraw(self, request: Request) -> None:
        if request in self._waiting:
            self._waiting.remove(request)
        for meeting in [meeting for meeting in self._meetings if request in meeting.requests]:
            self._close(meeting, f'was broken off by "{request.play.actor.role.name}", whose tree went on')

    def _close(self, meeting: Meeting, failure: str = "") -> None:
        self._meetings.remove(meeting)
        meeting.script.close()
        for request in meeting.requests:
            request.end(failure)
        if meeting.visit:
            guest = meeting.visit.play.actor
            meeting.visit.end()
            self.guests.remove(guest.row)
            if not failure:
                self._visited[guest.row] = meeting.requests[0], guest.now


def _will_arrive(actor: "Actor") -> bool:
    """Whether it travels to somewhere, and so will be free of itself."""
    return any(act.step.motion in CRUISE and act.step.motion != "follow" and act.step.end is None
               and (act.step.target or act.step.distance) for act in actor.acts)


def _on_their_feet(duet: Duet, host: Play, guest: Play) -> Script:
    yield from host.until(max(host.actor.get_up(), guest.actor.get_up()))
    yield from duet(host, guest)
