import json

import bpy
import numpy as np
import pytest
from support.scenes import character

from personae.addon.blender.feelings.personality import is_cast, is_like, temperament_of
from personae.addon.errors import Refusal
from personae.addon.mind.feelings import presets

ops = bpy.ops.personae
GOOD = {"format": "personae-personality", "version": 1, "label": "Mine", "traits": {"openness": 1}}


def test_every_preset_can_be_set_and_a_new_character_is_neutral(scene):
    rig, shipped = character(), presets.shipped()
    assert len(shipped) == 12 and is_like(temperament_of(rig), shipped["neutral"].temperament)
    for name, preset in shipped.items():
        ops.set_personality(preset=name)
        assert [other for other in shipped.values() if is_like(temperament_of(rig), other.temperament)] == [preset]
    with pytest.raises(RuntimeError, match=r'no personality "jolly".*cheerful'):
        ops.set_personality(preset="jolly")


def test_a_spread_varies_the_selection_by_seed(scene):
    *group, other = rigs = [character(name) for name in "ABCD"]
    for rig in rigs:
        rig.select_set(rig in group)

    def spread(seed):
        ops.set_personality(preset="cheerful", selected=True, spread=0.2, seed=seed)
        return np.array([temperament_of(rig).traits for rig in group])

    first = spread(1)
    assert np.abs(first - presets.shipped()["cheerful"].temperament.traits).max() <= 0.2
    assert len(np.unique(first[:, 0])) == 3 and (spread(2) != first).any() and (spread(1) == first).all()
    assert other.personae.personality.extraversion == 0.5


def test_saved_presets_and_castings_live_in_the_blend_and_travel_as_json(scene, tmp_path):
    own = character().personae.personality
    own.neuroticism, own.start.fear, own.gain.anger[2] = 0.9, 0.7, -1.5
    mine = temperament_of(bpy.data.objects["Ann"])
    ops.save_personality(name="Nervous Zoë")
    ops.save_casting(name="First")
    ops.export_personality(filepath=str(tmp_path / "cheerful"))
    ops.set_personality(preset="gloomy")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    rig = bpy.data.objects["Ann"]
    rig.name = "Renamed"
    assert not is_cast(bpy.context.scene, "First")
    ops.apply_casting(name="First")
    assert is_like(temperament_of(rig), mine)
    ops.reset_matrix()
    assert not is_like(temperament_of(rig), mine)
    ops.set_personality(preset="Nervous Zoë")
    assert is_like(temperament_of(rig), mine)

    bpy.ops.wm.read_homefile(use_empty=True)
    rig = character()
    for _ in range(2):
        ops.import_personality(filepath=str(tmp_path / "cheerful.json"))
    assert [text.name for text in bpy.data.texts] == ["cheerful 2"]
    ops.set_personality(preset="cheerful 2")
    assert is_like(temperament_of(rig), mine)
    ops.delete_personality(preset="cheerful 2")
    assert not bpy.data.texts


def test_a_newer_personality_is_refused(scene):
    character().personae.personality.version = 2
    with pytest.raises(RuntimeError, match="newer Personae"):
        ops.set_personality(preset="gloomy")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_reads_in_any_unicode(encoding):
    assert presets.loads(json.dumps(GOOD).encode(encoding), "f").temperament.traits.tolist() == [1, 0.5, 0.5, 0.5, 0.5]


@pytest.mark.parametrize(("typed", "shown"), [("Sly\u00a0and\n\tquick\0", "Sly and quick"), (None, "")])
def test_a_description_becomes_one_line(typed, shown):
    assert presets.loads(json.dumps(GOOD | {"description": typed}), "f").description == shown


@pytest.mark.parametrize(("change", "cause"), [
    ({"version": 2}, "newer"), ({"format": "x"}, "not a personality"), ({"label": "a\0"}, "label"),
    ({"trait": {}}, "unknown key"), ({"traits": []}, "no table"), ({"traits": {"wit": 1}}, "wit"),
    ({"start": {"fear": 1.5}}, "from 0 to 1"), ({"start": {"fear": float("nan")}}, "from 0 to 1"),
    ({"start": {"fear": True}}, "a number"), ({"start": {"fear": [1]}}, "a number"),
    ({"gain": {"fear": [1, 2]}}, "5 numbers"), ({"description": "x" * 70_000}, "64 KB")])
def test_a_wrong_file_is_refused_with_its_cause(change, cause):
    with pytest.raises(Refusal, match=f'"f" .*{cause}'):
        presets.loads(json.dumps(GOOD | change), "f")


@pytest.mark.parametrize("content", [b"", b"\xff\xfe\x00", b"[" * 50_000, b"9" * 9000])
def test_what_is_no_json_table_is_refused(content):
    with pytest.raises(Refusal):
        presets.loads(content, "f")
