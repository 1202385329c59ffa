import bpy
import numpy as np
import pytest
from support.bakes import ODD, actions, animate, bake, curve, miss, motion, played, push_down, reload, small_rig

from personae.addon.blender import compat
from personae.addon.blender.output import bakes
from personae.addon.blender.output.muting import muted
from personae.addon.body.keys.channel import Channel
from personae.addon.errors import Refusal


@pytest.fixture
def rig(scene):
    return small_rig()


def own_action(rig):
    return animate(rig, "Own", rig.pose.bones["root"], "location", {1: (0, 0, 0), 60: (0, 3, 0)})


@pytest.mark.parametrize("first", [1, -30, 100_000])
def test_keys_play_the_channels_grouped_by_bone(rig, first):
    bake(rig, motion(200), first)
    action = rig.animation_data.action
    assert action.name == "Ann Bake"
    assert {each.group.name for each in compat.curves(action)} == {"root", ODD, "tip"}
    assert len(curve(action, "location", 1).keyframe_points) == 1
    assert len(curve(action, "rotation_euler", 0).keyframe_points) < 50
    assert miss(rig, motion(200), first) <= 1


def test_a_discarded_draft_changes_nothing(rig):
    bakes.draft_bake(rig, motion(), 1).discard()
    assert (actions(), rig.animation_data, bakes.has_bake(rig)) == ([], None, False)


def test_baking_twice_leaves_one_action_and_no_note(rig, tmp_path):
    bake(rig)
    reload(tmp_path / "a.blend")
    rig = bpy.data.objects["Ann"]
    curve(rig.animation_data.action, "location", 2).keyframe_points[2].select_control_point = False
    assert bake(rig, motion(phase=1)) == []
    assert actions() == ["Ann Bake"]
    assert miss(rig, motion(phase=1)) <= 1


def test_clear_gives_back_action_blending_and_pose_after_a_reload(rig, tmp_path):
    own_action(rig)
    rig.animation_data.action_blend_type, rig.animation_data.action_influence = "ADD", 0.5
    rig.pose.bones[ODD].rotation_euler = (0.1, 0.2, 0.3)
    before = played(rig)
    assert "Own" in bake(rig)[0]
    assert miss(rig, motion()) <= 1
    bake(rig)
    reload(tmp_path / "a.blend")
    reload(tmp_path / "a.blend")
    rig = bpy.data.objects["Ann"]
    bpy.ops.personae.clear_bake()
    assert np.array_equal(played(rig), before)
    assert rig.pose.bones["tip"]['IK "FK"'] == 0.25
    assert actions() == ["Own"]
    assert not bpy.data.actions["Own"].use_fake_user


@pytest.mark.skipif(not compat.HAS_SLOTS, reason="needs action slots")
def test_clear_gives_back_the_slot(rig):
    action = own_action(rig)
    rig.animation_data.action_slot = action.slots.new("OBJECT", "Second")
    bake(rig)
    action.slots["OBSecond"].name_display = "Renamed"
    bakes.clear_bake(rig)
    assert rig.animation_data.action_slot.name_display == "Renamed"


def test_a_property_that_is_no_longer_keyed_gets_its_value_back(rig):
    bake(rig)
    played(rig)
    bake(rig, motion()[:3])
    assert rig.pose.bones["tip"]['IK "FK"'] == 0.25


@pytest.mark.parametrize("solo", [False, True])
def test_strips_below_do_not_spoil_it(rig, solo):
    plain = small_rig("Plain")
    bake(plain)
    own_action(rig)
    animate(rig, "Own", rig, "location", {1: (0, 0, 0), 60: (5, 0, 0)})
    push_down(rig)
    rig.animation_data.nla_tracks[0].is_solo = solo
    before = played(rig)
    bpy.context.scene.frame_set(1)
    bake(rig)
    assert np.allclose(played(rig), played(plain), atol=1e-5)
    bakes.clear_bake(rig)
    assert np.allclose(played(rig), before)
    assert rig.animation_data.nla_tracks[0].is_solo == solo


