"""Characters that come from another file, as studios bring them in."""

import bpy
import numpy as np
import pytest
from support import bakes, scenes
from support.lifecycle import mishaps, shot
from support.lifecycle.promises import Witness

ops = bpy.ops.personae


def brought_in(folder, how):
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "library.blend"))
    mishaps.bring_in(folder / "library.blend", how)


def played():
    return shot.poses(shot.playing("Ann") + shot.playing("Ann Skin"))


@pytest.mark.parametrize("how", ["append", "override"])
def test_body_and_face_bake_as_at_home_and_last_through_saving(ann, how, tmp_path):
    ops.bake()
    baked = played()
    ops.clear_bake()
    unbaked = played()
    brought_in(tmp_path, how)
    skin = shot.playing("Ann Skin")[0]
    if how == "override":
        assert "Give it an override" in scenes.bake()
        skin.data = skin.data.override_create()
    assert scenes.bake() == ""
    bakes.push_down(shot.playing("Ann")[0])
    bakes.reload(tmp_path / "shot.blend")
    rig = shot.playing("Ann")[0]
    assert np.allclose(played(), baked, atol=1e-5) and rig["Felt happiness"] > 0.3
    ops.bake()
    assert rig.animation_data.action is None, "it is swapped where it sits"
    ops.clear_bake()
    assert np.allclose(played(), unbaked, atol=1e-5) and not bpy.data.actions


@pytest.mark.parametrize(("how", "remedy"), [("link", "Library Override"), ("instance", "Library Override"),
                                             ("scene", "local scene")])
def test_what_is_only_linked_is_refused_with_the_way_to_bake_it(ann, how, remedy, tmp_path):
    brought_in(tmp_path, how)
    witness = Witness(tmp_path)
    assert not witness.press("bake") and remedy in witness.refusal
    assert witness.press("save_casting") == (how == "link")


def test_an_overridden_crowd_is_left_to_its_library_and_a_take_stays_chosen(whole_shot, tmp_path):
    mishaps.bring_in(whole_shot / "shot.blend", "override")
    witness = Witness(whole_shot)
    shot.activate(shot.playing("Throng")[0])
    for name in ("add_crowd_order", "repopulate_crowd", "remove_crowd", "edit_member"):
        assert not witness.press(name) and "append" in witness.refusal
    assert shot.playing("Keyed 001")[0].personae.member.crowd == shot.playing("Keyed")[0]
    shot.activate(shot.playing("Ann")[0])
    assert witness.press("import_capture")
    bakes.reload(tmp_path / "shot.blend")
    rig = shot.playing("Ann")[0]
    assert rig.personae.capture.take == rig.animation_data.action
