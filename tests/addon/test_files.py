"""Wrong files, for every reader at once, and wrong places to write."""

import copy
import csv
import json
import os
import random
from functools import reduce
from operator import getitem
from xml.etree import ElementTree

import bpy
import pytest
from support import stored

from personae.addon.body.rig.tables import read_table
from personae.addon.capture.bvh import parse
from personae.addon.capture.converter.layouts import read_layout
from personae.addon.errors import Refusal
from personae.addon.files import staged
from personae.addon.mind.feelings import presets
from personae.addon.mind.learning import brain_file
from personae.addon.motion.assemblies import file as motion_file
from personae.addon.muscle.sets import read_set
from personae.addon.progress import finish
from personae.addon.world.maps.osm import read_extract
from personae.addon.world.places import prototypes

JSON = {"mapping": read_table, "motion": motion_file.read, "personality": presets.read, "muscles": read_set,
        "brain": brain_file.load, "layout": read_layout}
READERS = JSON | {"map": lambda path: finish(read_extract(path)), "bvh": parse.read_file}
MUTATED = JSON | {"places": lambda path: prototypes.loads(path.read_text(), path.name)}
ODD = [None, True, -1, 0.5, 1e308, 10**400, float("nan"), "", "\ud800\0", "x" * 5000, [], [[]], {}, {"\ud800": 1}]


def sample(kind):
    return (stored.FOLDER / f"{kind}-1.json").read_text("utf-8")


@pytest.mark.parametrize("kind", READERS)
def test_what_holds_no_data_is_refused_with_its_cause(tmp_path, kind):
    (tmp_path / "empty").touch()
    (tmp_path / "pointer").write_text("version https://git-lfs.github.com/spec/v1\n")
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(201 << 20)
    for name, cause in {"empty": "is empty", "pointer": "git lfs pull", "": "a folder", "missing": "not a file that ex",
                        "n" * 300: "can't be read|not a file", "huge": r"(over|than the) \d+ [KM]B"}.items():
        with pytest.raises(Refusal, match=cause):
            READERS[kind](tmp_path / name)


@pytest.mark.parametrize("kind", JSON)
def test_json_reads_however_it_was_saved_but_not_cut_or_of_another_kind(tmp_path, kind):
    def read(content):
        (tmp_path / "a.json").write_bytes(content)
        return repr(JSON[kind](tmp_path / "a.json"))

    text, deep = sample(kind), '{"a":' * 9000 + "1" + "}" * 9000
    for encoding in ("utf-8-sig", "utf-16"):
        assert read(text.replace("\n", "\r\n").encode(encoding)) == read(text.encode())
    cases = {text.rstrip()[:-1]: "cut short", "HIERARCHY {": "Choose a file made by", deep: "made by",
             **{sample(other): "made by" for other in JSON if other != kind}}
    for content, cause in cases.items():
        with pytest.raises(Refusal, match=cause):
            read(content.encode())


def paths(value, path=()):
    keys = value if isinstance(value, dict) else range(len(value[:2])) if isinstance(value, list) else ()
    return [path] * bool(path) + [each for key in keys for each in paths(value[key], (*path, key))]


@pytest.mark.parametrize("kind", MUTATED)
def test_a_wrong_value_anywhere_is_read_or_refused_in_words_that_blender_can_show(tmp_path, kind):
    chance, clean, messages = random.Random(kind), json.loads(sample(kind)), []
    for *outer, key in chance.choices(paths(clean), k=120):
        data = copy.deepcopy(clean)
        reduce(getitem, outer, data)[key] = chance.choice(ODD)
        (tmp_path / "odd.json").write_text(json.dumps(data))
        try:
            MUTATED[kind](tmp_path / "odd.json")
        except Refusal as refusal:
            messages.append(str(refusal))
    assert len(messages) > 60
    assert [text for text in messages if not (text.isprintable() and "odd.json" in text and len(text) < 1200)] == []


def test_a_failed_or_forbidden_write_leaves_what_was_there(tmp_path):
    kept = tmp_path / "kept.json"
    kept.write_text("kept")
    with pytest.raises(Refusal, match="No space"), staged(kept) as draft:
        draft.write_text("half")
        raise OSError(28, "No space left on device")
    kept.chmod(0o444)
    for path, cause in {kept: "is read-only", tmp_path / "no" / "a": "does not exist", tmp_path: "is a folder",
                        tmp_path / ("n" * 300): "can't be written"}.items():
        with pytest.raises(Refusal, match=cause), staged(path) as draft:
            draft.write_text("new")
    assert (os.listdir(tmp_path), kept.read_text()) == (["kept.json"], "kept")


def test_a_name_stays_text_in_csv_and_svg(scene, tmp_path):
    stored.open_sample("cast-2.blend")
    name = bpy.data.objects["Ann"].name = '=1,"<b>&東'
    bpy.ops.personae.export_feelings(filepath=str(tmp_path / "a.csv"))
    bpy.ops.personae.save_feelings_plot(filepath=str(tmp_path / "a.svg"))
    assert f"'{name}" in [row[0] for row in csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())]
    assert name in ElementTree.parse(tmp_path / "a.svg").getroot().itertext()
