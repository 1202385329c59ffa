"""The node that moves a character by its wishes."""

import math
from types import SimpleNamespace
from typing import TYPE_CHECKING, cast

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ...errors import Refusal
from ...mind.learning.menu import GAITS, MENU, MOST_WISHES, TURNS
from ..units import metre_in
from .base import BehaviorNode
from .fields import MOST_LENGTH, SOFT_LENGTH, labelled
from .lookup import Lookup
from .tag import Among

if TYPE_CHECKING:
    from ...mind.learning.brain import Brain
    from ...mind.learning.goal import Wish
    from ...mind.tree import Node

_MEANINGS = {
    "near": "Come within the distance of it, or of any one of them. That meets the goal",
    "away": "Never let it, or any of them, come within the distance",
    "hide": "Keep walls and things between itself and whoever watches",
    "group": "Stay within the distance of the middle of the others",
    "drive": "Bring them all within the distance of the place. They need a Goal that keeps away from this character",
    "effort": "Go slowly, or stand, where that does no harm"}
WISH_ITEMS = [(kind, label, _MEANINGS[kind], number) for number, (kind, label) in enumerate(MENU.items())]
_DISTANCES = {"near": "Within", "away": "At Least", "group": "Within", "drive": "Within"}


def _in_a_scene(_owner: bpy.types.PropertyGroup, obj: bpy.types.Object) -> bool:
    return bool(obj.users_scene)


class GoalWish(bpy.types.PropertyGroup):
    kind: EnumProperty(name="Wish", description="What the character wants", items=WISH_ITEMS, options=set())
    weight: FloatProperty(
        name="Weight", description="How much it counts beside the other wishes. At zero it is ignored", default=1,
        min=0, soft_max=5, max=100, step=10, options=set())
    many: BoolProperty(name="Several", description="It is about all that a collection holds", options=set())
    target: PointerProperty(
        name="Target", description="The object or character that it is about", type=bpy.types.Object, poll=_in_a_scene)
    collection: PointerProperty(
        name="Collection", description="The objects or characters that it is about", type=bpy.types.Collection)
    place: PointerProperty(
        name="Place", description="The object that marks where to drive them", type=bpy.types.Object, poll=_in_a_scene)
    distance: FloatProperty(
        name="Distance", description="From middle to middle, or to the side of a solid thing", unit="LENGTH",
        default=1.2, min=0.01, soft_max=SOFT_LENGTH, max=MOST_LENGTH, step=10, options=set())

    def read(self, lookup: Lookup) -> "Wish":
        from ...mind.learning.goal import Wish

        if not math.isfinite(self.weight + self.distance):
            lookup.faults.append(f"A setting of {MENU[self.kind]} is not a number. Type it again")
        if self.kind == "effort":
            return Wish(self.kind, weight=self.weight)
        if not (self.collection if self.many else self.target):
            lookup.faults.append(f"{MENU[self.kind]} has no {'collection' if self.many else 'target'}. Pick one")
            return Wish(self.kind)
        if self.kind == "drive" and not self.place:
            lookup.faults.append(f"{MENU[self.kind]} has no place. Pick one")
        among = cast(Among, SimpleNamespace(among="collection", collection=self.collection))
        subjects = lookup.members(among) if self.many else tuple(filter(None, [lookup.named(self.target, "target")]))
        place = lookup.named(self.place, "place") if self.kind == "drive" else None
        return Wish(self.kind, subjects, self.weight, self.distance, place)

    def rows(self) -> int:
        return 2 + (self.kind != "effort") + (self.kind == "drive")

    def draw(self, layout: bpy.types.UILayout) -> None:
        if self.kind != "effort":
            row = layout.row(align=True)
            row.prop(self, "collection" if self.many else "target", text="")
            row.prop(self, "many", text="", icon="COMMUNITY")
        if self.kind == "drive":
            layout.prop(self, "place", text="", placeholder="Place")
        row = layout.row(align=True)
        row.prop(self, "weight")
        if self.kind in _DISTANCES:
            row.prop(self, "distance", text=_DISTANCES[self.kind])


