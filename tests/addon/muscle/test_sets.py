import json
import random

import pytest

from personae.addon.errors import Refusal
from personae.addon.muscle import sets


def test_the_whole_body_has_the_papers_count_and_the_small_sets_are_parts_of_it():
    body = sets.preset("human", "body")
    assert len({template.name[:-2] for template in body}) >= 33
    assert sum(len(template.bellies) for template in body) >= 105
    arms, legs = (set(sets.preset("human", name)) for name in ("arms", "legs"))
    assert arms and legs and not arms & legs and arms | legs < set(body)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_set_reads_back_however_it_was_saved(tmp_path, encoding):
    path, templates = tmp_path / "ärm.json", sets.preset("human", "arms")
    sets.write_set(path, templates)
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))
    assert sets.read_set(path) == templates


def test_a_space_after_a_name_does_not_lose_its_twin(tmp_path):
    (tmp_path / "set.json").write_text((sets.FOLDER / "arms.json").read_text().replace('.L", "bell', '.L ", "bell'))
    assert sets.read_set(tmp_path / "set.json") == sets.preset("human", "arms")


@pytest.mark.parametrize(("text", "cause"), [
    ("", "is empty"), ("[" * 100_000, "not a set"), (" " * (sets.FILE.most_bytes + 1), "larger"),
    ('{"format": "personae-muscles", "version": 2}', "newer"), ('{"format": "personae-muscles", "version": 1}', "list"),
], ids=range(5))
def test_a_bad_file_is_refused(tmp_path, text, cause):
    (tmp_path / "bad.json").write_text(text)
    with pytest.raises(Refusal, match=f"bad.json.*{cause}"):
        sets.read_set(tmp_path / "bad.json")


def test_any_wrong_entry_is_refused_by_its_muscle(tmp_path):
    chance, path = random.Random(0), tmp_path / "set.json"
    for _ in range(150):
        data = json.loads((sets.FOLDER / "dog_forelegs.json").read_text())
        holder, key = data["muscles"], 2
        while isinstance(holder[key], list | dict) and chance.random() < 0.85:
            holder = holder[key]
            key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        holder[key] = chance.choice([None, float("nan"), 10**400, [[]], {}, "", "a\0", True])
        path.write_text(json.dumps(data))
        with pytest.raises(Refusal, match="muscle 3"):
            sets.read_set(path)
