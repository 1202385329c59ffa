import json

import bmesh
import bpy
import numpy as np
import pytest
from support.scenes import bake, block, character, hips, mark

from personae.addon.blender import overlays
from personae.addon.blender.places import tags
from personae.addon.blender.places.read import read_walkable
from personae.addon.blender.trees.grow import grow
from personae.addon.errors import Refusal


def plate(name, x0, y0, x1, y1, z=0.0, parent=None):
    obj = block(name, ((x0 + x1) / 2, (y0 + y1) / 2, z - 0.05), (x1 - x0, y1 - y0, 0.1))
    obj.parent = parent
    return obj


def street():
    group = mark("Main Street", 0, 0)
    plate("Sidewalk South", -3, -2, 6, 1, parent=group), plate("Road", -3, 1, 6, 4, parent=group)
    plate("Crosswalk", 3, 1, 5.5, 4, parent=group), plate("Sidewalk North", -3, 4, 6, 6, parent=group)
    plate("Parcel 1 (park)", -3, 6, 1, 9), block("Street lamp", (0, -1.8, 2), (0.1, 0.1, 4))


def read():
    return read_walkable(bpy.context.scene, bpy.context.evaluated_depsgraph_get())


def test_names_and_parents_give_places_their_hierarchy_and_neighbours(scene):
    street()
    world = read()
    index = {place.name: at for at, place in enumerate(world.places)}
    assert "Street lamp" not in index and world.named("the park") == [index["Parcel 1 (park)"]]
    assert world.lineage(int(world.place_at((4, 2, 0))[0])) == [index["Crosswalk"], index["Main Street"]]
    park = index["Parcel 1 (park)"]
    assert {frozenset(each.places) for each in world.passages if park in each.places} == {
        frozenset((park, index["Sidewalk North"]))}
    (entry,) = [each for each in world.passages if set(each.places) == {index["Crosswalk"], index["Sidewalk South"]}]
    assert (*entry.point, entry.width) == pytest.approx((4.25, 1, 0, 2.5), abs=0.02)


def test_an_ordinary_set_is_not_tagged_by_its_names(scene):
    plate("Road", -3, -3, 3, 3)
    assert not read().is_tagged
    scene.personae.places.names = "ALWAYS"
    assert [place.kind for place in read().places] == ["road"]


def test_faces_are_tagged_in_edit_mode_with_a_type_from_the_files_own_text(scene):
    bpy.ops.personae.edit_place_types()
    data = json.loads(scene.personae.places.types.as_string())
    data["types"]["dock"] = {"users": ["bicycle"]}
    scene.personae.places.types.from_string(json.dumps(data))
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=2, y_subdivisions=1, size=8)
    obj = bpy.context.object
    bpy.ops.personae.tag_place(kind="room")
    bpy.ops.object.mode_set(mode="EDIT")
    for face in bmesh.from_edit_mesh(obj.data).faces:
        face.select = face.calc_center_median().x > 0
    bpy.ops.personae.tag_place(kind="dock")
    assert tags.active_tag(obj).kind == "dock"
    bpy.ops.object.mode_set(mode="OBJECT")
    world = read()
    west, east = (world.places[each] for each in world.place_at([(-2, 0, 0), (2, 0, 0)]))
    assert (west.kind, east.kind, east.users, world.places[east.parent]) == ("room", "dock", {"bicycle"}, west)
    scene.personae.places.types = None
    with pytest.raises(Refusal, match='"dock", which is not among'):
        read()


