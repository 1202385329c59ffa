"""Reads a scene's events as plain data. The panel's remarks and the bake's refusals come from here."""

import math
from collections.abc import Iterator
from typing import Any

from bpy.types import NodeTree, Object, Scene

from ...errors import Refusal
from ...mind import demands
from ...mind.outlook import outlook
from ...mind.plans.event import ROLE, Deed, Event, EventRole, Repertoire, Rule, beats
from ...mind.plans.facts import Fact
from ...mind.questions import Sees
from ...mind.tree import Condition, Node, Selector, Sequence, Step, Wait, nodes_of
from ...motion.catalog import entry_of
from .. import motions
from ..cast import armature_of, cast, is_character
from ..nodes.lookup import Lookup
from ..read.tree import read_tree
from .editing import MOST_EVENTS, MOST_ROWS, check_version
from .vocabulary import TREE, WAIT, role_fields, tidy

STEP_SETTINGS = ("seconds", "speed", "distance", "angle", "pace", "size", "times")
SIGHT = math.radians(160)


def read_events(scene: Scene) -> tuple[Repertoire, dict[str, Object]]:
    """Those in use, and the objects that they name. Refuses the first fault."""
    check_version(scene)
    stored, lookup, events = scene.personae.events, Lookup(scene), []
    if len(stored.all) > MOST_EVENTS:
        raise Refusal(f'Scene "{scene.name}" has more than {MOST_EVENTS} events. Remove some')
    for each in (each for each in stored.all if each.use):
        events.append(_Reader(lookup, each).event())
        if lookup.faults:
            raise Refusal(f'Event "{each.name}": {lookup.faults[0]}')
    if faults := starting_faults(scene):
        raise Refusal(faults[0])
    facts = _starting_facts(lookup)
    return Repertoire(tuple(events), facts), lookup.targets


def starting_faults(scene: Scene) -> list[str]:
    _starting_facts(lookup := Lookup(scene))
    lookup.faults += [loss for fact in scene.personae.events.facts if tidy(fact.words) for loss in fact.losses()]
    return [f"A starting fact, in the Events panel: {fault}" for fault in lookup.faults]


def _starting_facts(lookup: Lookup) -> tuple[Fact, ...]:
    return tuple(Fact(tidy(each.words), lookup.named(each.subject, "subject") or "",
                      lookup.named(each.object, "object") or "")
                 for each in lookup.scene.personae.events.facts if tidy(each.words))


def remarks(scene: Scene, stored: Any) -> Iterator[tuple[str, bool]]:
    """On one event, and whether each keeps the scene from being baked."""
    lookup, events = Lookup(scene), scene.personae.events
    event = _Reader(lookup, stored).event()
    yield from ((fault, True) for fault in dict.fromkeys(lookup.faults))
    if event.start == "plan" and not event.effects:
        yield "No plan will use it until it has an effect", False
    made = [*events.facts, *(fact for each in events.all if each.use for fact in each.effects if not fact.invert)]
    provided = {tidy(fact.words) for fact in made}
    for need in event.needs:
        if need.true and need.words and need.words not in provided:
            yield f"No event or starting fact provides {need}", False


