import bpy
import numpy as np
import pytest
from support.scenes import add_step, bake, character, hips, joints, mark

from personae.addon.blender import compat, overlays, preview
from personae.addon.blender.bake import bake as bake_work

LIMBS = ("head", "hand.L", "hand.R", "foot.L", "toe.R")


def keys(rig):
    return {(curve.data_path, curve.array_index): [tuple(key.co) for key in curve.keyframe_points]
            for curve in compat.curves(rig.animation_data.action)}


def gap(place, goal):
    return np.linalg.norm(place[:2] - np.array(goal)[:2])


@pytest.fixture
def ann(scene):
    rig = character()
    add_step(rig, "walk", mark("Goal", 2, -3))
    scene.frame_end = 150
    return rig


def test_stops_on_an_empty_and_leaves_the_object_on_its_mark(ann):
    assert bake() == ""
    start, end = hips(ann, (1, 150))
    assert gap(start, (0, 0)) < 0.05
    assert gap(end, (2, -3)) < 0.1
    assert ann.matrix_world.is_identity


def test_stops_at_arms_length_from_a_mesh_and_further_from_a_person(scene):
    bpy.ops.mesh.primitive_cube_add(size=2, location=(0, -5, 1), rotation=(0, 0, np.pi / 2))
    box, ann, bob, cy = bpy.context.object, character(), character("Bob", (5, 0, 0)), character("Cy", (5, -4, 0))
    add_step(ann, "walk", box)
    add_step(bob, "walk", cy.children[0])  # the skin, as a click in the viewport picks it
    bake(150)
    assert 0.3 < hips(ann, [150])[0, 1] + 4 < 0.7
    assert 0.7 < gap(hips(bob, [150])[0], (5, -4)) < 1.3


def test_the_same_file_bakes_the_same_keys_and_a_seed_another_take(ann, scene):
    bake()
    first = keys(ann)
    add_step(character("Far", (500, 0, 0)), "run")
    bake()
    assert keys(ann) == first
    assert bpy.data.actions.keys() == ["Ann Bake", "Ann Skin Face", "Far Bake", "Far Skin Face"]
    scene.personae.seed = 1
    bake()
    assert keys(ann) != first


def test_moving_the_object_moves_the_start(ann):
    bake()
    ann.location, ann.rotation_euler.z = (4, -1, 0), 2
    bake()
    start, end = hips(ann, (1, 150))
    assert gap(start, (4, -1)) < 0.05
    assert gap(end, (2, -3)) < 0.1


