"""A priority queue for each character. Steps are served from its head for as long as body parts are left."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, product
from typing import TYPE_CHECKING

from ...mind.outlook import travels
from ...mind.plans.event import OWN_PRIORITY
from ...mind.tree import Status, Step
from ..partners.choice import SCRIPTS
from .claim import Claim, Lane

if TYPE_CHECKING:
    from ..actor import Actor
    from .system import Events


class Queues:
    def __init__(self, events: "Events") -> None:
        director = events.director
        self._events, self._meetings, self._tickets = events, director.meetings, count(1)
        self._own = {actor: Lane(actor, "", OWN_PRIORITY) for actor in director.actors}
        self._claims: dict[Actor, list[Claim]] = {actor: [] for actor in director.actors}
        self._shared: dict[Actor, None] = {}  # those that events have steps for, in the order in which they came
        for actor, lane in self._own.items():
            director.minds.gates[actor.row] = partial(self.ask, lane)

    def ask(
        self, lane: Lane, step: Step, following: Step | None, lane_of: Callable[["Actor"], Lane] | None = None
    ) -> Claim:
        """An event gives `lane_of`, by which the partner of a two-person step is called away from what it does."""
        actor = lane.actor
        self._sweep(actor)
        # An event lets its equals have a turn, but not with a thing in hand, nor before it has done what it came for.
        is_at_work = any(part.startswith("arm") for part in actor.occupied) or (
            lane.spot is not None and not travels(step))
        if not lane.ticket or not is_at_work:
            lane.ticket = next(self._tickets)
        claim = Claim(lane, step, following)
        self._claims[actor].append(claim)
        if lane_of is not None:
            self._shared[actor] = None
            if partner := self._partner(actor, step):
                claim.guest = Claim(lane_of(partner), step, None, claim)
                self._claims[partner].append(claim.guest)
                self._shared[partner] = None
        elif actor not in self._shared:
            claim.go_on(None)
        return claim

    def serve(self) -> None:
        """Call it on each tick, when trees and events have asked for their steps."""
        waiting: dict[Claim, Claim | None] = {}  # and what for
        for actor in self._shared:
            self._sweep(actor)
            waiting.update(self._share_out(actor))
        claims = [claim for actor in self._shared for claim in self._claims[actor]]
        for claim in claims:
            if claim.guest in waiting:
                waiting.setdefault(claim, waiting[claim.guest])
        for claim, rival in waiting.items():
            if rival and not claim.is_paused and not claim.host:
                claim.is_paused, verb = True, "Pauses" if claim.act else "Puts off"
                self._events.tell(claim.actor, f'{verb} "{claim.step.name}"', f"{rival.lane.words} comes first")
                claim.pause()
        self._meetings.expected = {claim.actor.row: self._onward(claim) for claim in claims
                                   if claim.host and claim.host not in waiting}
        for claim in (claim for claim in claims if (claim.host or claim) not in waiting):
            self._start(claim)
        self._shared = {actor: None for actor in self._shared
                        if any(claim.lane.name or not claim.is_plain for claim in self._claims[actor])}

    def _start(self, claim: Claim) -> None:
        if claim.is_paused:
            claim.is_paused = False
            self._events.tell(claim.actor, f'Goes on with "{claim.step.name}"', "nothing comes before it any more")
        if claim.moves:
            for lane in {self._own[claim.actor], *(other.lane for other in self._claims[claim.actor])} - {claim.lane}:
                lane.was_left = True
        claim.go_on(self._onward(claim))

    def _share_out(self, actor: "Actor") -> Iterator[tuple[Claim, Claim | None]]:
        """Those that must wait. One that waits keeps its parts from those behind it, so that it is not starved."""
        claims = sorted(self._claims[actor], key=lambda each: (-each.lane.priority, not each.is_acting, each.ticket))
        if actor.row in self._meetings.guests and not any(claim.host and claim.is_acting for claim in claims):
            yield from ((claim, None) for claim in claims if not claim.act)  # it has joined in with someone's tree
            return
        served: list[Claim] = []
        kept: list[Claim] = []
        for claim in claims:
            rival = next((other for other in served + kept if not _fit([other, claim])), None)
            if rival or not _fit([*served, claim]):
                kept.append(claim)
                yield claim, rival or served[0]
            else:
                served.append(claim)

    def _sweep(self, actor: "Actor") -> None:
        claims = self._claims[actor]
        for claim in [claim for claim in claims if claim.status is not Status.RUNNING]:
            claims.remove(claim)
            claim.note_spot()

    def _onward(self, claim: Claim) -> Step | None:
        paused = (each.step for each in self._claims[claim.actor] if each.is_paused and travels(each.step))
        return next(paused, None) if claim.lane.is_ending else None

    def _partner(self, actor: "Actor", step: Step) -> "Actor | None":
        assembly, partner = actor.library.get(step.motion), self._events.actors.get(step.partner or step.target or "")
        return partner if assembly and assembly.script in SCRIPTS and partner is not actor else None


def _fit(claims: list[Claim]) -> bool:
    """Whether each can have parts of its own. Steps of one lane were made to go together."""
    lanes: dict[Lane, set[frozenset[str]]] = {}
    for claim in claims:
        lanes[claim.lane] = {one | other for one, other in product(lanes.get(claim.lane, {frozenset()}), claim.ways())}
    taken: set[frozenset[str]] = {frozenset()}
    for ways in lanes.values():
        taken = {one | other for one, other in product(taken, ways) if not one & other}
    return bool(taken)
