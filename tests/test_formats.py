"""The table of stored formats in the docs, the samples and the code agree, and what is newer is refused."""

import gzip
import json
import re
import shutil
from functools import partial
from pathlib import Path

import bpy
import pytest
from support import stored

from personae.addon.blender.live.drags import is_free
from personae.addon.capture import journal
from personae.addon.capture.converter.calibration import Calibration
from personae.addon.capture.converter.layouts import read_layout
from personae.addon.errors import Refusal
from personae.addon.world.places import prototypes
from personae.farm.receipts import read_report

ROOT = Path(__file__).parents[1]
ROWS = re.findall(r"^\| ([^|]+) \| (\d+) \|.*\| `(\S+)` \|$", (ROOT / "docs/architecture.md").read_text("utf-8"), re.M)
TABLE = {name: (int(version), sample) for name, version, sample in ROWS}
ops, data = bpy.ops.personae, bpy.data


def own(name):
    return data.objects[name].personae


def on(name, operator, **arguments):
    def press():
        bpy.context.view_layer.objects.active = data.objects[name]
        data.objects[name].select_set(True)
        getattr(ops, operator)(**arguments)

    return press


def advance(owner, key="version"):
    """Makes a version one newer, and gives what it was. It is a number, or is in JSON."""
    is_label = not isinstance(owner, bpy.types.bpy_struct)
    value = owner[key] if is_label else getattr(owner, key)
    if isinstance(value, int):
        version, value = value, value + 1
    else:
        text = value if isinstance(value, str) else value.decode("latin-1")
        version = int(re.search(r'"version": (\d+)', text)[1])
        text = text.replace(f'"version": {version}', f'"version": {version + 1}', 1)
        value = text if isinstance(value, str) else text.encode("latin-1")
    owner.__setitem__(key, value) if is_label else setattr(owner, key, value)
    return version


# Where each has its version, and what must then refuse.
IN_BLEND = {
    "Tree": (lambda: [own("Ann").tree], ops.bake),
    "Character": (lambda: [own("Ann")], ops.bake),
    "Prop": (lambda: [own("Cup").prop], on("Cup", "mark_prop")),
    "Personality": (lambda: [own("Ann").personality], ops.bake),
    "Muscles": (lambda: [own("Ann").muscles], on("Ann", "bake_muscles")),
    "Place": (lambda: [next(obj.personae.place for obj in data.objects if obj.personae.place.faces)], ops.bake),
    "Smart object": (lambda: [own("Gate").smart], ops.bake),
    "Crowd": (lambda: [own("Instanced").crowd], ops.bake),
    "Events": (lambda: [bpy.context.scene.personae.events], ops.bake),
    "Capture sources": (lambda: [bpy.context.scene.personae.recording], on("Ben", "connect")),
    "Run design": (lambda: [bpy.context.scene.personae_run], on("Ben", "bake_run_cycle")),
    "Bake": (lambda: [data.actions["Ann Bake"]["personae"]], ops.bake),
    "Baked feelings": (lambda: [data.actions["Ann Bake"]["personae_feelings"]], partial(ops.bake, from_frame=10)),
    "Take": (lambda: [data.actions["arm"]["personae_take"]], on("Ben", "redo_take", take="arm")),
    "Raw samples": (lambda: [data.actions["Ben Take"]["personae_take"], "data"],
                    on("Ben", "redo_take", take="Ben Take")),
    "Calibration": (lambda: [own("Ben").capture, "calibration"],
                    lambda: Calibration.from_text(own("Ben").capture.calibration)),
    "Keys on shape keys": (lambda: [data.objects["Ann Skin"].data.shape_keys["personae"]], on("Ann", "bake_muscles")),
    "Muscle shapes": (lambda: [data.objects["Ann Skin"].data["personae_muscles"]], on("Ann", "bake_muscles")),
}
IN_JSON = {
    "Mapping file": lambda path: on("Ben", "load_mapping", filepath=str(path))(),
    "Motion file": lambda path: ops.import_motion(filepath=str(path)),
    "Personality file": lambda path: ops.import_personality(filepath=str(path)),
    "Muscle file": lambda path: on("Ann", "load_muscles", filepath=str(path))(),
    "Brain": lambda path: on("Rex", "load_brain", filepath=str(path))(),
    "Sensor layout": read_layout,
    "Types of place": lambda path: prototypes.loads(path.read_text("utf-8"), path.name),
}
OTHERS = "Drag kept from Live", "Cycle", "Journal", "Farm report"


