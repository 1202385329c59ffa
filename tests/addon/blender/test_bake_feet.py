"""Each foot's skin against the mesh that it walks on."""

import importlib.util
import sys

import bpy
import numpy as np
import pytest
from support import rigs
from support.scenes import add_step, bake, character, each_frame, heights_above, mark, skin_points, soles
from support.shared import shared
from support.takes import perform, role, step, terrain

from personae.addon.blender.rigs.fitting import joint_bones

GROUNDS = {
    "level": lambda x, y: 0 * x + 0.4,
    "uphill": lambda x, y: 0.27 * np.clip(-y - 1, 0, 4),
    "downhill": lambda x, y: -0.27 * np.clip(-y - 1, 0, 4),
    "sideways": lambda x, y: 0.2 * x,
    "bumpy": lambda x, y: 0.06 * np.sin(3 * y) * np.cos(2 * x) + 0.015 * np.sin(7 * y + 5 * x),
}


def ground_object(height):
    corners = terrain(height, np.arange(-2, 3, 0.1), np.arange(-8, 1, 0.05)).reshape(-1, 3)
    mesh = bpy.data.meshes.new("Ground")
    mesh.from_pydata(corners.tolist(), [], np.arange(len(corners)).reshape(-1, 3).tolist())
    ground = bpy.data.objects.new("Ground", mesh)
    bpy.context.scene.collection.objects.link(ground)
    return ground


def check_feet(feet, motion, *grounds):
    fps, touching = bpy.context.scene.render.fps, []
    for sole in feet:
        above = heights_above(sole, *grounds)
        assert above.min() > -0.015
        # The skin is only a few millimetres up in the frames next to a contact, so those are left out.
        down = above.min(axis=1) < 0.008
        planted = down[:-3] & down[1:-2] & down[2:-1] & down[3:]
        slip = np.linalg.norm(np.diff(sole, axis=0), axis=2).min(axis=1)[1:-1][planted] * fps
        assert len(slip) > 30
        assert slip.mean() < 0.01
        assert np.percentile(slip, 95) < 0.03
        assert above.min(axis=1).max() > 0.012, "the foot is never lifted"
        touching.append(above.min(axis=1) < 0.015)
    assert (touching[0] | touching[1]).all() == (motion == "walk"), "only a run leaves the ground"


@pytest.mark.parametrize("motion", ["walk", "run"])
@pytest.mark.parametrize("ground", GROUNDS)
def test_feet_stay_on_the_ground(scene, ground, motion):
    scene.render.fps = 30
    floor = ground_object(GROUNDS[ground])
    rig = character(at=(0, 0, 0.4 * (ground == "level")))
    add_step(rig, motion, mark("Far", 1, -6.5))
    bake(230 if motion == "walk" else 150)
    check_feet(soles(rig), motion, floor)


def test_feet_clear_a_kerb_and_ignore_a_table(scene):
    scene.render.fps = 30
    floor = ground_object(lambda x, y: 0 * x)
    blocks = []
    for place, size in (((0, -3, 0.07), (3, 2, 0.14)), ((0, -5.5, 0.75), (2, 0.6, 0.04))):
        bpy.ops.mesh.primitive_cube_add(size=1, location=place)
        bpy.context.object.scale = size
        bpy.ops.object.transform_apply()
        blocks.append(bpy.context.object)
    rig = character()
    add_step(rig, "walk", mark("Far", 0, -6.5))
    bake(220)
    check_feet(soles(rig), "walk", floor, blocks[0])


@pytest.mark.parametrize("first", [1.0, 1.15])
@pytest.mark.parametrize("riser", [0.16, -0.16])
def test_feet_clear_the_treads_of_stairs(scene, riser, first):
    def height(x, y=0):
        return riser * np.clip(np.floor((x - first) / 0.3), 0, 6)

    edges = [first + 0.3 * tread + gap for tread in range(8) for gap in (-1e-4, 1e-4)]
    take = perform(role(step("walk", distance=4)), seconds=5, fps=120, ground=terrain(height, [-5, *edges, 20]))
    for sole in map(take.sole, "LR"):
        assert (sole[..., 2] - height(sole[..., 0])).min() > -0.015
        assert sole[-1, :, 0].min() > first + 6 * 0.3, "it has passed the last riser"


