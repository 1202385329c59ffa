"""Runs a scene's events beside the trees, and the Achieve node."""

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING

from ...mind.memory import SHARED
from ...mind.plans import search
from ...mind.plans.casting import NoPlan
from ...mind.plans.event import Achieve, Casting, Event, Repertoire
from ...mind.plans.facts import Fact, IsTrue, listed
from ...mind.running.run import Run, runs
from ...mind.running.runner import NEXT_TICK
from ...mind.tree import Status
from ..system import System
from .coincidence import Watch, reasons
from .occurrence import Occurrence
from .pursuit import Pursuit
from .queues import Queues

if TYPE_CHECKING:
    from ..actor import Actor
    from ..director import Director


class Events(System):
    def __init__(self, repertoire: Repertoire, director: "Director") -> None:
        self.director, self._memory = director, director.minds.memory
        self.actors = {actor.role.name: actor for actor in director.actors}
        self.occurrences: list[Occurrence] = []
        self.pursuits: list[Pursuit] = []
        self.queues = Queues(self)
        events = [self._playable(event) for event in repertoire.events]
        self._planned = [event for event in events if event.start == "plan"]
        self._watches = [Watch(self, event) for event in events if event.start != "plan"]
        self._preparing: dict[Casting, Pursuit] = {}  # coincidences whose needs are being seen to
        self._impossible: dict[object, tuple[int, NoPlan]] = {}  # a tree may ask for the same on every tick
        for fact in repertoire.facts:
            self.make(fact)

    @property
    def now(self) -> float:
        return self.director.minds.now

    @property
    def changes(self) -> int:
        return self._memory.shared_changes

    def holds(self, fact: Fact) -> bool:
        return bool(self._memory.get(SHARED, fact.key)) == fact.true

    def make(self, fact: Fact) -> None:
        if not self.holds(fact):
            self._memory.set(SHARED, fact.key, fact.true)

    def tell(self, actor: "Actor", text: str, why: str) -> None:
        self.director.minds.story.tell(actor.row, self.now, text, why)

    def actors_of(self, casting: Casting) -> list["Actor"]:
        """Those with steps in it, or else all the characters in it."""
        names = [casting.cast[deed.role] for deed in casting.event.deeds] or casting.players
        return [self.actors[name] for name in dict.fromkeys(names) if name in self.actors]

    def pending(self) -> list[Casting]:
        return [*self._preparing, *(each.casting for each in self.occurrences if each.status is Status.RUNNING)]

    def plan(self, actor: "Actor", goal: frozenset[Fact], holds: IsTrue, failed: Collection[Casting]) -> list[Casting]:
        asked, world = (actor, goal, tuple(failed)), self.director.world
        if (known := self._impossible.get(asked)) and known[0] == self.changes:
            raise known[1].with_traceback(None)
        try:
            return search.plan(self._planned, goal, holds, actor.role.name, failed,
                               lambda name: abs(world.place[world.rows[name]] - actor.place))
        except NoPlan as refusal:
            self._impossible[asked] = self.changes, refusal
            raise

    def start(self, casting: Casting, priority: float, why: str) -> Occurrence:
        """Two plans that call for the same event share it."""
        for occurrence in self.occurrences:
            if occurrence.casting == casting and occurrence.status is Status.RUNNING:
                return occurrence
        self.occurrences.append(occurrence := Occurrence(self, casting, priority, why))
        occurrence.advance()
        return occurrence

    def settle(self, tick: int) -> None:
        for occurrence in list(self.occurrences):
            if occurrence.status is Status.RUNNING:
                occurrence.advance()
        self.occurrences = [each for each in self.occurrences if each.status is Status.RUNNING]
        for watch in self._watches:
            for casting in watch.due(tick):
                self._come_about(casting)
        for pursuit in list(self.pursuits):
            if pursuit.status is Status.RUNNING:
                pursuit.advance()
        self.pursuits = [each for each in self.pursuits if each.status is Status.RUNNING]
        for casting, pursuit in list(self._preparing.items()):
            if pursuit.status is not Status.RUNNING:
                del self._preparing[casting]
            if pursuit.status is Status.SUCCESS:
                self.start(casting, casting.event.priority, "what it needs has been seen to")
        self.queues.serve()

    def _come_about(self, casting: Casting) -> None:
        event, actors = casting.event, self.actors_of(casting)
        lacking = [fact for fact in casting.needs if not self.holds(fact)]
        if not lacking:
            self.start(casting, event.priority, reasons(casting))
        elif actors and event.start == "reflex":
            self.tell(actors[0], f'Leaves out "{casting}"', f"it needs {listed(lacking)}, and a reflex makes no plan")
        elif actors:
            self.tell(actors[0], f'Prepares for "{casting}"', reasons(casting))
            self._preparing[casting] = Pursuit(self, actors[0], casting.needs, priority=event.priority)
            self.pursuits.append(self._preparing[casting])

    def _playable(self, event: Event) -> Event:
        roles = list(event.roles)
        for index, role in enumerate(roles):
            if role.name in event.acting:
                roles[index] = replace(role, candidates=tuple(name for name in role.candidates if name in self.actors))
                if not roles[index].candidates:
                    self.director.actors[0].warnings.append(
                        f'Event "{event.name}" is left out, since "{role.candidates[0]}" is locked. Turn off Lock')
        return replace(event, roles=tuple(roles))


@runs(Achieve)
class _AchieveRun(Run[Achieve]):
    pursuit: Pursuit | None = None

    def tick(self) -> Status:
        self.has_acted, runner = True, self.runner
        if self.pursuit is None:
            actor: Actor = runner.actor  # type: ignore[assignment]
            if (events := actor.director.system(Events)) is None:
                actor.director.systems.append(events := Events(Repertoire(), actor.director))
            self.pursuit = Pursuit(events, actor, frozenset([self.node.goal(actor.role.name)]), self.node.patience)
            events.pursuits.append(self.pursuit)
        pursuit = self.pursuit
        if pursuit.status is Status.RUNNING:
            runner.waits_for(runner.now + NEXT_TICK)
        elif pursuit.status is Status.FAILURE:
            if not pursuit.plans:
                pursuit.actor.warn(self.node, f"can't be achieved: {pursuit.why_stuck}. {pursuit.remedy}")
            return runner.fail(self.node, pursuit.why_stuck)
        return pursuit.status

    def cancel(self) -> None:
        if self.pursuit:
            self.pursuit.cancel()
