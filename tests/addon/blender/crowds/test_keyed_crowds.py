import bpy
import numpy as np
import pytest
from support.rigs import build_rig
from support.scenes import add_step, bake, block, character, heights_above, hips, mark, soles
from support.throngs import bones, gaps, members, order, speeds

from personae.addon.blender.crowds.populate import add_crowd
from personae.addon.blender.places.tags import tag
from personae.addon.blender.rigs.fitting import make_character
from personae.addon.body.mannequin.choices import SHIRT_COLOR
from personae.addon.body.mannequin.surface import Paint


def test_a_crowd_fills_an_untagged_floor_and_keeps_out_of_walls_the_cast_and_each_other(scene):
    block("Floor", (0, 0, -0.1), (16, 12, 0.2))
    block("Wall", (0, 2, 1), (6, 0.4, 2))
    scene.render.fps = 12
    ann = character(at=(-6, -2, 0))
    add_step(ann, "walk", mark("Goal", 4, -2))
    assert bpy.ops.personae.add_crowd(count=20) == {"FINISHED"}
    rigs = members()
    assert bake(130) == ""
    skins = [rig.children[0] for rig in rigs]
    assert len(rigs) == 20 and 4 < len({skin.data for skin in skins}) <= 8 and not skins[0].data.shape_keys
    assert len({skin.material_slots[1].material for skin in skins}) > 8
    assert len({rig.personae.tree for rig in rigs}) > 2 and len({rig.personae.personality.preset for rig in rigs}) > 3

    body, left, right = bones([*rigs, ann], ("hips", "foot.L", "foot.R")).transpose(2, 0, 1, 3)
    assert np.mean(speeds(body)[0, :-1] > 0.6) > 0.8
    stride = np.linalg.norm(left - right, axis=-1)[0, :-1]
    assert stride.std() > 0.1  # out of step
    assert np.mean(gaps(body) < 0.34) < 0.001 and gaps(body)[:, -1].min() > 0.4
    assert np.linalg.norm(body[-1, -1, :2] - (4, -2)) < 1
    x, y = np.abs(body[..., 0]), body[..., 1]
    assert not ((x < 3.15) & (np.abs(y - 2) < 0.35)).any() and x.max() < 8 and np.abs(y).max() < 6
    parties = np.array([rig.personae.member.party for rig in rigs])
    groups = [body[:, :-1][:, parties == party] for party in np.flatnonzero(np.bincount(parties) > 1)]
    assert groups and all(gaps(group).max() < 3 and gaps(group).mean() < 1.1 for group in groups)

    bpy.ops.personae.clear_bake()
    assert not speeds(bones(rigs, ("hips",), (1, 100))).any()


def test_an_ordered_crowd_climbs_stairs_on_planted_feet(scene):
    ground = [block("Floor", (0, 0, -0.1), (6, 4, 0.2))]
    ground += [block("Step", (5.5 + 0.15 * nth, 0, 0.085 * (nth + 1)), (5 - 0.3 * nth, 4, 0.17 * (nth + 1)))
               for nth in range(5)]
    tag(ground[0], "room", name="Hall")
    crowd = add_crowd(bpy.context, 2, where="Hall", grouped=0)
    order(crowd, 1, "GO", target=mark("Top", 7.2, 0, 0.85))
    bake(230)
    for obj in ground:
        obj.select_set(True)
    bpy.ops.object.transform_apply()
    assert (bones(members(), ("hips",), [230])[0, :, 0, 2] > 1.6).all()
    for sole in soles(members()[0]):
        above = heights_above(sole[:, ::4], *ground)
        down = (above[1:] < 0.004) & (above[:-1] < 0.004)
        slips = np.linalg.norm(np.diff(sole[:, ::4, :2], axis=0), axis=-1)[down]
        assert down.any(axis=1).mean() > 0.4 and np.percentile(slips, 95) < 0.003
        assert np.percentile(above.min(axis=1), 3) > -0.02


