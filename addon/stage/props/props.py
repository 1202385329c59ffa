"""Props while the shot is directed: where each is planned to be, who holds it, and the messages that it has had."""

import cmath
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from ...body import rotation
from ...body.plane import raised
from ...body.rays import Surface
from ...body.rotation import Z
from ...motion.cue import Cue
from ...motion.gait import GRAVITY
from ...motion.landmarks import hand_goal
from ...world.props.flight import Flight, fly
from ...world.props.prop import Placement, Prop
from ...world.steering import TICK
from ..stage import Stage
from ..whereabouts import Whereabouts

if TYPE_CHECKING:
    from ..actor import Actor

SETTLE = 0.2  # seconds in which a prop goes from where a hand really left it to where it was planned to be
GRIP_DEPTH = 0.012  # reference metres by which a hand's grip point sinks into what it holds


@dataclass(frozen=True, eq=False)
class Held:
    time: float
    by: str
    side: str
    both: bool = False  # it rides level between the two hands
    grip: Placement | None = None  # where it comes to sit in the hand: x out of the palm, z along the fingers
    settle: float = SETTLE
    level: bool = False  # it does not tip meanwhile, however the hand turns


@dataclass(frozen=True, eq=False)
class Moved:
    """Along keys one tick apart, and then at rest."""

    time: float
    by: str
    keys: list[Placement]
    settle: float = SETTLE


class Thing:
    """A prop on the present tick."""

    def __init__(self, prop: Prop, row: int, props: "Props") -> None:
        self.prop, self.name, self.row, self._props = prop, prop.name, row, props
        self.messages: list[Held | Moved] = []
        self.holder: Actor | None = None
        self.side = ""  # of the hand that holds it
        self.angle = 0.0  # a door's
        self.flight: Flight | None = None  # if that was its last message
        self.user: object = None  # for scripts to claim it by: who sits on it, or is on the way to it
        self.on_leaving: list[Callable[[], None]] = []  # each is called once, at its next message
        self.raised_by: list[Cue] = []  # poses too high for a wrist to keep it level, in which the fingers do
        self.in_hand = self._on_body = prop.path[0]

    @property
    def placement(self) -> Placement:
        return self.at(self._props.now)

    @property
    def parent(self) -> "Thing | None":
        return self._props.get(self.prop.parent)

    def at(self, time: float | np.ndarray) -> Placement:
        """Where it will be if nobody touches it. Of a held prop this is only roughly known."""
        if self.holder:
            return stance(self.holder) @ self._on_body
        last = self.messages[-1] if self.messages else None
        if not isinstance(last, Moved):
            own, parent = self.prop.path.between_ticks(time), self.parent
            return parent.at(time) @ parent.prop.path.between_ticks(time).inverse @ own if parent else own
        return self.flight.path.between_ticks(time - last.time) if self.flight else last.keys[-1]

    def is_moving(self, within: float) -> bool:
        """Whether it moves by itself in so many seconds from now."""
        points = self.at(self._props.now + np.arange(0, within + TICK, TICK)).position
        return points.ndim > 1 and bool(np.ptp(points, axis=0).max() > 1e-4 * self.prop.half.max())

    def velocity(self, time: float) -> np.ndarray:
        return (self.at(time + TICK).position - self.at(time).position) / TICK

    def hold(self, actor: "Actor", side: str, goal: np.ndarray, both: bool = False) -> None:
        """From now on it moves with that hand, which is at the `hand_goal`. Whoever held it lets go."""
        at = self.placement
        self._send(Held(actor.now, actor.role.name, side, both))
        self.holder, self.side = actor, side
        self.in_hand, self._on_body = _hand(goal).inverse @ at, stance(actor).inverse @ at
        actor.occupied.update({f"arm.{each}": self for each in ("LR" if both else side)})

    def regrip(self, goal: np.ndarray, placement: Placement, seconds: float, level: bool = False) -> None:
        """It shifts in the one hand that holds it, until a hand at the `hand_goal` would have it at `placement`."""
        if self.holder:
            self.in_hand = _hand(goal).inverse @ placement
            self.messages.append(
                Held(self._props.now, self.holder.role.name, self.side, False, self.in_hand, seconds, level))

    def goal_for(self, placement: Placement) -> np.ndarray:
        """The `hand_goal` by which its holder puts it there."""
        hand = placement @ self.in_hand.inverse
        return hand_goal(hand.position, hand.direction(rotation.X), hand.direction(Z))

    def placed_by(self, goal: np.ndarray) -> Placement:
        """Where it is when its holder's hand is at a `hand_goal`."""
        return _hand(goal) @ self.in_hand

    def expect(self, goal: np.ndarray) -> None:
        """Its holder's hand is now at this `hand_goal` in the world. Only the plan changes, which others aim by."""
        if self.holder:
            self._on_body = stance(self.holder).inverse @ self.placed_by(goal)

    def release(self, actor: "Actor", onto: Placement) -> None:
        """It settles at `onto`, which should be where the hand has brought it."""
        self._send(Moved(actor.now, actor.role.name, [onto]))

    def follow(self, actor: "Actor", placement: Placement) -> None:
        """It is there now. Send this on every tick of a slide; it rests where the last one leaves it."""
        last = self.messages[-1] if self.messages else None
        if self.flight or not isinstance(last, Moved) or actor.now - last.time > (len(last.keys) + 0.5) * TICK:
            self._send(Moved(actor.now, actor.role.name, [placement]))
        else:
            last.keys[round((actor.now - last.time) / TICK):] = [placement]

    def swung(self, angle: float) -> Placement:
        """Where a door is at an angle."""
        at = self.prop.path.between_ticks(self.messages[0].time if self.messages else self._props.now)
        return at @ self.prop.door.turned(angle) if self.prop.door else at

    def swing(self, actor: "Actor", angle: float) -> None:
        self.follow(actor, self.swung(angle))
        self.angle = angle

    def fly(self, actor: "Actor", velocity: ArrayLike, spin: ArrayLike = (0, 0, 0),
            start: Placement | None = None) -> None:
        """It leaves from `start`, or else from where it is. From then on `at` knows its whole flight."""
        props = self._props
        flight = fly(self.prop, start or self.placement, np.asarray(velocity, float), np.asarray(spin, float),
                     props.gravity, actor.floor, props.cast)
        keys = [flight.path[tick] for tick in range(len(flight.path.position))]
        self._send(Moved(actor.now, actor.role.name, keys, min(max(flight.lands_after, SETTLE), 2 * SETTLE)))
        self.flight = flight

    def _send(self, message: Held | Moved) -> None:
        if self.holder:
            for part in [part for part, by in self.holder.occupied.items() if by is self]:
                del self.holder.occupied[part]
        while self.on_leaving:
            self.on_leaving.pop()()
        self.holder, self.side, self.flight = None, "", None
        self.messages.append(message)
        self._props.moved[self.name] = self