def test_lures_stand_in_for_an_obstacle_and_for_stairs(scene):
    plate("Ground", -9, -9, 9, 9), block("Willow", (0, 0, 1), (4, 4, 2))
    bpy.ops.personae.add_lure(kind="OBSTACLE")
    bpy.context.object.scale = (0.25, 0.25, 1)
    block("Steps", (6, 0, 0.85), (2, 3, 1.7))
    bpy.ops.personae.add_lure(kind="STAIRS")
    world = read()
    assert np.abs(world.route((-4, 0, 0), (4, 0, 0)).points[:, 1]).max() == pytest.approx(0.75, abs=0.01)
    assert world.heights([(6, -1.4, 0.2), (6, 1.4, 1.7)]) == pytest.approx((0.17, 1.7), abs=1e-4)
    assert world.route((6, -4, 0), (6, 1, 1.5)).places == world.named("stairs")


def test_the_overlay_follows_the_test_route_and_shows_its_break(scene):
    street()
    settings = scene.personae.places
    settings.start, settings.goal = mark("A", 0, 0), mark("B", 0, 7)
    bpy.ops.personae.show_places()
    sketch = overlays.places[scene.name].sketch(scene)
    assert "Sidewalk South, Crosswalk, Sidewalk North" in sketch.verdict and len(sketch.links) == 12
    bpy.data.objects.remove(bpy.data.objects["Crosswalk"])
    bpy.ops.personae.show_places()
    sketch = overlays.places[scene.name].sketch(scene)
    assert 'the road "Road"' in sketch.verdict and len(sketch.cross) and "pedestrians: 2" in sketch.summary


def test_go_to_the_park_takes_the_crosswalk_and_does_what_belongs_there(scene):
    street()
    block("Bench", (-2, 8, 0.225), (1.2, 0.45, 0.45))
    bpy.ops.personae.mark_prop(kind="SEAT")
    ann = character()
    ann.personae.tree = grow("Outing", {"node": "Sequence", "children": [
        {"node": "AskPlace", "place": "main street"}, {"node": "AskPlace", "test": "can", "invert": True},
        {"node": "GoTo", "place": "the park"}, {"node": "AskPlace", "place": "park"},
        {"node": "AskPlace", "test": "here", "among": "seat"}, {"node": "DoHere", "activity": "sit"}]})
    bake(520)
    x, y, z = hips(ann, range(1, 521, 8)).T
    assert not scene.personae.notes
    assert x[(y > 1.1) & (y < 3.9)].min() > 3
    assert abs(x[-1] + 2) < 0.6 and abs(y[-1] - 8) < 0.4 and z[-1] < 0.7


def test_go_to_climbs_to_the_floor_above_and_plays_a_lures_clip_on_the_way(scene):
    tags.tag(plate("Below", -3, -3, 4, 7), "floor"), tags.tag(plate("Above", -3, 4, 4, 7, 2.04), "room")
    block("Steps", (2.5, 2.25, 1.02), (2, 3.5, 2.04))
    bpy.ops.personae.add_lure(kind="STAIRS")
    source, ann = character("Source", (-2, -2, 0)), character()
    for frame, angle in ((1, 0), (12, 1.2), (24, 0)):
        source.pose.bones["head"].rotation_quaternion = (np.cos(angle / 2), 0, np.sin(angle / 2), 0)
        source.pose.bones["head"].keyframe_insert("rotation_quaternion", frame=frame)
    scene.cursor.location = (2, 4.6, 2.04)
    bpy.ops.personae.add_lure(kind="CLIP")
    bpy.context.object.scale = (8, 1, 1)
    lure = bpy.context.object.personae.place.lure
    lure.action, lure.source, lure.on_passing = source.animation_data.action, source, True
    ann.personae.tree = grow("Up", {"node": "GoTo", "place": "Above"})
    bake(400)
    turns = []
    for frame in range(100, 400, 4):
        scene.frame_set(frame)
        turns.append(ann.pose.bones["head"].matrix_basis.to_quaternion().angle)
    assert not scene.personae.notes and hips(ann, [400])[0, 2] > 2.8 and max(turns) > 0.8


