import json
import random

import pytest

from personae.addon.body.rig.tables import MAX_BYTES, read_table, write_table
from personae.addon.errors import Refusal

MAPPING = {"hips": 'Bé "1"\\', "thigh.L": "左足"}


def document(**changes):
    return json.dumps({"format": "personae-rig", "version": 1, "bones": MAPPING} | changes)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_saved_file_reads_back_however_an_editor_saves_it_again(tmp_path, encoding):
    path = tmp_path / "Mine.json"
    write_table(path, MAPPING)
    path.write_bytes(path.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    table = read_table(path)
    assert (table.name, table.bones) == ("Mine", {slot: (bone,) for slot, bone in MAPPING.items()})


@pytest.mark.parametrize(("content", "cause"), [
    ("", "is empty"), ('{\n"a": 1,\n,}', "line 3"), ("[]", "not a bone mapping"), ("[" * 100_000, "not a bone mapping"),
    (" " * (MAX_BYTES + 1), "larger than"), (document(version=2), "newer"), (document(version="1"), "whole number"),
    (document(bones=[]), "no table"), (document(bones={"wing": "a"}), "wing"), (document(bones={"hips": 3}), "hips"),
    (document(bones={"hips": "\ud800"}), "hips"),
], ids=lambda value: value[:12])
def test_a_bad_file_is_refused_by_name(tmp_path, content, cause):
    (tmp_path / "bad.json").write_text(content)
    with pytest.raises(Refusal, match=f"bad.json.*{cause}"):
        read_table(tmp_path / "bad.json")


def test_damage_is_refused_or_read_but_never_crashes(tmp_path):
    chance, path, refused = random.Random(0), tmp_path / "damaged.json", 0
    for _ in range(300):
        content = bytearray(document().encode())
        content[chance.randrange(len(content))] = chance.randrange(256)
        path.write_bytes(content)
        try:
            assert set(read_table(path).bones) <= {"hips", "thigh.L", "thigh.R"}
        except Refusal:
            refused += 1
    assert refused > 200


def test_paths_that_lead_nowhere_are_refused(tmp_path):
    with pytest.raises(Refusal, match="not a file"):
        read_table(tmp_path)
    (tmp_path / "folder").mkdir()
    for path in (tmp_path / "gone" / "a.json", tmp_path / "folder", type(tmp_path)("")):
        with pytest.raises(Refusal, match=r"can't be written|is a folder"):
            write_table(path, MAPPING)
    assert [path.name for path in tmp_path.iterdir()] == ["folder"]
