"""What goes into the director, and what comes out. Plain data: nothing here knows Blender."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from ..body.body import Body, Mark
from ..mind.clip_step import ClipKey
from ..mind.feelings import Temperament
from ..mind.tree import Node
from ..motion.assemblies.assembly import Library
from ..motion.assemblies.file import shipped
from ..motion.carried import Carried
from ..motion.clips.clip import Clip
from ..motion.clips.cycle import Cycle
from ..motion.dog.plan import DogPlan
from ..motion.gait import Scale
from ..motion.locomotion import Locomotion
from ..world.props.prop import Prop
from ..world.steering import TICK
from ..world.targets import Target
from .history import History
from .system import Starter

if TYPE_CHECKING:
    from .actor import Actor
    from .props.props import Props


@dataclass(frozen=True, eq=False)
class Role:
    """A character to be directed."""

    name: str
    body: Body
    scale: Scale
    mark: Mark
    tree: Node
    enter_moving: bool = False
    history: History | None = None  # an earlier take, to be kept until the stage's `resume_at`
    joins_in: bool = False  # lets a two-person step interrupt its walk
    clips: Mapping[ClipKey, Clip] = field(default_factory=dict)  # that its tree plays
    cycles: Mapping[str, Cycle] = field(default_factory=dict)  # clips that stand in for its "walk" or "run"
    temperament: Temperament = field(default_factory=Temperament)
    mover: str = "pedestrian"  # whose routes it takes
    is_understudy: bool = False  # it only fills an empty cast, and has no rig


@dataclass(frozen=True, eq=False)
class Stage:
    roles: list[Role]
    seconds: float
    targets: dict[str, Target] = field(default_factory=dict)  # by name; roles are targets too, and need no entry
    ground: np.ndarray = field(default_factory=lambda: np.zeros((0, 3, 3)))  # triangles
    library: Library = field(default_factory=shipped)
    seed: int = 0
    resume_at: float = 0.0
    props: dict[str, Prop] = field(default_factory=dict)  # each is among the targets too
    metres_per_unit: float = 1.0
    systems: tuple[Starter, ...] = ()
    deeds: dict[str, list[Node]] = field(default_factory=dict)  # by role: what events may ask of it, beside its tree

    @property
    def resume_tick(self) -> int:
        return math.ceil(self.resume_at / TICK)


@dataclass(frozen=True, eq=False)
class Part:
    """One character's share of a performance."""

    role: Role
    locomotion: Locomotion | DogPlan | Carried
    history: History
    warnings: list[str]
    props: "Props"  # shared by the whole cast
    actor: "Actor"