def test_a_robot_without_toes_rolls_over_its_rigid_feet(scene):
    scene.render.fps = 30
    rig = rigs.import_rig("RobotExpressive.glb")
    bpy.ops.personae.make_character()
    add_step(rig, "walk", mark("Far", 1, -6))
    bake(200)
    feet = [np.array([skin_points(bpy.data.objects[f"Foot.{side}"]) for _ in each_frame()]) for side in "LR"]
    check_feet(feet, "walk", ground_object(lambda x, y: 0 * x))


@pytest.fixture(scope="module")
def motion_check():
    spec = importlib.util.spec_from_file_location("motion_check", shared("tools/motion_check.py"))
    module = sys.modules["motion_check"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


SLIP_BOUNDS = {"slip_mean_cm_s": (0, 1), "slip_p95_cm_s": (0, 3), "sink_cm": (0, 1.5), "hover_cm": (0, 1.5),
               "clearance_cm": (1, 99)}
TAKE_BOUNDS = {"pop_deg": (0, 12), "foot_pop_deg": (0, 30), "pelvis_accel_m_s2": (0, 9)}
WALK_BOUNDS = {
    "hip_rms_deg": (0, 5), "knee_rms_deg": (0, 8), "ankle_rms_deg": (0, 7), "knee_straightest_deg": (-2, 15),
    "knee_excess_deg": (-99, 10), "knee_aside_deg": (0, 15), "pelvis_bob_cm": (2, 5.5), "arm_swing_cm": (15, 999),
    "arm_against_leg": (-1, -0.7), "steps_per_min": (95, 125),
}
CARTOONS = ("kaykit_knight.glb",)
TOELESS = ("minimal", "RobotExpressive.glb")  # motion_check finds the sole by the toe bone
MAKERS = {
    "mannequin": character, "rigify": rigs.generate_rigify,
    **{kind: lambda kind=kind: rigs.build_rig(kind) for kind in rigs.KINDS},
    **{name: lambda name=name: rigs.import_rig(name) for name in rigs.SHARED_BIPEDS},
}


@pytest.mark.parametrize("kind", [kind for kind in MAKERS if kind not in TOELESS])
def test_motion_bounds(scene, motion_check, kind):
    rig = MAKERS[kind]()
    bpy.ops.personae.make_character()
    named = joint_bones(rig)
    add_step(rig, "walk", seconds=5.5, ending="stop")
    add_step(rig, "stop")
    add_step(rig, "turn", angle=2.5)
    add_step(rig, "walk", seconds=1.5)
    bones = {f"{theirs}.{side}": named[f"{ours}.{side}"] for side in "LR" for theirs, ours in
             {"hip": "thigh", "knee": "shin", "ankle": "foot", "ball": "toe", "wrist": "hand"}.items()}
    for fps in (24, 30, 60) if kind == "mannequin" else [(24, 30, 60)[list(MAKERS).index(kind) % 3]]:
        scene.render.fps, scene.frame_start = fps, 1
        bake(12 * fps)
        figures = motion_check.any_motion(motion_check.sample(rig, range(1, 12 * fps), bones))
        bounds = SLIP_BOUNDS
        if kind not in CARTOONS:
            figures |= motion_check.steady_walk(motion_check.sample(rig, range(int(1.5 * fps), 5 * fps), bones))
            bounds = SLIP_BOUNDS | TAKE_BOUNDS | WALK_BOUNDS
        assert not {name: figures[name] for name, (low, high) in bounds.items() if not low <= figures[name] <= high}, (
            fps
        )
