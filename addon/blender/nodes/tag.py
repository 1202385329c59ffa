"""A tag in place of an object. A node's pointer `target` has its tag in `target_tag`, and so on."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, PointerProperty, StringProperty

from ...mind.feelings import EMOTIONS, MOODS, TRAITS

if TYPE_CHECKING:
    from ...mind.tags import Tag

KINDS = (
    ("object", "Object", "One object, picked here", "OBJECT_DATA", 0),
    None,
    ("nearest", "Nearest", "The nearest one that is free, when the node runs", "DRIVER_DISTANCE", 1),
    ("farthest", "Farthest", "The farthest one that is free, when the node runs", "ARROW_LEFTRIGHT", 2),
    ("random", "Any", "One that is free, by chance", "QUESTION", 3),
    ("most", "With Most", "The other character with most of a feeling, such as the angriest", "SORT_DESC", 4),
    ("least", "With Least", "The other character with least of a feeling", "SORT_ASC", 5),
    None,
    ("asker", "Whoever Asked", "The sender of the last message that the character took", "USER", 6),
    ("subject", "What Was Asked About", "What that message was about", "INFO", 7),
    ("noticed", "What It Noticed", "What the last Condition found near, in sight or so", "HIDE_OFF", 8),
    ("item", "Current Item", "The one that the For Each above has come to", "LINENUMBERS_ON", 9),
    ("held", "What It Holds", "The prop in its hand", "VIEW_PAN", 10),
    ("remembered", "Remembered", "What a Remember node has stored, in its own memory or else the shared one",
     "BOOKMARKS", 11),
    ("self", "Itself", "The character that acts the node", "ARMATURE_DATA", 12),
    None,
    ("somewhere", "Somewhere", "An open place round where it started, by chance", "SPHERE", 13),
    ("away", "Away", "An open place away from what it last noticed", "FORWARD", 14),
    ("home", "Home", "Where it started", "HOME", 15),
)
AMONG = (("people", "Person", "Any character in the scene", 0), ("seat", "Seat", "What is marked as a seat", 1),
         ("portable", "Portable Thing", "What is marked as portable", 2),
         ("door", "Door", "What is marked as a door", 3),
         ("collection", "In a Collection", "The objects of a collection", 4))
FEELINGS = tuple(
    (name, f"{name.title()} Mood" if name in MOODS else name.title(), f"{kind}, from 0 to 1", first + index)
    for first, kind, names in ((0, "An emotion", EMOTIONS), (10, "A mood", MOODS), (20, "A trait", TRAITS))
    for index, name in enumerate(names))


class Among:
    among: EnumProperty(name="Among", description="What to choose among", items=AMONG, options=set())
    collection: PointerProperty(name="Collection", description="The objects to choose among", type=bpy.types.Collection)

    def among_rows(self) -> int:
        return 1 + (self.among == "collection")

    def draw_among(self, layout: bpy.types.UILayout) -> None:
        layout.prop(self, "among", text="")
        if self.among == "collection":
            layout.prop(self, "collection", text="")


class TagSettings(Among, bpy.types.PropertyGroup):
    def _make_room(self, _context: bpy.types.Context) -> None:
        self.id_data.make_room()

    kind: EnumProperty(
        name="Tag", description="One object, or a tag that is resolved when the node runs", items=KINDS, options=set(),
        update=_make_room)
    feeling: EnumProperty(
        name="Feeling", description="What to compare by", items=FEELINGS, default="anger", options=set())
    key: StringProperty(name="Name", description="The name that it was remembered under")
    radius: FloatProperty(
        name="Range", description="How far to go at most", unit="LENGTH", default=4, min=0.1, soft_max=10_000,
        max=1e6, step=10, options=set())
    # Removing an object empties the pointer without a word, and the node would then mean something else.
    needs_object: BoolProperty(
        name="Needs Object", description="Its object was deleted. Turn this off to go without one", options=set())

    def plain(self, members: tuple[str, ...] = ()) -> "Tag":
        from ...mind.tags import CHOOSING, Tag

        key = self.feeling if self.kind in ("most", "least") else self.key.strip() if self.kind == "remembered" else ""
        return Tag(self.kind, self.among if self.kind in CHOOSING else "people", members, key,
                   self.radius if self.kind in ("somewhere", "away") else 0.0)


def tag_field() -> PointerProperty:
    return PointerProperty(name="Tag", description="What stands in for the object, if anything", type=TagSettings)


def noting(role: str) -> Callable[[bpy.types.Node, bpy.types.Context], None]:
    """The `update` of a pointer that may be empty, so that a deleted object is missed."""
    def note(node: bpy.types.Node, _context: bpy.types.Context) -> None:
        getattr(node, f"{role}_tag").needs_object = getattr(node, role) is not None

    return note


def is_lost(node: bpy.types.Node, role: str) -> bool:
    return getattr(node, f"{role}_tag").needs_object and getattr(node, role) is None and not tag_of(node, role)


def tag_of(node: bpy.types.Node, role: str) -> TagSettings | None:
    tag = getattr(node, f"{role}_tag")
    return None if tag.kind == "object" else tag


def ref_in_words(node: bpy.types.Node, role: str = "target") -> str:
    """Empty if it is not set."""
    from ...mind.tags import CHOOSING

    tag, picked = tag_of(node, role), getattr(node, role)
    if tag and tag.kind in CHOOSING and tag.among == "collection" and tag.collection:
        return f"{tag.plain()} of {tag.collection.name}".replace(" member of", " of")
    return str(tag.plain()) if tag else picked.name if picked else ""


def ref_rows(node: bpy.types.Node, role: str = "target") -> int:
    from ...mind.tags import CHOOSING

    tag = tag_of(node, role)
    if tag is None:
        return 1 + is_lost(node, role)
    has_setting = tag.kind in ("most", "least", "remembered", "somewhere", "away")
    return 1 + has_setting + (tag.among_rows() if tag.kind in CHOOSING else 0)


def draw_ref(node: bpy.types.Node, layout: bpy.types.UILayout, role: str, placeholder: str) -> None:
    from ...mind.tags import CHOOSING

    tag, column = getattr(node, f"{role}_tag"), layout.column(align=True)
    if tag.kind == "object":
        row = column.row(align=True)
        row.prop(node, role, text="", placeholder=placeholder)
        row.prop_menu_enum(tag, "kind", text="", icon="DOWNARROW_HLT")
        if is_lost(node, role):
            column.prop(tag, "needs_object")
        return
    column.prop(tag, "kind", text="")
    if tag.kind in ("most", "least"):
        column.prop(tag, "feeling", text="")
    if tag.kind in CHOOSING:
        tag.draw_among(column)
    elif tag.kind == "remembered":
        column.prop(tag, "key", text="", placeholder="Name")
    elif tag.kind in ("somewhere", "away"):
        column.prop(tag, "radius")
