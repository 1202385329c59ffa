import bpy
import numpy as np
import pytest
from support.bakes import small_rig

from personae.addon.blender import compat
from personae.addon.blender.export import export
from personae.addon.blender.shapes import output
from personae.addon.blender.shapes.faces import face_curves, face_of
from personae.addon.errors import Refusal

SHAPES = ("jawOpen", 'say "a"', "bulge", "own")
FRAMES = np.arange(1, 21)
RAMP, WAVE = np.linspace(0, 1, 20), 0.5 + 0.5 * np.sin(FRAMES / 3)


def shaped(names=SHAPES, rig=None):
    """Each shape key lifts a vertex of its own by one unit."""
    rig = rig or small_rig()
    mesh = bpy.data.objects.new("Skin", bpy.data.meshes.new("Skin"))
    count = len(names)
    mesh.data.from_pydata([(x, y, 0) for y in (0, 1) for x in range(count)], [],
                          [(x, x + 1, count + x + 1, count + x) for x in range(count - 1)])
    bpy.context.scene.collection.objects.link(mesh)
    mesh.parent = rig
    mesh.shape_key_add(name="Basis")
    for index, name in enumerate(names):
        block = mesh.shape_key_add(name=name, from_mix=False)
        block.data[index].co.z, block.value = 1, 0
    return mesh


def played(mesh, frames=FRAMES):
    rows = []
    for frame in frames:
        bpy.context.scene.frame_set(int(frame))
        points = mesh.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices
        rows.append([point.co.z for point in points[:len(points) // 2]])
    return np.array(rows).T


def key_own(mesh, name="own"):
    block = mesh.data.shape_keys.key_blocks[name]
    for frame, block.value in ((5, 0.2), (12, 0.9)):
        block.keyframe_insert("value", frame=frame)
    return mesh.data.shape_keys.animation_data.action


def write(mesh, owner, curves, first=1, **options):
    return output.draft_shapes(mesh, owner, curves, first, **options).commit()


def close(one, other):
    return np.allclose(one, other, atol=0.011)


@pytest.mark.parametrize("pushed_down", [False, True])
def test_owners_and_the_animator_share_a_mesh_and_clearing_gives_it_back(scene, pushed_down):
    mesh = shaped()
    action, key = key_own(mesh), mesh.data.shape_keys
    if pushed_down:
        compat.assign(key.animation_data.nla_tracks.new().strips.new("Own", 5, action), action)
        key.animation_data.action = None
    key.key_blocks["jawOpen"].value = 0.3
    before = played(mesh)
    assert write(mesh, "face", {"jawOpen": WAVE, 'say "a"': RAMP}) == []
    write(mesh, "muscles", {"bulge": WAVE})
    notes = write(mesh, "face", {"jawOpen": RAMP, "own": WAVE})
    assert len(notes) == 1 and '"own"' in notes[0]
    assert close(played(mesh), [RAMP, 0 * RAMP, WAVE, before[3]])
    with output.muted([mesh], "face"):
        assert close(played(mesh), [before[0], before[1], WAVE, before[3]])
    output.clear_shapes(mesh, "face")
    assert close(played(mesh), [before[0], before[1], WAVE, before[3]])
    output.clear_shapes(mesh, "muscles")
    assert close(played(mesh), before)
    assert list(bpy.data.actions) == [action] and not key.keys()


@pytest.mark.parametrize("order", [("face", "capture"), ("capture", "face"), ("muscles", "capture", "face")])
def test_a_capture_shows_over_the_face_within_its_frames(scene, order):
    mesh = shaped()
    outputs = {"face": ({"jawOpen": RAMP},), "capture": ({"jawOpen": WAVE[5:12]}, 6), "muscles": ({"bulge": RAMP},)}
    for owner in order:
        write(mesh, owner, *outputs[owner])
    assert close(played(mesh)[0], [*RAMP[:5], *WAVE[5:12], *RAMP[12:]])


def test_earlier_frames_and_edited_keys_are_kept_and_a_draft_changes_nothing(scene):
    mesh = shaped()
    write(mesh, "face", {"jawOpen": RAMP})
    output.draft_shapes(mesh, "face", {"jawOpen": WAVE}, 1).discard()
    write(mesh, "face", {"jawOpen": WAVE}, keep_before=9)
    assert close(played(mesh)[0], [*RAMP[:8], *WAVE[8:]])
    (edited,) = bpy.data.actions
    compat.curves(edited)[0].keyframe_points[1].co.y = 0.77
    (note,) = write(mesh, "face", {"jawOpen": RAMP})
    assert edited.name in note and edited.use_fake_user and close(played(mesh)[0], RAMP)


def test_shared_and_linked_meshes_are_refused_with_the_remedy(scene, tmp_path):
    mesh = shaped()
    twin = mesh.copy()
    scene.collection.objects.link(twin)
    twin.parent = small_rig("Bob")
    with pytest.raises(Refusal, match="Make Single User"):
        write(mesh, "face", {"jawOpen": RAMP})
    bpy.data.libraries.write(str(tmp_path / "skin.blend"), {mesh.data})
    with bpy.data.libraries.load(str(tmp_path / "skin.blend"), link=True) as (there, here):
        here.meshes = there.meshes
    twin.data = here.meshes[0]
    with pytest.raises(Refusal, match="Make Local"):
        write(twin, "face", {"jawOpen": RAMP})


@pytest.mark.parametrize("suffix", [".glb", ".fbx"])
def test_all_layers_survive_export(scene, tmp_path, suffix):
    mesh, scene.frame_end = shaped(("jawOpen", "bulge", "own")), 20
    key_own(mesh)
    write(mesh, "face", {"jawOpen": WAVE})
    write(mesh, "muscles", {"bulge": RAMP})
    expected, path = played(mesh), tmp_path / f"take{suffix}"
    export(bpy.context, [mesh.parent], path)
    bpy.ops.wm.read_homefile(use_empty=True)
    if suffix == ".glb":
        bpy.ops.import_scene.gltf(filepath=str(path))
    else:
        bpy.ops.import_scene.fbx(filepath=str(path), anim_offset=0)
    (key,) = bpy.data.shape_keys
    for frame in FRAMES:
        bpy.context.scene.frame_set(int(frame))
        assert close([key.key_blocks[name].value for name in ("jawOpen", "bulge", "own")], expected[:, frame - 1])


def test_a_captured_face_reaches_shape_keys_of_the_other_family(scene):
    mesh = shaped(("Fcl_MTH_A", "Fcl_EYE_Close", "Fcl_BRW_Joy"))
    face = face_of(mesh.parent)
    for each, curves in face_curves(face, {"JawOpen": RAMP, "Blink_L": WAVE, "Blink_R": WAVE, "Joy": WAVE}).items():
        write(each, "capture", curves)
    assert close(played(mesh), [RAMP, WAVE, 0 * WAVE])


def test_a_curve_that_seldom_moves_is_exact_with_few_keys(scene):
    mesh, blink = shaped(), np.zeros(60)
    blink[30:35] = 0.4, 1, 1, 0.7, 0.2
    write(mesh, "face", {"jawOpen": blink})
    assert np.allclose(played(mesh, range(1, 61))[0], blink, atol=1e-6)
    assert len(compat.curves(bpy.data.actions[0])[0].keyframe_points) == 8
