import json
import math

import bpy
import numpy as np
import pytest
from support.framing import sizes
from support.scenes import add_step, bake, character, mark

from personae.addon.blender import overlays
from personae.addon.blender.cast import cast
from personae.addon.blender.crowds.populate import add_crowd
from personae.addon.blender.examples.pasture import BRAINS
from personae.addon.blender.examples.sheepdog import SECONDS
from personae.addon.blender.examples.tag import CAUGHT
from personae.addon.blender.learning import training
from personae.addon.blender.read.stage import read_stage
from personae.addon.blender.trees import outline
from personae.addon.mind.learning.teach import teach
from personae.addon.progress import finish
from personae.addon.stage.director import Director
from personae.addon.world.steering import TICK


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
    assert outline.goal_node(ann).brain == text
    assert bake(150) == ""
    assert (hips(ann, 150) - bpy.data.objects["Ball"].location.xy).length < 1.2


def test_bake_from_frame_keeps_a_goals_failure(scene, node):
    node.limit, node.depth, node.speed = 2, 0, 0.5
    add_step(bpy.context.object, "walk", bpy.data.objects["Ball"])
    notes, end = bake(90), hips(bpy.context.object, 90)
    assert "failed after 2" in notes and bake(from_frame=70) == notes
    assert (hips(bpy.context.object, 90) - end).length < 0.02


def test_a_new_wish_is_as_long_in_centimetres(scene, node):
    scene.unit_settings.scale_length = 0.01
    bpy.ops.personae.add_wish(kind="away")
    assert node.wishes[1].distance == pytest.approx(120)


def test_cancelling_keeps_the_old_brain(scene, node):
    bpy.ops.personae.load_brain(filepath=str(BRAINS / "chaser.json"))
    before, work = node.brain, training.train(scene, bpy.context.object, node, teach)
    shares = [next(work) for _ in range(5)]
    assert shares == sorted(shares) and "decisions" in overlays.training[0].doing
    work.close()
    assert node.brain == before and not overlays.training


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


def test_the_sheepdog_pens_the_whole_flock_at_an_even_pace(scene):
    bpy.ops.personae.add_example(name="sheepdog")
    director = Director(finish(read_stage(bpy.context.scene)).stage)
    dog = next(actor for actor in director.actors if actor.role.name == "Sheepdog")
    while not dog.outcomes:  # keying six animals would take four times as long, and tag shows that keys follow
        director.step()
    x, y, _, speed = director.states[:director.tick, :4].swapaxes(0, 1)
    flock = np.arange(6) != dog.row
    assert dog.now < SECONDS - 5 and (x[0, flock] < 0).all()
    assert (np.abs(x[-1, flock] - 7.8) < 1.8).all() and (np.abs(y[-1, flock]) < 1.9).all()
    assert speed[round(8 / TICK):round(16 / TICK), dog.row].min() > 0.3
    assert sizes(director=director).min() > 0.06 and sizes("Sheepdog", director=director)[6:].min() > 0.12


def test_the_chaser_catches_the_runner_without_running_into_it(scene):
    bpy.ops.personae.add_example(name="tag")
    bpy.context.scene.personae.seed = 1
    assert bake(9 * bpy.context.scene.render.fps) == ""
    gaps = [(hips(bpy.data.objects["Chaser"], frame) - hips(bpy.data.objects["Runner"], frame)).length
            for frame in range(1, bpy.context.scene.frame_end, 3)]
    caught = next(index for index, gap in enumerate(gaps) if gap < CAUGHT + 0.1)
    assert caught > 25 and max(gaps[caught:]) > 3 and min(gaps) > 0.5
    assert sizes().min() > 0.2
