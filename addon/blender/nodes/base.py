"""What all kinds of node share. A kind's sockets, menu entry and tooltip follow from its class attributes."""

import textwrap
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

import bpy
from bpy.props import FloatVectorProperty, PointerProperty, StringProperty

from ..cast import armature_of, is_character
from ..units import scale_defaults
from ..wording import comma_list
from .fields import labelled
from .lookup import Lookup
from .tag import draw_ref, is_lost, noting, ref_in_words, ref_rows, tag_field, tag_of
from .tree import TREE_TYPE, BehaviorSocket

if TYPE_CHECKING:
    from bpy.types import Node as NodeMixin

    from ...mind.tree import Node
else:
    NodeMixin = object  # Blender takes inherited properties only from plain classes

MOST_PARENTS = 4095  # Blender's own

# The faults that the open editors show, by the names of tree and node. `editor` keeps them fresh.
marks: dict[str, dict[str, list[str]]] = {}


class BehaviorNode(NodeMixin):
    bl_width_default = 160
    icon = "NONE"
    menu = ""  # the group of the Add menu that lists it
    tint = (0.17, 0.19, 0.23)
    has_parent = True
    takes: Literal["none", "one", "many"] = "none"  # children

    placed_at: FloatVectorProperty(size=2, options={"HIDDEN"})  # by the layout: elsewhere, the animator has moved it
    inflictor: PointerProperty(
        name="Who", type=bpy.types.Object, poll=lambda _node, obj: is_character(armature_of(obj)),
        update=noting("inflictor"),
        description="The inflictor: the character that acts this node and those below it. It needs no tree of its own")
    inflictor_tag: tag_field()
    trigger: StringProperty(name="Trigger", description="Messages to wait for before it starts, with commas between")
    aim: StringProperty(name="Aim", description="Messages that everyone gets when it succeeds, with commas between")

    def read_whole(self, lookup: Lookup, tree: str, name: str) -> "Node":
        """With what all kinds have."""
        if self.inflictor and not tag_of(self, "inflictor") and not is_character(armature_of(self.inflictor)):
            lookup.faults.append(f'Its Who, "{self.inflictor.name}", is no character. Press Make Character on it')
        triggers, aims = (tuple(dict.fromkeys(comma_list(text.lower()))) for text in (self.trigger, self.aim))
        return replace(self.read(lookup, tree, name), key=self.name, inflictor=lookup.ref(self, role="inflictor"),
                       triggers=triggers, aims=aims)

    def shows_factors(self) -> bool:
        """Whether the node itself has fields for inflictor, trigger and aim. The sidebars always do."""
        return bool(self.trigger or self.aim) or is_lost(self, "inflictor")

    def rows(self) -> int:
        return self.field_rows() + (2 + ref_rows(self, "inflictor")) * self.shows_factors()

    def title(self) -> str:
        who = ref_in_words(self, "inflictor")
        return f"{who[0].upper()}{who[1:]}: {self.summary()}" if who else self.summary()

    def draw_factors(self, layout: bpy.types.UILayout) -> None:
        column = layout.column(align=True)
        draw_ref(self, labelled(column, "Who"), "inflictor", "As above")
        labelled(column, "Trigger").prop(self, "trigger", text="", placeholder="At once")
        labelled(column, "Aim").prop(self, "aim", text="", placeholder="None")

    def read(self, lookup: Lookup, tree: str, name: str) -> "Node":
        """This node as plain data, without its children."""
        raise NotImplementedError

    def summary(self) -> str:
        """A few words for its header and for the list of steps."""
        return self.bl_label

    def field_rows(self) -> int:
        """How many rows `draw_on_node` fills. A node has no height until it is drawn."""
        return 0

    def draw_fields(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        """Its settings, as the sidebars show them."""

    def draw_on_node(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        self.draw_fields(context, layout)

    @classmethod
    def poll(cls, tree: bpy.types.NodeTree) -> bool:
        return tree.bl_idname == TREE_TYPE

    def init(self, _context: bpy.types.Context) -> None:
        self.id_data.stamp()
        self.use_custom_color, self.color = True, self.tint
        scale_defaults(self, bpy.context.scene)
        if self.has_parent:
            self.inputs.new(BehaviorSocket.bl_idname, "Parent").link_limit = MOST_PARENTS
        if self.takes != "none":
            self.add_socket()

    def copy(self, _original: bpy.types.Node) -> None:
        self.id_data.stamp()

    def add_socket(self) -> bpy.types.NodeSocket:
        name = "Child" if self.takes == "one" else str(len(self.outputs) + 1)
        socket = self.outputs.new(BehaviorSocket.bl_idname, name)
        socket.link_limit = 1
        return socket

    def update(self) -> None:
        """Keep one free socket at the end. Gaps stay, so that numbers hold still while a link is being moved."""
        if self.takes != "many" or not self.outputs:
            return
        if self.outputs[-1].is_linked:
            self.add_socket()
        while len(self.outputs) > 1 and not (self.outputs[-1].is_linked or self.outputs[-2].is_linked):
            self.outputs.remove(self.outputs[-1])

    def move_socket(self, index: int, to: int) -> None:
        """Its link goes with it."""
        self.outputs.move(index, to)
        for number, socket in enumerate(self.outputs, 1):
            socket.name = str(number)

    def marked_faults(self) -> list[str]:
        return marks.get(self.id_data.name_full, {}).get(self.name, [])

    def draw_label(self) -> str:
        return f"⚠ {self.title()}" if self.marked_faults() else self.title()

    def draw_buttons(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        self.draw_faults(layout)
        self.draw_on_node(context, layout)
        if self.shows_factors():
            self.draw_factors(layout)

    def draw_buttons_ext(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        self.draw_faults(layout)
        self.draw_fields(context, layout)
        self.draw_factors(layout)

    def draw_faults(self, layout: bpy.types.UILayout) -> None:
        for fault in self.marked_faults():
            column = layout.box().column(align=True)
            column.alert = True
            column.scale_y = 0.75
            for line in textwrap.wrap(fault, max(int(self.width / 6.6) - 4, 10)):
                column.label(text=line, translate=False)
