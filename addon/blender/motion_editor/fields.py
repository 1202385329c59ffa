"""Properties that show a field of the chosen motion, phase or move. They store nothing: the motion's Text does."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from typing import Any

from bpy.props import BoolProperty, EnumProperty, FloatProperty

from ...motion.assemblies.assembly import Assembly, Phase, Primitive, Use
from .words import Item

Editor = Any  # a MotionEditor, whose class is made of these

AXES = {
    "flex": "Bend or swing forward, or toward the palm", "abduct": "Swing outward, or bend to the left",
    "twist": "Turn outward, or to the left", "forward": "Metres forward, on a body of ordinary size",
    "left": "Metres to the left, on a body of ordinary size", "up": "Metres up, on a body of ordinary size",
    "heel": "How far the heel is raised", "elbow": "How far the elbow is held out from the side",
}
_BLANKS: dict[type, Any] = {
    Assembly: Assembly("", "", "", (), {}), Phase: Phase("", 0), Primitive: Primitive(""), Use: Use("")}


def field(prop: Callable, owner: type, name: str, **options: Any) -> Any:
    """`owner` is Assembly, Phase, Primitive or Use."""
    def get(editor: Editor) -> Any:
        return getattr(editor.part(owner) or _BLANKS[owner], name)

    def put(editor: Editor, value: Any) -> None:
        editor.edit(owner, lambda part: replace(part, **{name: _tidy(value)}))

    return prop(name=name.title(), get=get, set=put, options=set(), **options)


def choice(items: Callable[[Editor], Iterable[Item]], get: Callable[[Editor], str],
           put: Callable[[Editor, str], None], **options: Any) -> Any:
    """An enum that goes by identifiers. An item without one is a heading."""
    def index(editor: Editor) -> int:
        chosen = get(editor)
        return next((number for number, item in enumerate(items(editor)) if item[0] == chosen), -1)

    return EnumProperty(items=lambda editor, _context: lasting(tuple(items(editor))), get=index, options=set(),
                        set=lambda editor, number: put(editor, list(items(editor))[number][0]), **options)


def field_choice(owner: type, name: str, items: tuple[Item, ...], **options: Any) -> Any:
    return choice(lambda _editor: items, lambda editor: getattr(editor.part(owner) or _BLANKS[owner], name),
                  lambda editor, value: editor.edit(owner, lambda part: replace(part, **{name: value})),
                  name=name.title(), **options)


@cache
def lasting(items: tuple[Item, ...]) -> list[tuple]:
    """Numbered by place, and kept: Blender does not hold on to the strings of a dynamic enum."""
    return [(*item, number) for number, item in enumerate(items)]


def slider_name(joint: str, axis: str, kind: str) -> str:
    """A property's range is fixed, so there is a slider for each range that a joint has."""
    from ...motion.anatomy import limits

    return "{}_{:g}_{:g}".format(axis, *limits(joint, axis, kind)).replace("-", "m").replace(".", "p")


def axis_fields() -> dict[str, Any]:
    from ...motion.anatomy import KINDS, axes_of, joints_of, limits

    fields = {f"has_{axis}": _has_axis(axis) for axis in AXES}
    for kind in KINDS:
        for joint in joints_of(kind):
            for axis in (*axes_of(joint, kind), *axes_of(joint, kind, at_landmark=True)):
                fields[slider_name(joint, axis, kind)] = _slider(axis, *limits(joint, axis, kind))
    return fields


def _goal(editor: Editor) -> dict[str, float]:
    return (editor.part(Primitive) or _BLANKS[Primitive]).goal


def _set_goal(editor: Editor, axis: str, value: float | None) -> None:
    from ...motion.assemblies import editing

    editor.edit(Primitive, lambda move: editing.with_goal(move, axis, value, editor.assembly().kind))


def _has_axis(axis: str) -> Any:
    return BoolProperty(
        name=f"Set {axis.title()}", description="Move it this way. Off, it stays as the earlier phases leave it",
        options=set(), get=lambda editor: axis in _goal(editor),
        set=lambda editor, on: _set_goal(editor, axis, 0.0 if on else None))


def _slider(axis: str, least: float, most: float) -> Any:
    from ...motion.anatomy import ANGLES

    is_angle = axis in (*ANGLES, "heel", "elbow")
    unit = math.radians(1) if is_angle else 1.0
    return FloatProperty(
        name=axis.title() + " (m)" * (not is_angle), description=AXES[axis], options=set(),
        subtype="ANGLE" if is_angle else "NONE",
        min=least * unit, max=most * unit, precision=0 if is_angle else 2, step=100 if is_angle else 1,
        get=lambda editor: _goal(editor).get(axis, 0.0) * unit,
        set=lambda editor, value: _set_goal(editor, axis, value / unit))


def _tidy(value: Any) -> Any:
    """Blender's floats are of single precision, which would show in the file."""
    if isinstance(value, tuple):
        return tuple(map(_tidy, value))
    return round(value, 3) if isinstance(value, float) else value