def test_every_format_has_a_row_and_every_sample_a_use():
    assert set(TABLE) == {*IN_BLEND, *IN_JSON, *OTHERS}
    assert {path.name for path in stored.FOLDER.iterdir()} == {"names.txt", "shot-1.blend", *(row[2] for row in ROWS)}
    assert sum(path.stat().st_size for path in stored.FOLDER.iterdir()) < 1_400_000


def test_no_sample_has_a_path_of_the_machine_that_saved_it():
    zstandard = pytest.importorskip("zstandard", reason="bpy brings it, and it is not installed")
    for path in stored.FOLDER.iterdir():
        content = path.read_bytes()
        if path.suffix == ".blend":
            content = gzip.decompress(content) if content[0] == 0x1F else zstandard.decompress(content)
        assert not re.findall(rb"/(?:tmp|root|home|work|opt|usr|Users)/[ -~]*|:\\Users", content), path.name


@pytest.mark.parametrize("name", IN_BLEND)
def test_newer_data_in_a_blend_is_refused(scene, name):
    (version, sample), (find, use) = TABLE[name], IN_BLEND[name]
    stored.open_sample(sample)
    assert advance(*find()) == version
    actions = data.actions.keys()
    with pytest.raises((RuntimeError, Refusal), match="newer Personae") as raised:
        use()
    assert "Traceback" not in str(raised.value) and data.actions.keys() == actions


@pytest.mark.parametrize("name", IN_JSON)
def test_a_newer_file_is_refused(scene, tmp_path, name):
    version, sample = TABLE[name]
    stored.open_sample("cast-2.blend")
    content = json.loads((stored.FOLDER / sample).read_bytes())
    assert advance(content) == version
    (tmp_path / sample).write_text(json.dumps(content))
    with pytest.raises((RuntimeError, Refusal), match="newer Personae"):
        IN_JSON[name](tmp_path / sample)


def test_the_stored_types_of_place_are_read():
    assert "pedestrian" in IN_JSON["Types of place"](stored.FOLDER / "places-1.json").types["sidewalk"].users


def test_a_newer_drag_is_left_alone(scene):
    stored.open_sample(TABLE["Drag kept from Live"][1])
    assert data.actions["Ben Walk Cycle"]["personae_cycle"]["version"] == TABLE["Cycle"][0]
    assert is_free(data.objects["Mark"])
    assert advance(data.actions["Mark Live"]["personae_live"]) == TABLE["Drag kept from Live"][0]
    assert not is_free(data.objects["Mark"])


def test_a_newer_journal_is_refused(monkeypatch):
    version, sample = TABLE["Journal"]
    assert version == journal.VERSION and journal.read_journal(stored.FOLDER / sample)[0].character == "Ben"
    monkeypatch.setattr(journal, "VERSION", version - 1)
    with pytest.raises(Refusal, match="newer Personae"):
        journal.read_journal(stored.FOLDER / sample)


def test_a_newer_report_counts_as_unfinished(tmp_path):
    version, sample = TABLE["Farm report"]
    path = Path(shutil.copy(stored.FOLDER / sample, tmp_path))
    assert read_report(path)["keys"] == "7233d4b37446c829"
    content = json.loads(path.read_bytes())
    assert advance(content) == version
    path.write_text(json.dumps(content))
    assert read_report(path) is None
