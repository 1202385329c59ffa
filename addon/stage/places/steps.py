"""Go To, and Do Here."""

from dataclasses import dataclass, replace

import numpy as np

from ...errors import Refusal
from ...mind.clip_step import ClipStep
from ...mind.running.leaves import StepRun
from ...mind.running.run import Entered, Run, enter, runs
from ...mind.surroundings import NOBODY
from ...mind.tree import Node, Status, Step
from ...motion.catalog import Motion
from ...motion.parts import PARTS
from ...world.places.lures import ClipLure
from ...world.places.place import MOVERS
from ...world.routes.route import Link, Route, Unreachable
from ...world.walkable import Walkable
from .questions import actor_of, doable, motion_of, places_of
from .system import Places

NO_PLACES = "the scene has no places. Tag some in the Places panel"
COMPARED = 6  # of many places that answer to a word, so many of the nearest
ROOMY = 0.4  # metres from walls, for where to stop if there is room
LOOK = 0.2  # metres between the points of a route that are tried against a lure


@dataclass(frozen=True, eq=False, kw_only=True)
class GoTo(Step):
    """A walk or run to somewhere in the nearest place with a name, type or label."""

    word: str
    via: str = ""
    fastest: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class Leg(Step):
    """A part of that, to its `place` on the floor at `height`."""

    height: float
    fastest: bool = False
    link: Link | None = None  # that it must take


@dataclass(frozen=True, eq=False, kw_only=True)
class DoHere(Node):
    activity: str = ""  # any without one
    seconds: float = 4.0  # of a motion that has no end of its own


def _clip_step(node: Node, lure: ClipLure) -> ClipStep:
    entry = Motion("clip", lure.name, "", parts={part: "optional" for part in PARTS if part not in ("mouth", "tail")},
                   category="Clip", kinds=("human",))
    return ClipStep(tree=node.tree, name=node.name, motion="clip", own=entry, clip=lure.clip, side="right", times=1)


@runs(Leg)
class _LegRun(StepRun):
    def tick(self) -> Status:
        status, actor = super().tick(), actor_of(self.runner.minds, self.runner.row)
        if actor.legs is self.task and isinstance(self.node, Leg):
            actor.orders.set_height(actor.row, self.node.height)
        return status


class _Itinerary(Run):
    """Runs the nodes that it plans on its first tick, in turn."""

    remaining: list[Node] | None = None
    child: Entered | None = None

    def plan(self, places: Places) -> list[Node]:
        raise NotImplementedError

    def tick(self) -> Status:
        runner = self.runner
        if self.remaining is None:
            if runner.waits_for(getattr(self.node, "start", None)):
                return Status.RUNNING
            try:
                if (places := places_of(runner.minds)) is None:
                    raise Refusal(NO_PLACES)
                self.remaining = self.plan(places)
            except Refusal as refusal:
                runner.tell(f'Gives up "{self.node.name}"', str(refusal))
                if isinstance(self.node, GoTo):
                    actor_of(runner.minds, runner.row).warn(self.node, f"finds no way: {refusal}")
                return runner.fail(self.node, str(refusal))
        self.has_acted = True
        while self.remaining:
            if self.child is None:
                self.child = enter(self.remaining[0], runner, None, self.spent)
            if (status := self.child.tick()) is not Status.SUCCESS:
                return status
            self.remaining, self.child = self.remaining[1:], None
        return Status.SUCCESS

    def cancel(self) -> None:
        if self.child is not None:
            self.child.cancel()