@pytest.mark.parametrize("tweaking", [False, True])
@pytest.mark.parametrize(("first", "frames"), [(1, 90), (11, 20), (-20, 60), (100, 30)])
def test_a_bake_in_the_nla_is_swapped_where_it_sits(rig, tweaking, first, frames):
    bake(rig)
    strip, animation = push_down(rig), rig.animation_data
    fix = animate(rig, "Fix", rig.pose.bones["tip"], "location", {1: (0, 0.5, 0)})
    animation.action_blend_type = "COMBINE"
    if tweaking:
        animation.nla_tracks.active, strip.select = animation.nla_tracks[0], True
        animation.use_tweak_mode = True
        assert animation.use_tweak_mode
    assert bake(rig, motion(frames, 1), first) == []
    assert animation.use_tweak_mode == tweaking
    animation.use_tweak_mode = False
    assert (strip.frame_start, strip.frame_end, strip.scale) == (first, first + frames - 1, 1)
    assert (animation.action, animation.action_blend_type, actions()) == (fix, "COMBINE", ["Ann Bake", "Fix"])
    assert miss(rig, motion(frames, 1), first) <= 1
    bakes.clear_bake(rig)
    assert (animation.action, len(animation.nla_tracks), actions()) == (fix, 0, ["Fix"])


def test_a_moved_and_trimmed_strip_stays_so(rig):
    bake(rig)
    strip = push_down(rig)
    strip.action_frame_end, strip.frame_start_ui = 40, 101
    bake(rig, motion(90))
    assert (strip.frame_start, strip.frame_end, strip.action_frame_start) == (101, 140, 1)


def test_a_first_bake_leaves_tweak_mode(rig):
    own_action(rig)
    push_down(rig).select = True
    rig.animation_data.use_tweak_mode = True
    bake(rig)
    assert miss(rig, motion()) <= 1


def test_a_stashed_bake_is_left_in_its_stash(rig):
    bake(rig)
    strip = push_down(rig)
    rig.animation_data.nla_tracks[0].mute = rig.animation_data.nla_tracks[0].lock = True
    bake(rig, motion(phase=1))
    assert strip.action.name == "Ann Bake (earlier)"
    assert miss(rig, motion(phase=1)) <= 1


EDITS = {
    "key": lambda rig, curve: setattr(curve.keyframe_points[2].co, "y", 1),
    "handle": lambda rig, curve: setattr(curve.keyframe_points[2].handle_left, "y", 1),
    "interpolation": lambda rig, curve: setattr(curve.keyframe_points[2], "interpolation", "CONSTANT"),
    "modifier": lambda rig, curve: curve.modifiers.new("NOISE"),
    "curve": lambda rig, curve: rig.pose.bones["tip"].keyframe_insert("scale"),
}


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("then", [bake, bakes.clear_bake])
def test_edited_keys_are_kept(rig, tmp_path, edit, then):
    bake(rig)
    EDITS[edit](rig, curve(rig.animation_data.action, "location", 2))
    edited = played(rig)
    assert '"Ann Bake (edited)"' in then(rig)[0]
    reload(tmp_path / "a.blend")
    rig = bpy.data.objects["Ann"]
    compat.assign(rig.animation_data_create(), bpy.data.actions["Ann Bake (edited)"])
    assert np.array_equal(played(rig), edited)


@pytest.mark.parametrize("linked", [False, True])
@pytest.mark.parametrize("copy_first", [False, True])
def test_duplicates_are_baked_apart(rig, linked, copy_first):
    own_action(rig)
    bake(rig)
    rig.select_set(True)
    bpy.ops.object.duplicate(linked=linked)
    twin = bpy.context.object
    one, other = (twin, rig) if copy_first else (rig, twin)
    assert bake(one, motion(phase=1)) == []
    assert miss(other, motion()) <= 1
    assert bake(other, motion(phase=2)) == []
    assert max(miss(one, motion(phase=1)), miss(other, motion(phase=2))) <= 1
    assert [name for name in actions() if "Own" not in name] == ["Ann Bake", "Ann.001 Bake"]
    bpy.ops.personae.clear_bake()
    assert all(each.animation_data.action.name.startswith("Own") for each in (rig, twin))


def test_the_name_follows_the_rig_until_the_animator_picks_one(rig):
    bake(rig)
    rig.name = "Bea"
    bake(rig)
    assert actions() == ["Bea Bake"]
    rig.animation_data.action.name = "Shot 4"
    bake(rig)
    bake(rig)
    assert actions() == ["Shot 4"]


def test_the_animators_copy_of_a_bake_is_theirs(rig):
    bake(rig)
    take = rig.animation_data.action.copy()
    take.name = "Take"
    compat.assign(rig.animation_data, take)
    bake(rig)
    bakes.clear_bake(rig)
    assert (rig.animation_data.action, actions()) == (take, ["Take"])


