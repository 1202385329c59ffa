import re
import runpy
from pathlib import Path
from types import SimpleNamespace

import bpy

from personae.addon.blender.nodes import KINDS

ROOT = Path(__file__).resolve().parents[2]
reference = SimpleNamespace(**runpy.run_path(str(ROOT / "tools" / "reference.py")))


def test_the_reference_is_current(scene):
    assert reference.PAGE.read_text(encoding="utf-8") == reference.page(), "Run tools/reference.py"


def test_every_control_has_a_tooltip(scene):
    def untold(struct, path):
        for field in reference.controls(struct):
            if reference.is_group(field):
                yield from untold(field.fixed_type, f"{path}.{field.identifier}")
            elif not field.description:
                yield f"{path}.{field.identifier}"

    owners = reference.operators() | {name: kind.bl_rna for name, kind in KINDS.items()}
    owners |= {name: getattr(bpy.types, name).bl_rna.properties["personae"].fixed_type for name in ("Object", "Scene")}
    assert [name for name, struct in reference.operators().items() if "undocumented" in struct.description] == []
    assert [path for name, struct in owners.items() for path in untold(struct, name)] == []


def test_every_link_in_the_docs_leads_somewhere():
    links = [(page, link) for page in (ROOT / "README.md", *ROOT.glob("docs/*.md"))
             for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))]
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
    linked = {(page.parent / link).resolve() for page, link in links}
    assert [path.name for path in ROOT.glob("docs/**/*.*") if path not in linked] == []
