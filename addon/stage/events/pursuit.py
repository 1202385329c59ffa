"""A character after a goal: it plans, starts each event when its turn has come, and plans again when it must."""

import math
from typing import TYPE_CHECKING

from ...mind.plans import search
from ...mind.plans.casting import NoPlan
from ...mind.plans.event import Casting
from ...mind.plans.facts import Fact, listed
from ...mind.tree import Status
from .occurrence import Occurrence

if TYPE_CHECKING:
    from ..actor import Actor
    from .system import Events

MOST_PLANS = 50  # for one goal; two characters can undo each other's work for ever


class Pursuit:
    def __init__(
        self, events: "Events", actor: "Actor", goal: frozenset[Fact], patience: float = 0.0,
        priority: float = -math.inf,
    ) -> None:
        """Its events have at least `priority`."""
        self.actor, self.goal, self.status = actor, goal, Status.RUNNING
        self.plans = 0  # made so far
        self.why_stuck = self.remedy = ""  # while it has no plan
        self._events, self._patience, self._priority = events, patience, priority
        self._plan: list[Casting] | None = None  # what is left of it
        self._under_way: dict[Casting, Occurrence] = {}
        self._failed: list[Casting] = []
        self._gives_up_at = math.inf
        self._changes = -1  # of the world, when the plan was last gone over

    def advance(self) -> None:
        ended = [each for each in self._under_way.values() if each.status is not Status.RUNNING]
        trouble = ""
        for occurrence in ended:
            del self._under_way[occurrence.casting]
            if occurrence.has_failed:
                self._failed.append(occurrence.casting)
                trouble = f'"{occurrence.casting}" failed'
            elif occurrence.status is Status.SUCCESS and self._plan:
                self._plan.remove(occurrence.casting)
        if ended or self._changes != self._events.changes:
            self._changes = self._events.changes
            self._revise(trouble)
            self._start_due(self._plan or [])
        if self._plan == []:
            self._end(Status.SUCCESS, f"Has achieved {listed(self.goal)}",
                      "nothing is left of its plan" if self.plans else "that is so already")
        elif self._events.now >= self._gives_up_at:
            self._end(Status.FAILURE, f"Gives up {listed(self.goal)}", self.why_stuck)

    def cancel(self) -> None:
        if self.status is Status.RUNNING:
            self._end(Status.FAILURE, f"Drops {listed(self.goal)}", "its tree went on")

    def _holds(self, fact: Fact) -> bool:
        """What its own events did on starting is put down to their ends, as the plan has it."""
        before = {each for occurrence in self._under_way.values() for each in occurrence.overturned}
        return fact in before or (fact.opposite not in before and self._events.holds(fact))

    def _revise(self, trouble: str) -> None:
        if self._plan is None:
            self._make_plan("the world has changed" if self.why_stuck else f"it wants {listed(self.goal)}")
        elif trouble:
            self._make_plan(trouble)
        elif lost := search.flaw(self._plan, self.goal, self._holds):
            self._make_plan(f"the plan counted on {lost}")
        elif len(shorter := search.useful(self._plan, self.goal, self._holds)) < len(self._plan):
            needless = _in_words([each for each in self._plan if each not in shorter] or self._plan[:1])
            self._events.tell(self.actor, f"Leaves out {needless}", "the goal no longer needs that")
            self._plan = shorter
        self._keep_only(self._plan or [], self.why_stuck or f"{self.actor.role.name} has another plan")

    def _make_plan(self, why: str) -> None:
        events = self._events
        try:
            if self.plans == MOST_PLANS:
                raise NoPlan(f"its plan was upset {MOST_PLANS} times")
            self._plan = events.plan(self.actor, self.goal, self._holds, self._failed)
        except NoPlan as reason:
            if self._patience and not self.why_stuck:
                events.tell(self.actor, f"Waits for a way to {listed(self.goal)}", str(reason))
            self._plan, self.why_stuck, self.remedy = None, str(reason), reason.remedy
            self._gives_up_at = min(self._gives_up_at, events.now + self._patience)
            return
        self.why_stuck, self._gives_up_at = "", math.inf
        if self._plan:
            events.tell(self.actor, f"{'Replans' if self.plans else 'Plans'}: {_in_words(self._plan)}", why)
            self.plans += 1

    def _start_due(self, plan: list[Casting]) -> None:
        """Events that leave each other's facts alone don't wait for each other."""
        for index, casting in enumerate(plan):
            waits = any(earlier == casting or earlier.must_precede(casting) for earlier in plan[:index])
            if not waits and casting not in self._under_way and all(map(self._events.holds, casting.needs)):
                self._under_way[casting] = self._events.start(
                    casting, max(casting.event.priority, self._priority),
                    f"{self.actor.role.name} wants {listed(self.goal)}")
                self._under_way[casting].backers.append(self)

    def _keep_only(self, plan: list[Casting], why: str) -> None:
        for casting in [casting for casting in self._under_way if casting not in plan]:
            occurrence = self._under_way.pop(casting)
            occurrence.backers.remove(self)
            if not occurrence.backers:
                occurrence.break_off(why)

    def _end(self, status: Status, text: str, why: str) -> None:
        self.status = status
        self._keep_only([], "nobody wants it any more")
        self._events.tell(self.actor, text, why)


def _in_words(plan: list[Casting]) -> str:
    return ", ".join(f'"{casting}"' for casting in plan)