def test_copies_of_a_collections_characters_walk_in_an_empty_scene(scene):
    collection = bpy.data.collections.new("Extras")
    for kind in ("mixamo", "unreal5"):
        make_character(rig := build_rig(kind))
        collection.objects.link(rig)
    for obj in list(scene.objects):
        scene.collection.objects.unlink(obj)
    bpy.ops.personae.add_crowd(count=4, characters="Extras")
    bake(24)
    assert {rig.data for rig in members()} == {rig.data for rig in collection.objects}
    for rig in members():
        start, end = hips(rig, (1, 24))
        assert 0.7 < start[2] < 1.1 and 0.5 < np.linalg.norm(end - start) < 1.8


def test_copies_have_other_shirts_and_leave_their_original_its_face(scene):
    collection = bpy.data.collections.new("Extras")
    collection.objects.link(ann := character(height=1.6))
    add_crowd(bpy.context, 2, characters=collection)
    (mesh,) = {rig.children[0].data for rig in members()}
    assert not mesh.shape_keys and ann.children[0].data.shape_keys and ann.children[0].data.users == 1
    assert abs(max(vertex.co.z for vertex in mesh.vertices) - 1.6) < 0.01
    own, *others = ([slot.material for slot in rig.children[0].material_slots] for rig in (ann, *members()))
    assert len({each[Paint.SHIRT].diffuse_color[:] for each in others}) == 2
    assert {each[Paint.SKIN] for each in others} == {own[Paint.SKIN]}
    assert own[Paint.SHIRT].diffuse_color[:3] == pytest.approx(SHIRT_COLOR)


def test_one_crowd_is_redone_without_touching_the_other(scene):
    block("Floor", (0, 0, -0.1), (10, 10, 0.2))
    add_crowd(bpy.context, 2, "Reds")
    blues = add_crowd(bpy.context, 2, "Blues")
    bake(30)
    before = {name: bones(members(name), ("hips",)) for name in ("Reds", "Blues")}
    sizes = [len(each) for each in (bpy.data.objects, bpy.data.meshes, bpy.data.actions)]
    blues.personae.crowd.seed += 5
    bpy.ops.personae.repopulate_crowd()
    bpy.ops.personae.bake_crowd()
    assert np.array_equal(bones(members("Reds"), ("hips",)), before["Reds"])
    after = bones(members("Blues"), ("hips",))
    assert np.abs(after - before["Blues"]).max() > 1 and speeds(after[:, :, 0]).mean() > 0.5
    assert [rig.name for rig in members("Blues")] == ["Blues 001", "Blues 002"]
    assert [len(each) for each in (bpy.data.objects, bpy.data.meshes, bpy.data.actions)] == sizes
    assert not any(rig.personae.locked for rig in members("Reds"))
    bpy.ops.personae.remove_crowd()
    assert not [obj for obj in bpy.data.objects if obj.name.startswith("Blues")]


@pytest.mark.parametrize(("options", "words"), [
    ({"count": 200}, r"200 people don't fit on 16 m².*About \d+ do"),
    ({"count": 5, "where": "moon"}, 'no place has the name, type or label "moon"'),
    ({"count": 5, "characters": "Empty"}, '"Empty" has no character'),
    ({"count": 900, "form": "KEYED"}, "500 keyed people"),
    ({"count": 10**7}, "takes 50,000 people"),
])
def test_a_refused_crowd_leaves_nothing(scene, options, words):
    block("Floor", (0, 0, -0.1), (4, 4, 0.2))
    bpy.data.collections.new("Empty")
    with pytest.raises(RuntimeError, match=words):
        bpy.ops.personae.add_crowd(**options)
    assert (len(bpy.data.objects), len(bpy.data.collections)) == (1, 1)


def test_density_gives_the_count_on_a_raised_floor_in_centimetres(scene):
    scene.unit_settings.scale_length = 0.01
    block("Deck", (5000, 0, 490), (1000, 600, 20))
    bpy.ops.personae.add_crowd(density=0.05)
    bake(12)
    body = bones(members(), ("hips",))[:, :, 0]
    assert body.shape[1] == 3 and (np.abs(body - (5000, 0, 590)) < (500, 300, 20)).all()
    assert 60 < speeds(body).mean() < 170