@runs(DoHere)
class _DoHereRun(_Itinerary):
    def plan(self, places: Places) -> list[Node]:
        node, runner = self.node, self.runner
        options = doable(runner.minds, runner.row, node.activity)
        lures = {lure.name: lure for lure in places.lures_at(runner.row)}
        if not options:
            raise Refusal(f"{node.activity or 'nothing'} {'is not' if node.activity else 'is'} to be done here")
        name = runner.decide(runner.chance.choice([each for each in options if each in lures] or list(options)))
        name = name if name in options else next(iter(options))
        if name in lures:
            return [_clip_step(node, lures[name])]
        entry = motion_of(actor_of(runner.minds, runner.row), name)
        lasts = entry is not None and "seconds" in entry.settings
        return [Step(tree=node.tree, name=node.name, motion=name, own=entry, seconds=node.seconds * lasts,
                     target=None if options[name] == NOBODY else runner.minds.world.names[options[name]])]


@runs(GoTo)
class _GoToRun(_Itinerary):
    def plan(self, places: Places) -> list[Node]:
        node, runner, walkable = self.node, self.runner, places.walkable
        rng = np.random.default_rng(runner.decide(runner.chance.getrandbits(31)))
        actor = actor_of(runner.minds, runner.row)
        at, remaining = actor.world.feet()[runner.row], []
        for word in filter(None, (node.via, node.word)):
            route = _route_to(walkable, at, word, node.fastest, actor.role.mover, rng)
            remaining += self._along(places, route)
            at = route.points[-1]
        runner.tell(f"Sets off for {places.in_words(int(walkable.place_at(at)[0]))}")
        if node.end is not None and isinstance(remaining[-1], Leg):
            remaining[-1] = replace(remaining[-1], end=node.end)
        return remaining

    def _along(self, places: Places, route: Route) -> list[Node]:
        node, size, links = self.node, places.walkable.size, dict(route.links)
        clips = actor_of(self.runner.minds, self.runner.row).role.clips
        lures = [lure for lure in places.lures
                 if lure.on_passing and lure.clip in clips and not lure.holds(route.points[0], size)]

        def leg(point: np.ndarray) -> Leg:
            return Leg(tree=node.tree, name=node.name, motion=node.motion, speed=node.speed, fastest=node.fastest,
                       place=complex(*point[:2]), height=float(point[2]))

        remaining: list[Node] = []
        for index, (start, end) in enumerate(zip(route.points, route.points[1:], strict=False)):
            if lures and index not in links:
                points = np.linspace(start, end, int(np.linalg.norm(end - start) / (LOOK * size)) + 2)
                points[:, 2] = places.walkable.heights(points)
                met = [(inside[len(inside) // 2], lure) for lure in lures
                       if len(inside := np.flatnonzero(lure.holds(points, size)))]
                for middle, lure in sorted(met, key=lambda pair: pair[0]):
                    remaining += [leg(points[middle]), _clip_step(node, lure)]
                    lures.remove(lure)
        return [*remaining, leg(route.points[-1])]


def _route_to(walkable: Walkable, start: np.ndarray, word: str, fastest: bool, mover: str,
              rng: np.random.Generator) -> Route:
    if not (named := walkable.named(word)):
        raise Refusal(f'no place has the name, type or label "{word}". Tag one in the Places panel')
    floors, away = walkable.floors, np.full(len(walkable.places), np.inf)
    cells = np.flatnonzero(np.isin(floors.tag, named) & walkable.terrain(mover).usable)
    np.minimum.at(away, floors.tag[cells], np.abs(floors.centres[cells] - complex(*start[:2]) / walkable.size))
    goals = []
    for place in np.argsort(away)[:min(COMPARED, np.isfinite(away).sum())]:
        for radius in (ROOMY * walkable.size, None):
            try:
                goals.append(walkable.random_points(1, rng, mover, [place], radius)[0])
                break
            except Refusal:
                continue
    if not goals:
        raise Refusal(f'"{word}" has no room for {MOVERS[mover].plural}. Let them use it, or tag a floor in it')
    found = walkable.routes(start, goals, mover, fastest=fastest)
    if isinstance(found[0], Unreachable) and not any(isinstance(each, Route) for each in found):
        raise found[0]
    return min((each for each in found if isinstance(each, Route)),
               key=lambda route: route.seconds if fastest else route.length)
