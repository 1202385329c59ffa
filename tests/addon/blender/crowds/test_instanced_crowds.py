import bpy
import numpy as np
import pytest
from support.scenes import add_step, bake, block, character, hips, mark
from support.throngs import feet, gaps, order, shown, skins, speeds

import personae
from personae.addon.blender.crowds import editing
from personae.addon.blender.crowds.populate import add_crowd

COUNT, FRAMES, STOP, GO_ON = 6, 170, 50, 130
SOME = range(1, FRAMES, 11)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    personae.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    block("Floor", (0, 0, -0.1), (14, 8, 0.2))
    block("Wall", (0, 2, 1), (4, 0.4, 2))
    crowd = add_crowd(bpy.context, COUNT, form="INSTANCED")
    order(crowd, STOP, "STOP")
    order(crowd, GO_ON, "ROAM")
    assert bake(FRAMES) == ""
    path = str(tmp_path_factory.mktemp("crowd") / "crowd.blend")
    bpy.ops.wm.save_as_mainfile(filepath=path)
    return path


@pytest.fixture
def crowd(saved):
    bpy.ops.wm.open_mainfile(filepath=saved)
    return bpy.data.objects["Crowd"]


def test_it_plays_without_the_add_on(saved):
    personae.unregister()
    try:
        bpy.ops.wm.open_mainfile(filepath=saved)
        points = feet(frames=SOME)
    finally:
        personae.register()
    pace = speeds(points) / SOME.step
    assert points.shape == (len(SOME), COUNT, 3) and np.abs(points[..., 2]).max() < 1e-4
    assert pace[0].mean() > 0.9 and pace[10].max() < 0.02 and pace[-1].mean() > 0.4
    assert gaps(points).min() > 0.34
    assert not ((np.abs(points[..., 0]) < 2.15) & (np.abs(points[..., 1] - 2) < 0.35)).any()


def test_strides_match_the_ground_and_nothing_pops(crowd):
    drifts = []
    for points in skins(range(1, FRAMES + 1)):
        pace, skin = speeds(points[:, 0]), points[:, 1:]
        moves = np.diff(skin, axis=0)
        down = np.maximum(skin[1:, :, 2], skin[:-1, :, 2]) < 0.015
        walking = down.any(axis=1) & (pace > 0.8)
        slip = (moves[..., :2] @ (1, 1j) * down).sum(axis=1)[walking] / down.sum(axis=1)[walking]
        # Over a quarter of a second, in which the body goes 30 cm.
        drifts += np.abs(np.convolve(slip, np.ones(6), "valid")).tolist()
        assert np.abs(skin[..., 2].min(axis=1)).max() < 0.01
        slow = np.linalg.norm(moves, axis=-1).max(axis=1)[pace < 0.1]
        assert len(slow) > 20 and slow.max() < 0.11
    assert len(drifts) > 200 and np.percentile(drifts, 90) < 0.035
    bpy.context.scene.frame_set(1)
    assert len({each.object.data.as_pointer() for each in shown()}) == COUNT


def test_members_are_picked_moved_removed_and_promoted(crowd):
    scene, frames = bpy.context.scene, (1, 40, FRAMES)
    before = feet(frames=frames)
    scene.frame_set(40)
    picked = [editing.member_under(scene, np.add(point, (0, 0, 9)), np.array([0, 0, -1.0]))[1] for point in before[1]]
    assert sorted(picked) == list(range(COUNT))
    bpy.ops.personae.edit_member(action="MOVE", number=picked[0], to=before[1, 0] + (0, 20, 0))
    assert np.allclose(feet(frames=frames) - before, np.eye(COUNT)[0, :, None] * (0, 20, 0), atol=1e-4)
    bpy.ops.personae.edit_member(action="REMOVE", number=picked[0])
    assert np.allclose(feet(frames=frames), before[:, 1:])
    bpy.ops.personae.edit_member(action="PROMOTE", number=picked[1] - (picked[1] > picked[0]))
    rig = bpy.context.object
    assert np.allclose(feet(frames=frames), before[:, 2:])
    assert np.abs(hips(rig, frames) - before[:, 1])[:, :2].max() < 0.1
    bake()
    assert feet(frames=[1]).shape[1] == COUNT - 2 and speeds(hips(rig, (10, 11))) > 0.3


def test_baking_again_keeping_frames_and_clearing(crowd):
    before = feet(frames=SOME)
    bake()
    assert np.array_equal(feet(frames=SOME), before)
    crowd.personae.crowd.orders.clear()
    bake(from_frame=100)
    after = feet(frames=SOME)
    assert np.allclose(after[:10], before[:10], atol=1e-5) and np.abs(after - before).max() > 1
    assert speeds(after).max() / SOME.step < 2.2
    bpy.ops.personae.clear_bake()
    assert np.allclose(feet(frames=(1, 99)), before[0], atol=1e-4)


def test_the_cast_goes_round_a_locked_crowd(crowd):
    frames = range(STOP + 30, GO_ON, 3)
    before, crowd.personae.crowd.locked = feet(frames=frames), True
    x, y, _ = before[-1, np.abs(before[-1, :, 1] + 1.5).argmin()]
    ann = character(at=(x - 4.5, y, 0))
    add_step(ann, "walk", mark("Goal", x + 2, y))
    bake()
    assert np.array_equal(feet(frames=frames), before)
    assert 0.42 < gaps(np.concatenate([before, hips(ann, frames)[:, None]], axis=1))[:, -1].min() < 1.2


def test_too_long_a_shot_says_what_would_fit(crowd):
    bpy.context.scene.frame_end = 20_000
    with pytest.raises(RuntimeError, match="takes 2,000 people, and this many fit in 3,997 frames"):
        bpy.ops.personae.add_crowd(count=10_000)
    crowd.personae.crowd.version += 1
    with pytest.raises(RuntimeError, match="newer Personae"):
        bake(10)