class Props:
    def __init__(self, stage: Stage, world: Whereabouts) -> None:
        self._world, self._triangles = world, stage.ground
        # Dolls and giants don't keep real time, and among only those things must fall at their pace.
        paces = [role.scale.size / role.scale.tempo**2 for role in stage.roles]
        self.gravity = GRAVITY * min(max(1 / stage.metres_per_unit, min(paces)), max(paces))
        self.things = {name: Thing(prop, world.rows[name], self) for name, prop in stage.props.items()}
        self.moved: dict[str, Thing] = {}
        self._riders = [thing for thing in self.things.values() if thing.prop.parent]

    @property
    def now(self) -> float:
        return self._world.tick * TICK

    def get(self, name: str | None) -> Thing | None:
        """None for a character, an empty or a curve."""
        return self.things.get(name or "")

    def held_by(self, actor: "Actor") -> dict[str, Thing]:
        """By the side of the hand."""
        return {thing.side: thing for thing in self.moved.values() if thing.holder is actor}

    def cast(self, origin: np.ndarray, direction: np.ndarray, length: float) -> tuple[float, np.ndarray] | None:
        """The distance to the scenery along a ray, and its normal there. Portable props and doors are no scenery."""
        return self._scenery.cast(origin, direction, length) if self._scenery else None

    def update(self) -> None:
        """Keeps the whereabouts of moved props, after the world's own update."""
        world = self._world
        for thing in [*self.moved.values(), *(self._riders if self.moved else ())]:
            at, row, last = thing.placement, thing.row, thing.messages[-1] if thing.messages else None
            swung = rotation.multiply(at.turn, rotation.inverse(thing.prop.path.turn[0]))
            world.yaw[row] = world.targets[row].yaw[0] + 2 * cmath.phase(complex(swung[0], swung[3]))
            world.place[row], world.height[row] = at.place, at.position[2]
            if thing.holder:
                world.velocity[row] = world.velocity[thing.holder.row]
                world.rests_from[row] = world.rests_from[thing.holder.row]
            elif isinstance(last, Moved):
                world.velocity[row] = complex(*thing.velocity(self.now)[:2])
                world.rests_from[row] = round(last.time / TICK) + len(last.keys)

    @cached_property
    def _scenery(self) -> Surface | None:
        return Surface(self._triangles) if len(self._triangles) else None


def stance(actor: "Actor") -> Placement:
    return Placement(raised(actor.place, actor.floor), rotation.about(Z, actor.heading))


def sitting(actor: "Actor") -> np.ndarray:
    """How far a seat has its hips from where they are in standing, along the `stance`'s axes."""
    return actor.posture.hips * actor.size if actor.posture else np.zeros(3)


def _hand(goal: np.ndarray) -> Placement:
    return Placement(np.asarray(goal[:3], float), rotation.frame(goal[6:9], goal[3:6]))