def test_the_frame_rate_changes_nothing_but_the_sampling(ann, scene):
    takes = []
    for fps in (24, 60):
        scene.render.fps = fps
        bake(5 * fps)
        takes.append(joints(ann, LIMBS, range(1, 5 * fps, fps // 6)))
    assert np.abs(takes[0] - takes[1]).max() < 0.008


@pytest.mark.parametrize("kind", ["bezier_circle", "nurbs_path"])
def test_follows_a_bevelled_curve_by_its_centre(scene, kind):
    getattr(bpy.ops.curve, f"primitive_{kind}_add")(radius=2 if kind == "bezier_circle" else 1, location=(2, 0, 0))
    curve = bpy.context.object
    curve.data.bevel_depth = 0.3
    ann = character()
    add_step(ann, "follow_curve", curve)
    bake(330)
    path = hips(ann)[:, :2] @ (1, 1j) - 2
    if kind == "bezier_circle":
        assert np.abs(np.abs(path) - 2).max() < 0.1
        assert np.ptp(np.unwrap(np.angle(path))) == pytest.approx(2 * np.pi, abs=0.1)
    else:
        assert abs(path[-1] - 2) < 0.1
    assert len(bpy.data.curves) == 1


def test_follows_an_animated_object(scene):
    ball, ann = mark("Ball", 0, -1), character()
    ball.keyframe_insert("location", frame=20)
    ball.location = 3, -6, 0
    ball.keyframe_insert("location", frame=160)
    add_step(ann, "follow", ball)
    scene.frame_set(77)
    bake(230)
    assert scene.frame_current == 77
    for frame in (60, 100, 140, 230):
        assert gap(hips(ann, [frame])[0], ball.location) < 1.3


def test_a_locked_character_keeps_its_bake_and_is_still_seen(ann, scene):
    bake()
    action, before = ann.animation_data.action, keys(ann)
    ann.personae.locked, bpy.data.objects["Goal"].location.x = True, -5
    bob = character("Bob", (-2, 0, 0))
    add_step(bob, "follow", ann)
    bake(220)
    assert (ann.animation_data.action, keys(ann)) == (action, before)
    assert 0.7 < gap(hips(bob, [220])[0], (2, -3)) < 1.3


@pytest.mark.parametrize("frame", [40, 47, 54, 135])
def test_bake_from_frame_keeps_what_came_before_and_goes_on_from_it(ann, frame):
    bake(330)
    approved = joints(ann, LIMBS, range(1, frame))
    add_step(ann, "walk", mark("Other", -2, -1))
    bpy.data.objects["Goal"].location = 0, -4, 0
    bake(from_frame=frame)
    assert np.abs(joints(ann, LIMBS, range(1, frame)) - approved).max() < 1e-5
    path = hips(ann)
    assert np.linalg.norm(np.diff(path, 2, axis=0), axis=1).max() * 24**2 < 9
    assert gap(path[-1], (-2, -1)) < 0.1
    assert (min(gap(place, (0, -4)) for place in path) < 0.1) == (frame < 100), "an approved step is not done again"
    toes = joints(ann, ("toe.L", "toe.R"), range(frame - 2, frame + 12))
    assert np.median(np.linalg.norm(np.diff(toes, axis=0), axis=2).min(axis=1)) * 24 < 0.03


def test_a_bake_closed_at_any_point_changes_nothing(ann, scene):
    bake()
    add_step(character("Bob", (3, 0, 0)), "follow", mark("Ball", 1, 1))
    bpy.data.objects["Ball"].keyframe_insert("location", frame=1)
    bpy.data.objects["Goal"].location.x = -2
    scene.frame_set(30)

    def state():
        return keys(ann), bpy.data.actions.keys(), scene.frame_current, tuple(ann.pose.bones["hips"].head)

    before = state()
    for share in (0.05, 0.15, 0.5, 1.0):
        work = bake_work(scene)
        while next(work) < share:
            pass
        work.close()
        assert state() == before


@pytest.mark.parametrize(("spoil", "words"), [
    (lambda rig: setattr(rig.personae, "locked", True), "Turn off Lock"),
    (lambda rig: setattr(rig.personae, "tree", None), '"Ann" has no steps'),
    (lambda rig: bpy.data.objects.remove(rig), "no character"),
    (lambda rig: setattr(bpy.context.scene, "frame_end", 200_000), "Shorten the frame range"),
])
def test_refusals_name_the_remedy(ann, spoil, words):
    spoil(ann)
    with pytest.raises(RuntimeError, match=words):
        bpy.ops.personae.bake()
    assert not bpy.data.actions


def test_only_the_ground_collection_is_walked_on(ann, scene):
    for height in (0.3, 0.15):
        bpy.ops.mesh.primitive_plane_add(size=20, location=(0, 0, height))
    stand_in = bpy.context.object
    bake()
    everything = hips(ann, [150])[0, 2]
    scene.personae.ground = bpy.data.collections.new("Ground")
    scene.personae.ground.objects.link(stand_in)
    stand_in.hide_set(True)
    bake()
    assert everything - hips(ann, [150])[0, 2] == pytest.approx(0.15, abs=0.002)


def test_preview_shows_the_footprints_that_the_bake_treads(ann, scene):
    bpy.ops.personae.preview()
    assert not bpy.data.actions
    prints = overlays.paths[scene.name].left_feet.reshape(-1, 2 * (len(preview.OUTLINE) - 1), 3).mean(axis=1)
    assert len(prints) >= 4
    bake()
    middles = joints(ann, ("foot.L", "toe.L")).mean(axis=1)
    assert max(min(gap(middle, centre) for middle in middles) for centre in prints) < 0.03
    assert scene.name not in overlays.paths


@pytest.mark.parametrize("scale", [1, -1])
def test_the_inside_of_the_default_cube_is_no_floor(ann, scale):
    bake()
    level = hips(ann)
    bpy.ops.mesh.primitive_cube_add()
    bpy.context.object.scale.x = scale
    bake()
    assert np.abs(hips(ann) - level).max() < 0.001


def test_a_floor_with_flipped_normals_is_still_a_floor(ann):
    bake()
    level = hips(ann, [150])[0, 2]
    bpy.ops.mesh.primitive_plane_add(size=20, location=(0, 0, -0.4), rotation=(np.pi, 0, 0))
    bake()
    assert hips(ann, [150])[0, 2] == pytest.approx(level - 0.4, abs=0.002)


def test_bake_from_a_frame_past_the_old_range_goes_on_from_its_end(ann):
    bake(40)
    bake(150, from_frame=120)
    path = hips(ann)
    assert np.linalg.norm(np.diff(path, 2, axis=0), axis=1).max() * 24**2 < 9
    assert gap(path[-1], (2, -3)) < 0.1


def test_bake_from_frame_refuses_a_character_that_was_moved(ann):
    bake()
    ann.location.x = 2
    with pytest.raises(RuntimeError, match='"Ann" has been moved'):
        bpy.ops.personae.bake(from_frame=40)