@pytest.mark.parametrize("deleted", [False, True])
@pytest.mark.parametrize("again", [False, True])
def test_a_deleted_or_unlinked_bake(rig, deleted, again):
    own = own_action(rig)
    before = played(rig)
    bake(rig)
    played(rig)
    if deleted:
        bpy.data.actions.remove(rig.animation_data.action)
    rig.animation_data.action = None
    assert not bakes.has_bake(rig)
    if again:
        bake(rig)
        assert miss(rig, motion()) <= 1
    bpy.ops.personae.clear_bake()
    assert (rig.animation_data.action, actions()) == (own, ["Own"])
    assert np.array_equal(played(rig), before)


def test_every_displaced_action_is_kept(rig, tmp_path):
    own_action(rig)
    bake(rig)
    rig.animation_data.action = None
    animate(rig, "Later", rig.pose.bones["tip"], "location", {1: (0, 1, 0)})
    bake(rig)
    reload(tmp_path / "a.blend")
    assert actions() == ["Ann Bake", "Later", "Own"]


@pytest.mark.parametrize("baked_in_library", [False, True])
@pytest.mark.parametrize("editable", [False, True])
def test_a_library_override(rig, tmp_path, baked_in_library, editable):
    own_action(rig)
    before = played(rig)
    if baked_in_library:
        bake(rig, motion(phase=2))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "library.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "library.blend"), link=True) as (_, wanted):
        wanted.objects = ["Ann"]
    linked = wanted.objects[0]
    bpy.context.scene.collection.objects.link(linked)
    with pytest.raises(Refusal, match=r"Ann is linked.*Library Override"):
        bake(linked)
    bake(linked.override_hierarchy_create(bpy.context.scene, bpy.context.view_layer, do_fully_editable=editable))
    for phase in (0, 1):
        reload(tmp_path / "shot.blend")
        rig = bpy.data.objects["Ann", None]
        assert miss(rig, motion(phase=phase)) <= 1
        assert bake(rig, motion(phase=1)) == []
    bakes.clear_bake(rig)
    reload(tmp_path / "shot.blend")
    assert np.array_equal(played(bpy.data.objects["Ann", None]), before)
    assert not [action for action in bpy.data.actions if action.library is None]


@pytest.mark.parametrize("pushed", [False, True])
def test_muted_rigs_play_as_if_never_baked(rig, pushed):
    if not pushed:
        own_action(rig)
    before = played(rig)
    bake(rig)
    if pushed:
        push_down(rig)
    baked = played(rig)
    with muted([rig]):
        assert np.array_equal(played(rig), before)
    assert np.allclose([bone.matrix for bone in rig.pose.bones], baked[-1]), "it shows at once, with no frame change"
    assert np.array_equal(played(rig), baked)
    assert bake(rig) == []


def test_a_displaced_action_does_not_move_the_mark(rig):
    animate(rig, "Own", rig, "location", {1: (0, 0, 0), 60: (5, 0, 0)})
    bake(rig)
    rig.location = (7, 0, 0)
    with muted([rig]):
        assert played(rig)[:, 0, 0, 3].tolist() == [7] * 60
    bakes.clear_bake(rig)
    assert played(rig)[-1, 0, 0, 3] == 5


def test_the_memo_comes_back_exactly(rig, tmp_path):
    memo = {"text": 'é"', "big": 2**60, "third": 1 / 3, "x" * 99: np.arange(5) / 7, "none": np.zeros(0)}
    assert bakes.stored_memo(rig) is None
    bake(rig, memo=memo)
    reload(tmp_path / "a.blend")
    np.testing.assert_equal(bakes.stored_memo(bpy.data.objects["Ann"]), memo)


@pytest.mark.parametrize("channel", [Channel("gone", "location", np.zeros((1, 3)), 1),
                                     Channel("root", "location", np.full((9, 3), np.nan), 1)])
def test_bad_channels_are_refused(rig, channel):
    with pytest.raises(Refusal, match=f"Ann.*{channel.bone}"):
        bake(rig, [channel])
    assert actions() == []


def test_a_newer_bake_is_refused(rig):
    bake(rig)
    rig.animation_data.action["personae"]["version"] = 2
    with pytest.raises(Refusal, match="newer Personae"):
        bake(rig)


def test_clear_bake_leaves_locked_characters(rig):
    other = small_rig("Bob")
    bake(rig)
    bake(other)
    other.personae.locked = True
    bpy.ops.personae.clear_bake()
    assert (rig.animation_data, actions()) == (None, ["Bob Bake"])
