"""What holds for every control that is declared."""

import re

import bpy
import pytest

from personae.addon.blender.nodes import KINDS

UNBOUNDED = 1e7
MEASURES = re.compile(r"\b(in (metres|seconds|degrees)|^Seconds|^Metres|^How (far|long|close)|a second)\b")
NAMED_UNIT = re.compile(r"\((m|m/s|s|Hz|°)\)$")  # of what is measured in the real world, whatever the scene's scale
IN_OTHER_UNITS = {"spread", "flight", "thinning", "baud", "rounds"}  # shares and counts, though their tooltips sound so


@pytest.fixture
def controls(scene):
    """By their paths. What is only a record has no label."""
    def walk(struct, path, prefix=""):
        shown = (each for each in struct.properties if each.is_runtime and not each.is_hidden)
        for field in (each for each in shown if each.identifier.startswith(prefix)):
            base = field.fixed_type.base if field.type in ("POINTER", "COLLECTION") else None
            if base and base.identifier == "PropertyGroup":
                yield from walk(field.fixed_type, f"{path}.{field.identifier}")
            elif field.name != field.identifier:
                yield f"{path}.{field.identifier}", field

    owners = {name: getattr(bpy.ops.personae, name).get_rna_type() for name in dir(bpy.ops.personae)}
    owners |= {name: kind.bl_rna for name, kind in KINDS.items()}
    found = {path: field for name, struct in owners.items() for path, field in walk(struct, name)}
    for name in ("Object", "Scene", "WindowManager"):
        # Rigify, once disabled, leaves pointers to freed types there.
        found |= dict(walk(getattr(bpy.types, name).bl_rna, name, prefix="personae"))
    assert len(found) > 800
    return found


def numbers(controls, *types):
    return [(path, field) for path, field in controls.items() if field.type in types]


def test_every_control_and_choice_has_a_tooltip(controls):
    assert [path for path, field in controls.items() if not field.description] == []
    assert [(path, item.identifier) for path, field in numbers(controls, "ENUM") for item in field.enum_items
            if not item.description] == []


def test_every_operator_menu_and_panel_has_a_tooltip(scene):
    operators = [getattr(bpy.ops.personae, name).get_rna_type() for name in dir(bpy.ops.personae)]
    assert [each.identifier for each in operators if "undocumented" in each.description] == []
    kinds = [getattr(bpy.types, name) for name in dir(bpy.types) if name.startswith(("PERSONAE_MT_", "PERSONAE_PT_"))]
    assert [kind.__name__ for kind in kinds if not getattr(kind, "bl_description", kind.__doc__)] == []


def test_every_number_that_is_dragged_has_limits(controls):
    is_row = re.compile(r"\.(index|remove|number|active|chosen|step|take_row|personae_step|seed|party)$")  # or a name
    assert [path for path, field in numbers(controls, "FLOAT", "INT") if not is_row.search(path)
            and max(-field.soft_min, field.soft_max) > UNBOUNDED] == []


def test_every_measure_shows_its_unit(controls):
    assert [path for path, field in numbers(controls, "FLOAT", "INT")
            if MEASURES.search(field.description) and field.unit == "NONE" and not NAMED_UNIT.search(field.name)
            and field.identifier not in IN_OTHER_UNITS] == []


def test_lengths_and_speeds_can_be_dragged_to_ten_metres_in_a_scene_of_centimetres(controls):
    assert [path for path, field in numbers(controls, "FLOAT")
            if field.unit in ("LENGTH", "VELOCITY") and field.soft_max < 1000] == []
