"""An event under way. It hands its roles' steps to their queues, beat by beat, so its own order always holds."""

import math
import random
from typing import TYPE_CHECKING

from ...mind.plans.event import Casting, Deed, beats
from ...mind.plans.facts import listed
from ...mind.running.runner import Runner
from ...mind.tree import Status, Step
from .claim import Claim, Lane

if TYPE_CHECKING:
    from ..actor import Actor
    from .system import Events


class Occurrence:
    def __init__(self, events: "Events", casting: Casting, priority: float, why: str) -> None:
        self.casting, self.status, self._events = casting, Status.RUNNING, events
        self.has_failed = False  # by a step of its own, and not since the world changed
        self.backers: list[object] = []  # the goals that wait for it
        self._priority = math.inf if casting.event.start == "reflex" else priority
        self._beats = beats(casting.event.deeds)
        self._runners: list[Runner] = []
        self._lanes: dict[Actor, Lane] = {}
        self._staying: dict[Actor, Claim] = {}
        early = sorted(fact.filled(casting.cast) for fact in casting.event.early)
        self.overturned = {fact.opposite for fact in early if not events.holds(fact)}  # by its start
        self._tell(f'Starts "{casting}"', why)
        for fact in early:
            events.make(fact)

    def advance(self) -> None:
        events = self._events
        if lost := [fact for fact in self.casting.needs - self.overturned if not events.holds(fact)]:
            self.break_off(f"it needs {listed(lost)}, which is no longer so")
        while self.status is Status.RUNNING:
            states = [runner.tick(events.now) for runner in self._runners]
            if Status.FAILURE in states:
                self.has_failed = True
                self.break_off(self._runners[states.index(Status.FAILURE)].why_failed or "its tree failed")
            elif Status.RUNNING in states:
                self._keep_company()
                return
            elif self._beats:
                self._let_go()
                self._runners = [self._runner(deed) for deed in self._beats.pop(0)]
            else:
                self._finish()

    def _keep_company(self) -> None:
        """One that the event has brought to a place stays there for as long as those who started a step with it."""
        busy = {runner.owner for runner in self._runners if runner.status is Status.RUNNING}
        for actor in (self._events.director.actors[runner.owner] for runner in self._runners):
            lane = self._lane(actor)
            if actor.row not in busy and actor not in self._staying and lane.spot is not None:
                stay = Step(tree=self.casting.event.name, name="Stay", motion="idle", seconds=math.inf)
                self._staying[actor] = self._events.queues.ask(lane, stay, None, self._lane)

    def _let_go(self) -> None:
        while self._staying:
            self._staying.popitem()[1].cancel()

    def break_off(self, why: str) -> None:
        if self.status is Status.RUNNING:
            self.status = Status.FAILURE
            self._let_go()
            for runner in self._runners:
                runner.cancel()
            self._tell(f'Breaks off "{self.casting}"', why)

    def _finish(self) -> None:
        self.status, event = Status.SUCCESS, self.casting.event
        self._let_go()
        late = [fact.filled(self.casting.cast) for fact in event.effects if fact not in event.early]
        for fact in late:
            self._events.make(fact)
        self._tell(f'Ends "{self.casting}"' + (f", so that {listed(late)}" if late else ""), "its steps are done")

    def _runner(self, deed: Deed) -> Runner:
        casting, director = self.casting, self._events.director
        actor, node = self._events.actors[casting.cast[deed.role]], casting.filled(deed.node)
        later = [casting.filled(each.node) for beat in self._beats[:1] for each in beat if each.role == deed.role]
        after = later[0] if later and isinstance(later[0], Step) and isinstance(node, Step) else None

        def gate(step: Step, following: Step | None) -> Claim:
            lane = self._lane(director.actors[runner.row])
            return self._events.queues.ask(lane, step, following or after, self._lane)

        chance = random.Random(f"{actor.seed}/{casting}/{node.name}/{actor.tick}")
        runner = Runner(node, director.minds, actor.row, chance, gate)
        return runner

    def _lane(self, actor: "Actor") -> Lane:
        lane = self._lanes.setdefault(actor, Lane(actor, self.casting.event.name, self._priority))
        lane.is_ending = not self._beats
        return lane

    def _tell(self, text: str, why: str) -> None:
        for actor in self._events.actors_of(self.casting):
            self._events.tell(actor, text, why)
