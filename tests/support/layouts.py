"""Runs `draw` methods without a window. Blender then makes no layouts, so this one checks each call against the RNA."""

import functools
from types import SimpleNamespace

import bpy

FUNCTIONS = bpy.types.UILayout.bl_rna.functions
ICONS = set(FUNCTIONS["label"].parameters["icon"].enum_items.keys())


class Layout:
    def __init__(self, drawn=None):
        vars(self).update(drawn=[] if drawn is None else drawn, enabled=True)

    def __setattr__(self, name, value):
        assert name in bpy.types.UILayout.bl_rna.properties, f"a layout has no {name}"
        vars(self)[name] = value
        if name == "enabled" and not value:
            self.drawn.append(("disabled", ""))

    def __getattr__(self, name):
        return functools.partial(self._call, FUNCTIONS[name])

    def _call(self, function, *arguments, **named):
        names = [each.identifier for each in function.parameters if not each.is_output]
        assert set(named) <= set(names), f"{function.identifier} takes no {set(named) - set(names)}"
        given, kind = dict(zip(names, arguments, strict=False)) | named, function.identifier
        assert given.get("icon", "NONE") in ICONS, given["icon"]
        if "operator" in given:
            family, _, name = given["operator"].partition(".")
            self.drawn.append(("operator", given["operator"]))
            return Arguments(getattr(getattr(bpy.ops, family), name).get_rna_type())
        if kind.startswith("prop"):
            assert given["data"].bl_rna.properties[given["property"]].description, f"{given['property']} has no tooltip"
            self.drawn.append(("property", given["property"]))
        elif kind in ("menu", "popover"):
            shown = getattr(bpy.types, given.get("menu") or given["panel"])
            assert getattr(shown, "bl_description", shown.__doc__), f"{shown} has no tooltip"
            self.drawn.append(("menu", shown))
        elif kind in ("label", "progress", "template_list"):
            self.drawn.append((kind, given.get("text", "")))
        return (Layout(self.drawn), Layout(self.drawn)) if kind == "panel" else Layout(self.drawn)


class Arguments:
    def __init__(self, operator):
        vars(self)["operator"] = operator

    def __setattr__(self, name, _value):
        assert name in self.operator.properties, f"{self.operator.identifier} has no {name}"


class Context:
    """The real one, with a sidebar of the default width."""

    region = SimpleNamespace(width=280)

    def __getattr__(self, name):
        return getattr(bpy.context, name)


def draw(kind):
    """What a panel or menu draws, as pairs of a kind and a name."""
    own = {name: value for base in reversed(kind.__mro__) if base.__module__.startswith("personae")
           for name, value in vars(base).items() if not name.startswith("__")}
    stand_in = type(kind.__name__, (), own)()
    stand_in.layout = Layout()
    stand_in.draw(Context())
    return stand_in.layout.drawn


def panels(parent=""):
    """Those of the Personae tab that show now, from the top down."""
    kinds = (getattr(bpy.types, name) for name in dir(bpy.types) if name.startswith("PERSONAE_PT_"))
    children = [kind for kind in kinds if kind.bl_region_type == "UI" and getattr(kind, "bl_parent_id", "") == parent]
    for kind in sorted(children, key=lambda kind: getattr(kind, "bl_order", 0)):
        if not hasattr(kind, "poll") or kind.poll(bpy.context):
            yield kind
            yield from panels(kind.bl_rna.identifier)