class GoalNode(BehaviorNode, bpy.types.Node):
    """Move so as to meet weighted wishes, by looking ahead or with a brain that has learned how"""

    bl_idname = "PersonaeGoal"
    bl_label = "Goal"
    bl_width_default = 260
    icon = "LIGHT"
    tint = (0.15, 0.22, 0.19)

    wishes: CollectionProperty(name="Wishes", description="What the character wants", type=GoalWish)
    gaits: EnumProperty(
        name="Gaits", description="The gaits that it may choose among", options={"ENUM_FLAG"}, default=set(GAITS),
        items=[(gait, gait.title(), f"It may {gait}. Shift-click to choose several") for gait in GAITS])
    turns: EnumProperty(
        name="Turns", description="The turns that it may choose among, besides going straight on",
        options={"ENUM_FLAG"}, default=set(TURNS),
        items=[(name, f"{math.degrees(angle):.0f}°", "It may turn by this much. Shift-click to choose several")
               for name, angle in TURNS.items()])
    speed: FloatProperty(
        name="Top Speed", description="Of its fastest gait. At zero it follows from the length of the legs",
        unit="VELOCITY", min=0, soft_max=SOFT_LENGTH, max=MOST_LENGTH, step=10, options=set())
    depth: IntProperty(
        name="Look Ahead", default=4, min=0, max=8, options=set(),
        description="How many moves of 0.8 s it plans, while it has no brain. At zero it acts on impulse, as a flock "
        "does")
    limit: FloatProperty(
        name="Time Limit", description="Seconds in which to meet the wishes, or for which to keep to them",
        unit="TIME_ABSOLUTE", default=20, min=2, soft_max=60, max=300, step=100, options=set())
    endless: BoolProperty(
        name="Keep Going", description="Neither succeed nor fail, but go on until the tree breaks it off",
        options=set())
    chance: FloatProperty(
        name="Chance", subtype="FACTOR", default=0.5, min=0, max=1, options=set(),
        description="How readily a fully open character takes a move that is not its best. It is multiplied by the "
        "character's openness. A policy always takes the best")
    brain: StringProperty(options={"HIDDEN"})  # as in a brain file, with its version

    def add_wish(self, kind: str) -> GoalWish:
        """With a distance that suits the scene's units."""
        wish = self.wishes.add()
        wish.kind, wish.many = kind, kind in ("group", "drive")
        wish.distance *= (2 if wish.many else 1) * metre_in(bpy.context.scene)
        return cast(GoalWish, wish)

    def stored_brain(self) -> "Brain | None":
        from ...mind.learning import brain_file

        try:
            return brain_file.from_text(text, f"{self.name}'s brain") if (text := self.brain) else None
        except Refusal as refusal:
            raise Refusal(f"{refusal}, or press Forget in the Learning panel") from refusal

    def read(self, lookup: Lookup, tree: str, name: str) -> "Node":
        from ...mind.learning.goal import Goal

        if not self.wishes:
            lookup.faults.append("It has no wishes. Press Add Wish")
        elif len(self.wishes) > MOST_WISHES:
            lookup.faults.append(f"It has {len(self.wishes)} wishes. Give it from 1 to {MOST_WISHES}")
        elif not any(wish.weight > 0 for wish in self.wishes):
            lookup.faults.append("None of its wishes has any weight. Give one some")
        if not self.gaits - {"stand"} or not self.turns:
            lookup.faults.append("It has too few moves. Let it walk or run, and give it a turn")
        try:
            brain = self.stored_brain()
        except Refusal as refusal:
            brain = None
            lookup.faults.append(str(refusal))
        return Goal(tree=tree, name=name, wishes=tuple(wish.read(lookup) for wish in self.wishes),
                    gaits=tuple(sorted(self.gaits)), turns=tuple(sorted(self.turns)), speed=self.speed,
                    depth=self.depth, limit=self.limit, endless=self.endless, chance=self.chance, brain=brain)

    def summary(self) -> str:
        if not self.wishes:
            return self.bl_label
        wish = max(self.wishes, key=lambda each: each.weight)
        about = wish.kind != "effort" and (wish.collection if wish.many else wish.target)
        return f"Goal: {MENU[wish.kind].lower()}{f' ({about.name})' if about else ''}"

    def field_rows(self) -> int:
        return 7 + sum(wish.rows() for wish in self.wishes)

    def draw_fields(self, _context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        layout.context_pointer_set("node", self)
        for index, wish in enumerate(self.wishes):
            column = layout.column(align=True)
            row = column.row(align=True)
            row.prop(wish, "kind", text="")
            row.operator("personae.remove_wish", text="", icon="X").index = index
            wish.draw(column)
        layout.operator_menu_enum("personae.add_wish", "kind", icon="ADD")
        column = layout.column(align=True)
        labelled(column, "Gaits").prop(self, "gaits")
        labelled(column, "Turns").prop(self, "turns")
        column = layout.column(align=True)
        column.prop(self, "speed", text="Top Speed" if self.speed else "Top Speed: Auto")
        column.prop(self, "depth", text="Look Ahead" if self.depth else "Look Ahead: On Impulse")
        column.prop(self, "limit")
        layout.prop(self, "endless")


CLASSES = (GoalWish, GoalNode)
