import json
import math

import bpy
import numpy as np
import pytest
from support.scenes import add_step, bake, character, mark

from personae.addon.blender.cast import cast
from personae.addon.blender.crowds.populate import add_crowd
from personae.addon.blender.examples.pasture import BRAINS
from personae.addon.blender.examples.tag import CAUGHT
from personae.addon.blender.learning import training
from personae.addon.mind.learning.teach import teach


def hips(rig, frame):
    bpy.context.scene.frame_set(frame)
    return (rig.matrix_world @ rig.pose.bones["hips"].head).xy


@pytest.fixture
def node(scene):
    ball = mark("Ball", 5, 2)
    scene.personae.learning.decisions = 500
    return add_step(character(), "goal", ball, limit=7, depth=2)


def test_a_taught_brain_is_kept_in_the_blend_and_bakes(scene, node, tmp_path):
    assert bpy.ops.personae.teach() == {"FINISHED"}
    assert "fresh episodes" in str(node.stored_brain().verdict) and len(node.stored_brain().curve) == 10
    text = node.brain
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    ann = bpy.data.objects["Ann"]
    assert training.goal_node(ann).brain == text
    assert bake(150) == ""
    assert (hips(ann, 150) - bpy.data.objects["Ball"].location.xy).length < 1.2


def test_cancelling_keeps_the_old_brain(scene, node):
    bpy.ops.personae.load_brain(filepath=str(BRAINS / "chaser.json"))
    before, work = node.brain, training.train(scene, bpy.context.object, node, teach)
    shares = [next(work) for _ in range(5)]
    assert shares == sorted(shares) and "decisions" in training.under_way[0].doing
    work.close()
    assert node.brain == before and not training.under_way


def test_a_brain_is_refused_where_it_does_not_fit(scene, node, tmp_path):
    with pytest.raises(RuntimeError, match="inputs are for the wishes Keep Away, and the Goal has Get Near"):
        bpy.ops.personae.load_brain(filepath=str(BRAINS / "runner.json"))
    assert not node.brain and not bpy.ops.personae.save_brain.poll()
    bpy.ops.personae.load_brain(filepath=str(BRAINS / "chaser.json"))
    bpy.ops.personae.save_brain(filepath=str(tmp_path / "copy.json"))
    assert (tmp_path / "copy.json").read_text() == (BRAINS / "chaser.json").read_text()
    node.gaits = {"walk"}
    with pytest.raises(RuntimeError, match=r"moves are stand, walk, run.*Forget"):
        bake(10)
    node.brain = json.dumps({**json.loads(node.brain), "version": 2})
    with pytest.raises(RuntimeError, match="newer Personae"):
        bake(10)
    bpy.ops.personae.forget_brain()
    bpy.ops.personae.add_wish(kind="drive")
    with pytest.raises(RuntimeError, match="Drive to a Place has no collection"):
        bake(10)
    bpy.ops.personae.remove_wish(index=1)
    assert bake(10) == ""


def test_a_crowd_follows_a_characters_brain(scene, node):
    ann = bpy.context.object
    bpy.ops.personae.load_brain(filepath=str(BRAINS / "chaser.json"))
    crowd = add_crowd(bpy.context, 4, form="KEYED")
    crowd.personae.learning.model = ann
    bake(150)
    away = np.array([[math.dist(hips(rig, frame), (5, 2)) for rig in cast(scene) if rig != ann]
                     for frame in range(1, 151, 10)])
    assert away[0].mean() > 5 and away.min(axis=0).mean() < 2
    node.mute = True
    add_step(ann, "idle")
    with pytest.raises(RuntimeError, match='thinks like "Ann", who acts no Goal'):
        bake()


def test_the_sheepdog_pens_the_whole_flock(scene):
    bpy.ops.personae.add_example(name="sheepdog")
    flock, last = bpy.data.collections["Flock"].objects, bpy.context.scene.frame_end
    assert all(hips(sheep, 1).x < 0 for sheep in flock)
    assert bake() == ""
    assert all(6 < at.x < 9.6 and abs(at.y) < 1.9 for at in [hips(sheep, last) for sheep in flock])


def test_the_chaser_catches_the_runner(scene):
    bpy.ops.personae.add_example(name="tag")
    assert bake() == ""
    gaps = [(hips(bpy.data.objects["Chaser"], frame) - hips(bpy.data.objects["Runner"], frame)).length
            for frame in range(1, bpy.context.scene.frame_end, 5)]
    caught = next(index for index, gap in enumerate(gaps) if gap < CAUGHT + 0.1)
    assert caught > 15 and max(gaps[caught:]) > 3 and min(gaps) > 0.4