class _Reader:
    """What is wrong goes into the lookup's faults."""

    def __init__(self, lookup: Lookup, stored: Any) -> None:
        self.lookup, self.stored = lookup, stored
        self.roles: dict[str, EventRole] = {}
        self.characters = {rig.name_full: rig for rig in cast(lookup.scene)}

    def event(self) -> Event:
        stored, fault = self.stored, self.lookup.faults.append
        if max(map(len, (stored.roles, stored.rules, stored.needs, stored.steps, stored.effects))) > MOST_ROWS:
            fault(f"One of its parts has more than {MOST_ROWS} rows. Split the event")
            return Event(stored.name)
        if not math.isfinite(stored.cost):
            fault("Its cost is not a number. Type it again")
        self.roles = {role.name: self._role(role) for role in stored.roles}
        fixed = [role.candidates[0] for role in self.roles.values() if len(role.candidates) == 1]
        if twice := [name for name in fixed if fixed.count(name) > 1]:
            fault(f'"{twice[0]}" would have to fill two of its roles. Remove one, or give it other candidates')
        needs, effects = (tuple(map(self._fact, rows)) for rows in (stored.needs, stored.effects))
        for facts, part in ((needs, "needs"), (effects, "effects")):
            if clash := [fact for fact in facts if fact.opposite in facts]:
                fault(f"Its {part} have both {clash[0]} and its opposite. Remove one")
        rules = tuple(map(self._rule, stored.rules)) if stored.start != "plan" else ()
        if stored.start != "plan" and not rules:
            fault("It starts by itself, and nothing says when. Add a rule under When")
        deeds = tuple(self._deed(step, number) for number, step in enumerate(stored.steps, 1))
        for beat in beats(deeds):
            for role in dict.fromkeys(deed.role for deed in beat):
                if conflict := demands.at_once(outlook(deed.node).needs for deed in beat if deed.role == role)[1]:
                    fault(conflict)
        early = frozenset(fact for fact, row in zip(effects, stored.effects, strict=True) if row.early)
        return Event(stored.name, tuple(self.roles.values()), needs, effects, deeds, stored.start, rules, early,
                     stored.priority, stored.cost)

    def _role(self, role: Any) -> EventRole:
        named = self.lookup.named(role.object, f'role "{role.name}":') or ""
        if role.filled_by == "object":
            found = [role.object] if named else []
        elif role.filled_by == "collection":
            found = _members(role.collection, self.lookup.objects)
        else:
            found = list(self.characters.values())
        if not found:
            remedy = {"object": "Pick an object", "collection": "Pick a collection with members"}
            self.lookup.faults.append(f'Nothing in the scene fills its role "{role.name}". '
                                      + remedy.get(role.filled_by, "Add a character"))
        names = sorted({name for obj in found if (name := self.lookup.named(obj, "role"))})
        return EventRole(role.name, tuple(names), role.filled_by == "planner", named)

    def _known(self, role: str, what: str, required: bool = False) -> str:
        if role and role not in self.roles:
            self.lookup.faults.append(f'{what} names the role "{role}", which is gone. Choose another')
        elif required and not role:
            self.lookup.faults.append(f"{what} lacks a role. Choose one")
        return role

    def _acting(self, role: str, what: str) -> str:
        """A role that only characters fill."""
        if self._known(role, what, True) in self.roles:
            for name in sorted(set(self.roles[role].candidates) - self.characters.keys())[:1]:
                self.lookup.faults.append(f'{what} is for a character, which "{name}" is not. Choose another role')
        return role

    def _fact(self, row: Any) -> Fact:
        words = tidy(row.words)
        if not words:
            self.lookup.faults.append("One of its facts has no words. Type some, or delete it")
        subject, other = (self._known(role, f'The fact "{words}"') for role in (row.subject, row.object))
        return Fact(words, subject, other, not row.invert)

    def _rule(self, row: Any) -> Rule:
        lookup, test, what = self.lookup, row.test, "One of its rules"
        if test == "fact":
            return Rule("fact", fact=self._fact(row))
        if test.startswith("after"):
            moment = lookup.seconds(row.frame) if test == "after_frame" else lookup.marker(row.marker) or 0.0
            return Rule("after", moment=moment, invert=row.invert)
        role = self._known(row.subject, what, True) if test in ("near", "during") else self._acting(row.subject, what)
        if test == "during":
            if row.event not in lookup.scene.personae.events.all:
                lookup.faults.append(f"{what} names no event of this scene. Choose one")
            return Rule(test, role, other=row.event, invert=row.invert)
        if test == "tree":
            tree = self._tree(row.tree, what)
            for node in [node for node in nodes_of(tree) if not _is_test(node)][:1]:
                lookup.faults.append(f'A rule can\'t ask "{node.name}" in tree "{node.tree}". Keep to Sequences, '
                                     "Selectors and Conditions other than Chance")
            return Rule("condition", role, tree, invert=row.invert)
        other = self._known(row.object, what, True)
        if test == "sees":
            sees = Sees(target=ROLE + other, distance=row.distance, cone=SIGHT)
            return Rule("condition", role, Condition(tree=self.stored.name, name="When", test=sees), other=other,
                        distance=row.distance, invert=row.invert)
        return Rule(test, role, other=other, distance=row.distance, invert=row.invert)

    def _tree(self, tree: NodeTree | None, what: str) -> Node:
        try:
            if tree is None:
                raise Refusal(f"{what} has no tree. Choose one")
            root, named = read_tree(tree, self.lookup.scene)
        except Refusal as refusal:
            self.lookup.faults.append(str(refusal))
            return Sequence(tree="", name="Root")
        self.lookup.targets |= named
        return root

    def _deed(self, step: Any, number: int) -> Deed:
        what = f"Its step {number}"
        role = self._acting(step.role, what)
        if not all(math.isfinite(getattr(step, setting)) for setting in STEP_SETTINGS):
            self.lookup.faults.append(f"{what} has a setting that is not a number. Type it again")
        if step.motion == TREE:
            return Deed(role, self._tree(step.tree, what), step.together)
        try:
            node = self._step(step, number) if step.motion != WAIT else None
        except Refusal as refusal:
            self.lookup.faults.append(f"{what}: {refusal}")
            node = None
        return Deed(role, node or Wait(tree=self.stored.name, name=f"{number}. Wait", seconds=step.seconds),
                    step.together)

    def _step(self, step: Any, number: int) -> Step:
        entry = entry_of(motions.read(step.source)) if step.source else motions.entries().get(step.motion)
        if entry is None:
            raise Refusal(f'There is no motion "{step.motion}". Choose another, or update Personae')
        if entry.target in ("required", "curve") and not step.target:
            raise Refusal("It has no target. Choose a role")
        fields: dict[str, Any] = {
            field: ROLE + self._known(role, f"Its step {number}") for field in role_fields(entry)
            if (role := getattr(step, field))}
        if entry.target == "curve" and step.target in self.roles and any(
                self.lookup.targets[name].type != "CURVE" for name in self.roles[step.target].candidates):
            raise Refusal("Its target is not a curve. Choose a role that curves fill")
        fields |= {setting: getattr(step, setting) for setting in entry.settings if setting in STEP_SETTINGS}
        return Step(tree=self.stored.name, name=f"{number}. {entry.label}", motion=entry.name, own=entry, **fields)


def _members(collection: Any, in_scene: set[Object]) -> list[Object]:
    """Without what hangs from another member, or is skinned to one."""
    members = {obj for obj in collection.all_objects if obj in in_scene} if collection else set()
    rigs = {rig for rig in map(armature_of, members) if is_character(rig)}
    return [*rigs, *(obj for obj in members if armature_of(obj) not in rigs and obj.parent not in members)]


def _is_test(node: Node) -> bool:
    return type(node) in (Sequence, Selector) or (isinstance(node, Condition) and node.test != "chance")
