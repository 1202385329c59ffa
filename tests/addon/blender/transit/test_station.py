"""The station example, baked once and measured on its evaluated poses."""

from itertools import pairwise
from types import SimpleNamespace

import bpy
import numpy as np
import pytest
from support import scenes
from support.framing import sizes

import personae
from personae.addon.blender import compat
from personae.addon.blender.examples.station_set import UPPER

RATE = 10


@pytest.fixture(scope="module")
def shot():
    personae.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.personae.add_example(name="station")
    scene = bpy.context.scene
    for marker in scene.timeline_markers:
        marker.frame = marker.frame * RATE // scene.render.fps
    scene.render.fps = RATE
    rigs = [obj for obj in scene.objects if obj.type == "ARMATURE"]
    things = [obj for obj in scene.objects if obj.personae.smart.kind in ("LIFT", "PART")]
    for rig in rigs:
        bpy.data.objects.remove(rig.children[0])  # skins are slow to evaluate
    notes = scenes.bake(30 * RATE)
    bones, places = [], []
    for _ in scenes.each_frame():
        bones.append([[rig.matrix_world @ rig.pose.bones[name].head for name in ("hips", "toe.L", "toe.R")]
                      for rig in rigs])
        places.append([(*obj.matrix_world.translation, obj.matrix_world.to_euler().z) for obj in things])
    bones, places = np.array(bones).swapaxes(0, 1), np.array(places).swapaxes(0, 1)
    return SimpleNamespace(
        sizes=sizes(), notes=notes,
        hips={rig.name: each[:, 0] for rig, each in zip(rigs, bones, strict=True)},
        toes={rig.name: each[:, 1:] for rig, each in zip(rigs, bones, strict=True)},
        things={obj.name: each for obj, each in zip(things, places, strict=True)},
        paths={curve.data_path for obj in things for curve in compat.curves(obj.animation_data.action)})


def _way_up(hips):
    """The y at which it is half way between the floors."""
    return hips[np.abs(hips[:, 2] - 0.9 - UPPER / 2).argmin(), 1]


def test_each_takes_the_way_that_suits_it(shot):
    assert not shot.notes
    ways = {name: _way_up(shot.hips[name]) for name in ("Hana", "June", "Ivo")}
    assert ways == pytest.approx({"Hana": -2.8, "June": -1.3, "Ivo": 4.3}, abs=0.65)
    assert shot.hips["Hana"][-1, 0] > 7.9 and shot.hips["Ivo"][-1, 0] > 7.9 and shot.hips["June"][-1, 2] < 1.1
    assert shot.paths == {"delta_location", "delta_rotation_euler"}


def test_the_queue_is_a_line_and_is_served_in_order(shot):
    names = ["Dev", "Eve", "Finn", "Gus"]
    waiting = np.array([shot.hips[name][55] for name in names])
    assert np.ptp(waiting[:, 1]) < 0.3
    order = np.argsort(-waiting[:, 0])
    assert np.all(np.abs(np.diff(waiting[order, 0]) + 0.8) < 0.35)
    passed = [np.argmax(np.r_[shot.hips[names[each]][:, 0] > -8.5, True]) for each in order]
    assert passed == sorted(passed) and passed[2] < 300


def test_the_flaps_are_open_for_each_and_shut_between(shot):
    angle = np.abs(shot.things["Gate Flap"][:, 3])
    passes = [np.argmax(hips[:, 0] > -8.5) for hips in shot.hips.values() if hips[0, 0] < -8.5 < hips[-1, 0]]
    assert len(passes) >= 5 and angle[passes].min() > 1.4
    assert all(angle[a:b].min() < 0.05 for a, b in pairwise(sorted(passes)))


def test_after_the_wide_shot_somebody_is_always_large_in_the_picture(shot):
    assert shot.sizes[5:].max(axis=1).min() > 0.4


def test_nobody_walks_through_another(shot):
    hips = np.array(list(shot.hips.values()))
    apart = np.linalg.norm(hips[:, None] - hips, axis=3) + 9 * np.eye(len(hips))[..., None]
    assert apart.min() > 0.35


def test_feet_stay_on_the_lifts_floor(shot):
    car = shot.things["Lift"][:, :3]
    moving = (car[:, 2] > 0.01) & (car[:, 2] < UPPER - 0.01)
    toes = (shot.toes["Ivo"] - car[:, None])[moving]
    assert moving.sum() > 2 * RATE and np.ptp(toes, axis=0).max() < 0.005 and 0 < toes[..., 2].max() < 0.05


@pytest.mark.parametrize(("name", "escalator"), [("Hana", "Up"), ("June", "Down")])
def test_feet_stay_on_one_step_of_the_escalator(shot, name, escalator):
    toes = shot.toes[name]
    riding = np.abs(toes[:, 0, 0]) < 2.4
    riding &= np.abs(toes[:, 0, 1] - {"Up": -2.8, "Down": -1.3}[escalator]) < 0.5
    on = [(toes - step[:, None, :3])[riding] for key, step in shot.things.items() if key.startswith(escalator)]
    on = min(on, key=lambda each: np.abs(each).max())
    assert riding.sum() > 9 * RATE
    assert np.ptp(on, axis=0).max() < 0.01
    assert np.abs(on[..., 0]).max() < 0.21 and np.abs(on[..., 2]).max() < 0.05


@pytest.mark.parametrize("name", ["Hana", "June", "Ivo"])
def test_no_foot_jumps_when_a_ride_begins_or_ends(shot, name):
    assert np.linalg.norm(np.diff(shot.toes[name], axis=0), axis=2).max() * RATE < 5.5  # a swing's top speed
