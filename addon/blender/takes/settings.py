"""A character's capture settings as plain data."""

import re
from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path

import bpy
from bpy.types import Object

from ...body.rig.fit import Fit
from ...body.rig.mapping import field_of
from ...capture.captured import PART_OF, PARTS
from ...capture.cleanup.options import Cleanup
from ...capture.converter.layouts import Layout, layouts, read_layout, write_layout
from ...capture.converter.wearable import WEARABLE, worn_on
from ...errors import Refusal


def check_human(rig: Object) -> None:
    if (kind := rig.personae.rig.kind) != "human":
        raise Refusal(f'"{rig.name}" is a {kind}, and capture is for people. Select a human character')


def cleanup_of(rig: Object) -> Cleanup:
    return Cleanup(**{field.name: getattr(rig.personae.capture, field.name) for field in fields(Cleanup)})


def parts_of(rig: Object) -> tuple[str, ...]:
    return tuple(part for part in PARTS if getattr(rig.personae.capture.parts, part))


def require_parts(rig: Object) -> tuple[str, ...]:
    if not (parts := parts_of(rig)):
        raise Refusal(f'No part of "{rig.name}" is chosen to be keyed. Choose some under Capture > Body Parts')
    return parts


def layout_of(rig: Object) -> dict[str, str]:
    """Joints by sensor; empty if the animator gave none."""
    layout: dict[str, str] = {}
    for joint in WEARABLE:
        sensor = getattr(rig.personae.capture.sensors, field_of(joint)).strip()
        if sensor and layout.setdefault(sensor, joint) != joint:
            raise Refusal(f'"{rig.name}" has sensor "{sensor}" on both {worn_on(layout[sensor])} and {worn_on(joint)}. '
                          "Clear one under Capture > Sensors")
    return layout


def store_layout(rig: Object, layout: dict[str, str]) -> None:
    sensors = {joint: sensor for sensor, joint in layout.items()}
    for joint in WEARABLE:
        setattr(rig.personae.capture.sensors, field_of(joint), sensors.get(joint, ""))


def all_layouts() -> dict[str, Layout]:
    """The built-in presets, and then the animator's. A broken file must not hide the others."""
    found = dict(layouts())
    for path in sorted(_user_folder().glob("*.json")):
        with suppress(Refusal):
            found.setdefault(path.stem, read_layout(path))
    return found


def find_layout(name: str) -> Layout:
    """Says what is wrong with a file of that name."""
    found = all_layouts()
    if name in found:
        return found[name]
    if broken := next((path for path in _user_folder().glob("*.json") if path.stem == name), None):
        return read_layout(broken)
    raise Refusal(f'There is no layout "{name}". Choose one of {", ".join(found)}')


def save_layout(rig: Object, name: str) -> Path:
    stem = re.sub(r"\W+", "_", name.lower()).strip("_")
    path = _user_folder(create=True) / f"{stem}.json"
    if not stem or stem in layouts() or path.exists():
        raise Refusal(f'"{name}" is empty, or is the name of another layout. Give another name')
    write_layout(path, Layout(name, "A layout that you saved", layout_of(rig)))
    return path


def _user_folder(create: bool = False) -> Path:
    return Path(bpy.utils.user_resource("SCRIPTS", path="presets/personae/layouts", create=create))


def for_parts(fit: Fit, parts: tuple[str, ...]) -> Fit:
    """With only the bones of those parts. A control that hangs from nothing carries the body, as the legs do."""
    def part(joint: str, carrier: str | None) -> str:
        return "legs" if carrier is None and joint == "spine" else PART_OF[joint]

    drives = [drive for drive in fit.drives if part(drive.joint, drive.carrier) in parts]
    return replace(fit, drives=drives, knees=fit.knees if "legs" in parts else {}, fixed=fit.fixed if drives else [])
