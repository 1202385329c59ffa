"""What a scene's events bring onto the stage: characters, things and steps that no tree names."""

from dataclasses import dataclass, field, replace
from functools import partial

from bpy.types import Object, Scene

from ...mind.plans.event import ROLE, Casting, Event, Repertoire
from ...mind.tree import Node, Sequence
from ...motion.assemblies.assembly import Library
from ...stage.events.coincidence import watched_castings
from ...stage.events.system import Events
from ...stage.partners.choice import two_person_steps
from ...stage.stage import Stage
from ..cast import is_character
from .read import read_events


@dataclass(frozen=True)
class StagedEvents:
    repertoire: Repertoire = field(default_factory=Repertoire)
    objects: dict[str, Object] = field(default_factory=dict)
    players: list[Object] = field(default_factory=list)  # to be baked, even without a tree
    deeds: dict[str, list[Node]] = field(default_factory=dict)  # by character: what may be asked of it

    @classmethod
    def of(cls, scene: Scene, library: Library) -> "StagedEvents":
        repertoire, objects = read_events(scene)
        players: set[str] = set()
        deeds: dict[str, list[Node]] = {}
        for event in repertoire.events:
            if event.start != "plan":
                watched_castings(_without_locked(event, objects))  # too many are refused before the scene is read
            roles = {role.name: role for role in event.roles}
            players.update(name for role in _cast_roles(event, library) if not roles[role].is_planner
                           for name in roles[role].candidates)
            for deed, casting in ((deed, casting) for casting in _samples(event, objects) for deed in event.deeds):
                node = casting.filled(deed.node)
                for name in roles[deed.role].candidates:
                    deeds.setdefault(name, []).append(node)
        rigs = [objects[name] for name in sorted(players)]
        return cls(repertoire, objects, [rig for rig in rigs if is_character(rig) and not rig.personae.locked], deeds)

    def foreseen(self, trees: dict[Object, Node]) -> dict[Object, Node]:
        """Each one's tree with all that events may ask of it. It is for finding props, partners and clips."""
        return {rig: Sequence(tree="", name="", children=(tree, *self.deeds[rig.name_full]))
                if rig.name_full in self.deeds else tree for rig, tree in trees.items()}

    def added_to(self, stage: Stage) -> Stage:
        if not (self.repertoire.events or self.repertoire.facts):
            return stage
        return replace(stage, systems=(*stage.systems, partial(Events, self.repertoire)))


def starts_any(scene: Scene) -> bool:
    """Whether an event may come about without any tree."""
    return any(event.use and event.start != "plan" for event in scene.personae.events.all)


def _cast_roles(event: Event, library: Library) -> set[str]:
    """Those that act, or are a partner in a step."""
    as_roles = Casting(event, tuple(ROLE + role.name for role in event.roles))
    partners = [step.partner or step.target or "" for deed in event.deeds
                for step in two_person_steps(as_roles.filled(deed.node), library)]
    return {*event.acting, *(name.removeprefix(ROLE) for name in partners if name.startswith(ROLE))}


def _without_locked(event: Event, objects: dict[str, Object]) -> Event:
    return replace(event, roles=tuple(
        replace(role, candidates=tuple(name for name in role.candidates if not objects[name].personae.locked))
        if role.name in event.acting else role for role in event.roles))


def _samples(event: Event, objects: dict[str, Object]) -> list[Casting]:
    """Between them, they have each thing in each of its roles."""
    options = [[name for name in role.candidates if not is_character(objects[name])] or role.candidates[:1]
               for role in event.roles]
    return [Casting(event, tuple(each[index % len(each)] for each in options))
            for index in range(max(map(len, options), default=0))]
