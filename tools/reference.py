"""Writes docs/reference.md from the declarations of nodes, motions, examples, devices and operators."""

from collections.abc import Iterable
from pathlib import Path

import bpy

import personae

PAGE = Path(__file__).resolve().parents[1] / "docs" / "reference.md"


def controls(struct: bpy.types.Struct) -> list[bpy.types.Property]:
    """Those that Personae declares, and that a user sees. What is only a record has no label."""
    return [field for field in struct.properties
            if field.is_runtime and not field.is_hidden and (field.name != field.identifier or is_group(field))]


def is_group(field: bpy.types.Property) -> bool:
    if field.type not in ("POINTER", "COLLECTION"):
        return False
    base = field.fixed_type.base
    return base is not None and base.identifier == "PropertyGroup"


def operators() -> dict[str, bpy.types.Struct]:
    return {name: getattr(bpy.ops.personae, name).get_rna_type() for name in sorted(dir(bpy.ops.personae))}


def page() -> str:
    from personae.addon.blender import motions
    from personae.addon.blender.examples import EXAMPLES
    from personae.addon.blender.nodes import KINDS
    from personae.addon.capture.devices import SOURCES

    nodes = sorted(KINDS.values(), key=lambda kind: kind.bl_label)
    shared = set.intersection(*({field.identifier for field in controls(kind.bl_rna)} for kind in nodes))
    lines = [
        "# Reference", "",
        "`tools/reference.py` writes this page from the code. In Blender, hover over a field to read what it does.",
        "With Python Tooltips on, that also shows its name for scripts.",
        *_table("Nodes", ("Node", "Does", "Fields"), (
            (kind.bl_label, kind.__doc__, _names(kind.bl_rna, shared)) for kind in nodes)),
        *_table("Motions", ("Motion", "`motion=`", "Does", "Target"), (
            (motion.label, f"`{name}`", motion.description, motion.target)
            for name, motion in sorted(motions.entries().items()))),
        *_table("Examples", ("`name=`", "Shows"), ((f"`{name}`", tooltip) for name, tooltip in EXAMPLES.items())),
        *_table("Capture sources", ("Source", "`source=`", "Is"), (
            (device.label, f"`{name}`", device.description) for name, device in SOURCES.items())),
        *_table("Buttons", ("Button", "Does", "`bpy.ops.personae.`"), sorted(
            (struct.name, struct.description,
             f"`{name}({', '.join(f'{field.identifier}=' for field in controls(struct))})`")
            for name, struct in operators().items())),
    ]
    return "\n".join(lines) + "\n"


def _names(struct: bpy.types.Struct, shared: set[str]) -> str:
    fields = (field for field in controls(struct) if field.identifier not in shared and field.description)
    return ", ".join(dict.fromkeys(field.name for field in fields))


def _table(title: str, heads: tuple[str, ...], rows: Iterable[tuple]) -> list[str]:
    cells = [heads, ("---",) * len(heads), *([" ".join(str(cell).split()).replace("|", "\\|") for cell in row]
                                             for row in rows)]
    return ["", f"## {title}", "", *(f"| {' | '.join(row)} |" for row in cells)]


if __name__ == "__main__":
    personae.register()
    PAGE.write_text(page(), encoding="utf-8")
