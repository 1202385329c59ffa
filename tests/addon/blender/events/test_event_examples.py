"""Each example's two outcomes, from one change that an animator would make."""

from dataclasses import replace

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree
from support.framing import sizes
from support.scenes import skin_points

from personae.addon.blender.read.stage import read_stage
from personae.addon.mind.memory import SHARED
from personae.addon.progress import finish
from personae.addon.stage.director import Director


def example(name):
    bpy.ops.personae.add_example(name=name)
    return bpy.context.scene


def directed(scene, seconds=None):
    stage = finish(read_stage(scene)).stage
    director = Director(replace(stage, seconds=seconds or stage.seconds))
    finish(director.run())
    assert not [warning for actor in director.actors for warning in actor.warnings]
    return director


def holds(director, key):
    return bool(director.minds.memory.get(SHARED, key))


def track(director, name):
    return director.states[:, :2, director.world.rows[name]] @ (1, 1j)


def story(director, name):
    return [entry.text for entry in director.minds.story.entries[director.world.rows[name]]]


def test_friends_shake_hands_and_walk_on_only_if_their_ways_cross(scene):
    scene = example("friends")
    met = directed(scene)
    assert story(met, "Ann").count("Handshake → Ben") == 1 and len(story(met, "Stranger")) == 1
    assert 0.6 < np.abs(track(met, "Ann") - track(met, "Ben")).min() < 1.2
    for name in ("Ann", "Ben"):
        assert abs(track(met, name)[-1] - complex(*scene.objects[f"{name}'s Goal"].location.xy)) < 0.15
    seen = sizes("Ann", "Ben", director=met)
    assert seen[:, 0].min() > 0.3 and seen[5:].min() > 0.3 and seen[7:13].min() > 0.6
    for name in ("Ben", "Ben's Goal"):
        scene.objects[name].location.y += 9
    missed = directed(scene, 5)
    assert not holds(missed, "Ann has greeted Ben") and len(story(missed, "Ann")) == 1


def test_the_cook_ducks_under_the_ball_with_the_dish_in_hand_unless_the_throw_is_moved(scene):
    scene = example("party")
    scene.timeline_markers["Throw"].frame -= 40
    calm = directed(scene, 6)
    assert holds(calm, "Cook has Dish") and not holds(calm, "near miss") and "Dodge → Ball" not in story(calm, "Cook")
    assert calm.props.get("Ball").holder.role.name == "Leo"

    scene.timeline_markers["Throw"].frame += 40
    scene.frame_end = 240
    assert bpy.ops.personae.bake() == {"FINISHED"} and not scene.personae.notes
    cook, ball, dish = (scene.objects[name] for name in ("Cook", "Ball", "Dish"))
    faces = [list(face.vertices) for face in cook.children[0].data.polygons]
    heights, gaps, places = [], [], []
    for frame in (205, *range(224, 238, 2)):
        scene.frame_set(frame)
        head, *hands = (cook.matrix_world @ cook.pose.bones[name].tail for name in ("head", "hand.L", "hand.R"))
        heights.append(head.z)
        places.append((cook.matrix_world @ cook.pose.bones["hips"].head).x)
        gaps.append(BVHTree.FromPolygons(skin_points(cook.children[0]).tolist(), faces).find_nearest(
            ball.matrix_world.translation)[3] - ball.dimensions.z / 2)
        assert ((hands[0] + hands[1]) / 2 - dish.matrix_world.translation).length < 0.12
        assert dish.matrix_world.col[2].z > np.cos(np.radians(12))
    assert heights[0] - min(heights) > 0.12 and 0.03 < min(gaps) < 0.35
    assert np.diff(places[1:]).min() > 0.05  # he walks on meanwhile
    assert sizes("Cook").min() > 0.4


def test_the_theft_ends_by_where_the_officer_starts(scene):
    scene = example("theft")
    near = directed(scene, 12)
    assert holds(near, "thieves arrested") and not holds(near, "loot hidden")
    assert 'Gives up "loot hidden"' in story(near, "Rex")
    assert sizes("Rex", "Sly", director=near).min() > 0.45
    scene.objects["Officer"].location.x += 20
    far = directed(scene, 19)
    assert holds(far, "loot hidden") and holds(far, "theft reported") and holds(far, "thieves at large")
    hideout = complex(*scene.objects["Hideout"].location.xy)
    assert abs(far.props.get("Crate").placement.place - hideout) < 0.1
    assert abs(near.props.get("Crate").placement.place - hideout) > 2
