import copy
import json
import math
import random

import pytest

from personae.addon.errors import Refusal
from personae.addon.motion.assemblies import editing
from personae.addon.motion.assemblies.assembly import of_kind
from personae.addon.motion.assemblies.check import check_uses
from personae.addon.motion.assemblies.file import MOST_BYTES, PRESETS, dumps, loads, read, shipped, write

FILES = sorted(PRESETS.glob("*.json"))


def sample(**changes):
    return {"version": 1, "name": "salute", "label": "Salut à toi", "description": "", "parts": {"arm.R": "essential"},
            "phases": [{"name": "up", "seconds": 0.5, "moves": [
                {"joint": "forearm.R", "flex": 90}, {"use": "hand_flat", "side": "both", "size": 0.5},
                {"joint": "hand.R", "at": "eye", "up": 0.1, "palm": [0, 0, -1], "fingers": [0, 1, 0]}]}], **changes}


def moving(*moves, **changes):
    return sample(phases=[{"name": "a", "seconds": 1, "moves": list(moves)}], **changes)


def load(data):
    return loads(json.dumps(data), "x.json")[0]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_every_shipped_preset_is_valid_and_round_trips(path, tmp_path):
    (assembly,) = read(path)
    assert shipped()[assembly.key] == assembly
    check_uses(assembly, of_kind(shipped(), assembly.kind))
    write(tmp_path / "copy.json", assembly)
    assert read(tmp_path / "copy.json") == [assembly]
    if assembly.is_free_form:
        assert editing.mirrored(editing.mirrored(assembly)) == assembly


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_a_file_reads_alike_however_it_was_saved(encoding):
    text = json.dumps(sample(version=1.0), indent="\t", ensure_ascii=False, sort_keys=True).replace("\n", "\r\n")
    assert loads(text.encode(encoding), "x") == [load(sample())]


@pytest.mark.parametrize(("data", "words"), [
    (sample(version=2), "newer Personae"), (sample(version=True), "be true"), ([], "not a motion"),
    (sample(lable="x"), '"lable" is unknown here. Write "label"'), (sample(name="Wave!"), "small letters"),
    (sample(script="..actor"), "small letters"), (sample(script="os"), 'no script "os"'),
    (sample(script="pick_up"), "Start from a copy"), (sample(kind="cat"), "human, dog"),
    (sample(loop=[0, 1]), "from 0 to 0"), (sample(times=1.5), "whole number"), (sample(phases=[]), "1 to 64"),
    (sample(parts={"wing": "essential"}), '"wing" is unknown'), (sample(label="a\0"), "one line"),
    (sample(includes=[sample()]), "name of its own"), (sample(includes=[sample(includes=[])]), '"includes" is unknown'),
    (moving({"joint": "forearm.r"}), 'in phase 1, move 1, "joint" can\'t be "forearm.r"'),
    (moving({"joint": "tail1"}), '"joint" can\'t be'), (moving({"joint": "head", "up": 1}), '"up" is unknown'),
    (moving({"joint": "head", "flex": math.nan}), "-360 to 360"), (moving({"joint": "head", "flex": "9"}), "a number"),
    (moving({"joint": "head", "at": "eye"}), "only a hand"), (moving({"joint": "hand.R", "at": "moon"}), '"at" can'),
    (moving({"joint": "hand.R", "at": "eye", "palm": [2, 0, 0]}), "different directions"),
    (moving({"use": "wave", "speed": 0}), "0.1 to 10"), (moving(*[{"joint": "head"}] * 201), "0 to 200")])
def test_a_fault_is_refused_with_its_place_and_remedy(data, words):
    with pytest.raises(Refusal, match=r'^"x.json": ') as refusal:
        load(data)
    assert words in str(refusal.value)


@pytest.mark.parametrize(("content", "words"), [
    (b" " * (MOST_BYTES + 1), "1 MB"), (b"[" * 500_000, "not a motion"), (b"9" * 500_000, "not a motion"),
    (b'{\n"a": 1,,}', "line 2"), (b'{"a": "\xe9"}', "UTF-8"), (b'{"a": 1, "a": 2}', "twice"), (b"", "not a motion")],
    ids=range(7))
def test_what_is_not_json_of_a_fair_size_is_refused(content, words):
    with pytest.raises(Refusal, match=words):
        loads(content, "x")


def nest(levels, last, uses=1, **use):
    names = [f"n{level}" for level in range(levels)]
    return {name: load(moving(*[{"use": inner, **use}] * uses if inner else [], name=name))
            for name, inner in zip(names, [*names[1:], last], strict=True)}


@pytest.mark.parametrize(("library", "words"), [
    (nest(3, "n0"), "uses itself"), (nest(2, "gone"), "does not exist"), (nest(10, None), "8 deep"),
    (nest(8, None, uses=200), "20,000 moves")])
def test_cycles_and_bombs_of_nesting_are_refused(library, words):
    with pytest.raises(Refusal, match=words):
        check_uses(library["n0"], library)


def places(data):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(value, dict | list):
            yield from places(value)


def test_a_damaged_file_is_refused_or_else_round_trips():
    chance, outcomes = random.Random(3), set()
    junk = [
        None,
        True,
        -1,
        0,
        2,
        0.5,
        1e308,
        10**400,
        math.inf,
        "",
        "head",
        "\ud800",
        [],
        [1, 2, 3],
        [[]],
        {},
        {"use": 1},
    ]
    for _ in range(1500):
        data = sample(mode="iterated", loop=[0, 0], times=2, settings=["distance"], includes=[sample(name="other")])
        for _ in range(chance.randint(1, 2)):
            owner, key = chance.choice(list(places(data)))
            if chance.random() < 0.2:
                del owner[key]
            else:
                owner[key] = copy.deepcopy(chance.choice(junk))
        try:
            first, *included = loads(json.dumps(data), "x")
        except Refusal as refusal:
            outcomes.add(len(str(refusal).encode()) < 900)
            continue
        assert loads(dumps(first, included).encode(), "x") == [first, *included]
        outcomes.add("read")
    assert outcomes == {True, "read"}
