import bpy
from bpy.props import EnumProperty, FloatProperty, FloatVectorProperty, StringProperty

from ..addon.body.mannequin import choices
from .base import Operator

DEFAULT_NAME = "Character"
SETTINGS = {"human": ("height", "build", "color", "skin_color", "hair_color"),
            "dog": ("shoulder_height", "fur_color", "markings_color")}


class PERSONAE_OT_add_character(Operator):
    """Add a skinned mannequin at the 3D cursor, ready to be given steps"""

    bl_idname = "personae.add_character"
    bl_label = "Add Character"

    name: StringProperty(name="Name", description="The armature's name", default=DEFAULT_NAME, options={"SKIP_SAVE"})
    kind: EnumProperty(
        name="Kind", description="What to add", options={"SKIP_SAVE"},
        items=[("human", "Human", "A person", 0), ("dog", "Dog", "A dog", 1)])
    height: FloatProperty(
        name="Height (m)", description="Height in metres. Shorter figures have the proportions of a child",
        default=1.75, min=choices.SHORTEST, max=choices.TALLEST, step=1)
    build: FloatProperty(
        name="Build", description="From slim, at 0, to heavy, at 1", default=0.5, min=0, max=1, subtype="FACTOR")
    color: FloatVectorProperty(
        name="Color", description="The color of the shirt and shoes, or of a dog's collar", default=choices.SHIRT_COLOR,
        min=0, max=1, subtype="COLOR")
    skin_color: FloatVectorProperty(
        name="Skin", description="The color of the skin", default=choices.SKIN_COLOR, min=0, max=1, subtype="COLOR")
    hair_color: FloatVectorProperty(
        name="Hair", description="The color of the hair and brows", default=choices.HAIR_COLOR, min=0, max=1,
        subtype="COLOR")
    shoulder_height: FloatProperty(
        name="Height (m)", description="The dog's height at the shoulder, in metres", default=choices.SHOULDER_HEIGHT,
        min=choices.SMALLEST, max=choices.LARGEST, step=1)
    fur_color: FloatVectorProperty(
        name="Fur", description="The color of the dog's coat", default=choices.FUR_COLOR, min=0, max=1, subtype="COLOR")
    markings_color: FloatVectorProperty(
        name="Markings", description="The color of the dog's muzzle, chest and paws", default=choices.MARKINGS_COLOR,
        min=0, max=1, subtype="COLOR")

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.use_property_split = True
        for name in ("name", "kind", *SETTINGS[self.kind]):
            self.layout.prop(self, name)
        if self.kind == "dog":
            self.layout.prop(self, "color", text="Collar")

    def run(self, context: bpy.types.Context) -> None:
        from ..addon.blender.mannequin import add_dog, add_mannequin

        if self.kind == "dog":
            add_dog(context, self.name or DEFAULT_NAME, context.scene.cursor.location, self.shoulder_height, self.color,
                    self.fur_color, self.markings_color)
            return
        add_mannequin(
            context, self.name or DEFAULT_NAME, context.scene.cursor.location, self.height, self.build,
            self.color, self.skin_color, self.hair_color)


def _draw_in_add_menu(menu: bpy.types.Menu, _context: bpy.types.Context) -> None:
    menu.layout.operator(PERSONAE_OT_add_character.bl_idname, text="Personae Character", icon="OUTLINER_OB_ARMATURE")
    offer_dog(menu.layout, "Personae Dog")


def offer_dog(layout: bpy.types.UILayout, text: str, icon: str = "OUTLINER_OB_ARMATURE") -> None:
    button = layout.operator(PERSONAE_OT_add_character.bl_idname, text=text, icon=icon)
    button.kind, button.name = "dog", "Dog"


CLASSES = (PERSONAE_OT_add_character,)
MENU_ENTRIES = {bpy.types.VIEW3D_MT_add: _draw_in_add_menu}