def test_a_sidewalk_that_is_only_a_name_does_not_keep_a_plain_walk_off_the_road(scene):
    plate("Sidewalk", -3, -2, 3, 0.5), plate("Road", -3, 0.5, 3, 1.5), plate("Zebra print", -3, 1.5, 3, 4)
    ann = character()
    bpy.ops.personae.add_step(motion="walk", target=mark("Goal", 0, 2.5).name)
    bake(110)
    x, y, _ = hips(ann, range(1, 111, 9)).T
    assert not scene.personae.notes and np.abs(x).max() < 0.5 and y[-1] > 2.2
    assert read().named("road")  # for whoever asks


def test_one_name_is_enough_once_a_tree_asks_for_places(scene):
    plate("Sidewalk", -3, -2, 3, 2)
    ann = character()
    ann.personae.tree = grow("Out", {"node": "GoTo", "place": "sidewalk"})
    bake(5)
    assert not scene.personae.notes


def collected(name, *objects):
    collection = bpy.data.collections.new(name)
    for obj in objects:
        obj.users_collection[0].objects.unlink(obj)
        collection.objects.link(obj)
    return collection


def instance(collection, x):
    empty = mark("Instance", x, 0)
    empty.instance_type, empty.instance_collection = "COLLECTION", collection
    return empty


def test_each_instance_of_a_collection_has_its_own_places_and_lures_at_any_depth(scene):
    floor, willow = plate("Sidewalk", -4, -4, 4, 4), block("Willow", (0, 0, 1), (4, 4, 2))
    bpy.ops.personae.add_lure(kind="OBSTACLE")
    lure = bpy.context.object
    lure.scale = (0.25, 0.25, 1)
    tile = collected("Outer", instance(collected("Inner", floor, willow, lure), 0))
    for x, name in (0, "West"), (8, "East"):
        tags.tag(instance(tile, x), "street", name=name)
    world = read()
    lineages = [[world.places[at].name for at in world.lineage(int(each))]
                for each in world.place_at([(0, 3, 0), (8, 3, 0)])]
    assert lineages == [["Sidewalk", "West"], ["Sidewalk", "East"]]
    assert np.abs(world.route((-3, 0, 0), (11, 0, 0)).points[:, 1]).max() == pytest.approx(0.75, abs=0.01)


@pytest.mark.parametrize("hidden", ["eye", "object", "collection", "render"])
def test_a_hidden_place_lies_in_its_collections_and_where_it_was_put(scene, hidden):
    floor = plate("Sidewalk", -2, -2, 2, 2)
    quarter = collected("Old Quarter")
    quarter.children.link(street := collected("Main Street", floor))
    scene.collection.children.link(quarter)
    bpy.context.view_layer.update()
    floor.hide_set(hidden == "eye")
    floor.hide_viewport, floor.hide_render, street.hide_viewport = (
        hidden == each for each in ("object", "render", "collection"))
    floor.location.x += 20
    world = read()
    assert [world.places[at].kind for at in world.lineage(int(world.place_at((20, 0, 0))[0]))] == [
        "sidewalk", "street", "quarter"]


def test_dressing_in_an_instanced_collection_is_in_nobodys_way(scene):
    floor, leaves = plate("Ground", -4, -4, 4, 4), block("Leaves", (0, 0, 1), (2, 2, 2))
    leaves.personae.place.is_dressing = True
    tile = instance(collected("Tile", floor, leaves), 0)
    assert read().route((-3, 0, 0), (3, 0, 0)).length == pytest.approx(6)
    tags.tag(tile, "park")
    assert read().route((-3, 0, 0), (3, 0, 0)).length == pytest.approx(6)


def test_floors_are_worked_out_with_progress_and_kept_until_the_set_changes(scene):
    floor = plate("Sidewalk", -3, -2, 3.125, 2)
    shares = list(read().prepare())
    assert len(shares) > 2 and shares == sorted(shares)
    assert not list(read().prepare())
    floor.location.x += 10
    assert list(read().prepare()) and read().place_at([(0, 0, 0), (10, 0, 0)]).clip(-1).tolist() == [-1, 0]
