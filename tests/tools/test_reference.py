import re
import runpy
from pathlib import Path
from types import SimpleNamespace

import bpy

from personae.addon.blender import motions
from personae.addon.blender.examples import EXAMPLES
from personae.addon.blender.nodes import KINDS
from personae.addon.mind.feelings import presets

ROOT = Path(__file__).resolve().parents[2]
reference = SimpleNamespace(**runpy.run_path(str(ROOT / "tools" / "reference.py")))
PAGES = {page: page.read_text(encoding="utf-8") for page in (ROOT / "README.md", *ROOT.glob("docs/*.md"))}


def found(pattern):
    return [(page, " ".join(match.split())) for page, text in PAGES.items() for match in re.findall(pattern, text)]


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
    links = found(r"\]\((?!https?:)([^)#]+)")
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
    linked = {(page.parent / link).resolve() for page, link in links}
    assert [path.name for path in ROOT.glob("docs/**/*.*") if path not in linked] == []


def test_every_link_to_a_section_finds_its_heading():
    def leads(page, link):
        file, section = link.split("#")
        headings = re.findall(r"^#+ (.+)", PAGES[(page.parent / (file or page.name)).resolve()], re.M)
        return section in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]

    assert [(page.name, link) for page, link in found(r"\]\(([\w./-]*#[^)]+)") if not leads(page, link)] == []


def test_every_source_path_in_the_docs_exists():
    folders = "addon|benchmarks|farm|operators|panels|presets|tests|tools"
    paths = [(page, path) for page, code in found(r"`([^`\n]+)`")
             for path in re.findall(rf"(?<![\w/.])(?:{folders})/[\w./-]*", code)
             if not path.startswith("presets/personae")]  # in the user's own scripts folder
    assert len(paths) > 50
    assert [(page.name, path) for page, path in paths if not (ROOT / path).exists()] == []


def test_every_bold_label_in_the_docs_is_one_that_the_add_on_shows(scene):
    """Bold is for Personae's labels, and for words that lead a paragraph. Blender's keys and menus are plain."""
    def declared(struct):
        for field in reference.controls(struct):
            yield field.name.split(" (")[0]  # without its unit
            yield from (item.name for item in getattr(field, "enum_items", ()))
            yield from declared(field.fixed_type) if reference.is_group(field) else ()

    structs = [*reference.operators().values(), *(kind.bl_rna for kind in KINDS.values())]
    labels = {struct.name for struct in structs} | {"Personae", "Walk As", "Run As"}  # the last two are composed
    groups = [field.fixed_type for owner in (bpy.types.Object, bpy.types.Scene) for field in owner.bl_rna.properties
              if field.identifier.startswith("personae")]
    for struct in (*structs, *groups):
        labels.update(declared(struct))
    labels |= {each.label for each in (*motions.entries().values(), *presets.shipped().values())}
    labels |= {name.title() for name in EXAMPLES}
    for folder in ("panels", "operators", "addon/blender/nodes"):
        for path in (ROOT / folder).rglob("*.py"):
            labels.update(re.findall(r'"([A-Z][\w ,-]*?)(?:…?"| \{)', path.read_text(encoding="utf-8")))
    named = [(page, label.strip("… ")) for page, bold in found(r"\*\*([^*]+)\*\*") if not bold.endswith(".")
             for label in bold.split(" > ") if label[0].isalpha() and len(label) > 1]
    assert len(named) > 200
    assert [(page.name, label) for page, label in named if label not in labels] == []
