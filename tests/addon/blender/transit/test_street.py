"""Vehicles, signals, buses, doors and crowds, by the operators."""

import bpy
import numpy as np
import pytest
from mathutils import Matrix
from support import scenes

from personae.addon.blender.crowds.populate import add_crowd
from personae.addon.blender.examples import station_set
from personae.addon.blender.mannequin import add_mannequin
from personae.addon.blender.places.tags import tag
from personae.addon.blender.read.stage import read_stage
from personae.addon.blender.transit import make
from personae.addon.progress import finish
from personae.addon.stage.crowds.system import Crowds
from personae.addon.stage.director import Director
from personae.addon.stage.transit.system import Transit

RATE = 10


def slab(name, kind, x0, y0, x1, y1, top=0.0):
    obj = scenes.block(name, ((x0 + x1) / 2, (y0 + y1) / 2, top - 0.1), (x1 - x0, y1 - y0, 0.2))
    tag(obj, kind)


@pytest.fixture
def street(scene):
    """A two-way road along x, with a crosswalk at x = 0."""
    scene.render.fps = RATE
    slab("Road", "road", -70, -3.5, 70, 3.5)
    slab("South", "sidewalk", -70, -7, 70, -3.5, 0.12)
    slab("North", "sidewalk", -70, 3.5, 70, 7, 0.12)
    slab("Zebra", "crosswalk", -2, -3.5, 2, 3.5, 0.005)
    return scene


def walker(name, start, goal):
    rig = add_mannequin(bpy.context, name, start, face=False)
    bpy.data.objects.remove(rig.children[0])
    scenes.add_step(rig, "walk", scenes.mark(f"{name} Goal", *goal))
    return rig


def tracks(*objects):
    def where(obj):
        return obj.matrix_world @ obj.pose.bones["hips"].head if obj.pose else obj.matrix_world.translation.copy()

    return np.array([[where(obj) for obj in objects] for _ in scenes.each_frame()]).swapaxes(0, 1)


def smart(obj, kind):
    bpy.ops.object.select_all(action="DESELECT")
    obj.select_set(True)
    bpy.ops.personae.mark_smart(kind=kind)
    return obj


def test_people_wait_at_red_and_cars_stop_for_their_turn(street):
    signal = make.add_signal(street.collection, (-2.5, -4, 0.12))
    signal.personae.smart.green = 3
    car = smart(scenes.block("Box", (-64, -1.75, 0.7), (4, 1.8, 1.4)), "CAR")
    ann = walker("Ann", (-6, -5.5, 0.12), (-6, 5.5, 0.12))
    assert not scenes.bake(24 * RATE)
    ann, path = tracks(ann, car)
    lamp = next(each for each in signal.children if each.personae.smart.colour == "walk")
    walks = np.array([lamp.matrix_world.to_scale().x > 0.5 for _ in scenes.each_frame()])
    on_road = np.abs(ann[:, 1]) < 3.5
    assert walks.argmax() >= 8 * RATE and walks[on_road.argmax()] and np.abs(ann[on_road, 0]).max() < 2
    assert ann[-1, 1] > 5
    assert np.all((path[walks, 0] + 2 < -2) & (path[walks, 0] > -8)) and path[-1, 0] > 0
    assert np.abs(path[:, 1] + 1.75).max() < 0.1 and np.allclose(path[:, 2], 0.7, atol=0.02)


def test_a_car_stops_for_someone_in_its_lane_and_a_second_bake_is_the_same(street):
    street.personae.transit.keeps_left = True
    car = make.add_vehicle(street.collection, "car", (-40, 1.75, 0))
    scenes.add_step(scenes.character("Ann", (0, 1.5, 0)), "idle", seconds=20)
    scenes.bake(10 * RATE)
    (first,) = tracks(car)
    assert -6 < first[-1, 0] < -2.1 - 1 and np.abs(first[:, 1] - 1.75).max() < 0.1
    assert tuple(car.location) == (-40, 1.75, 0)
    scenes.bake()
    assert np.allclose(tracks(car)[0], first, atol=1e-4)
    bpy.ops.personae.clear_bake()
    assert car.animation_data is None and tuple(car.matrix_world.translation) == (-40, 1.75, 0)


@pytest.mark.parametrize("form", ["CAST", "KEYED", "INSTANCED"])
def test_one_who_meets_a_car_head_on_goes_round_it(scene, form):
    slab("Lane", "crosswalk", -30, -3.5, 30, 3.5)  # both may use it
    slab("Start", "sidewalk", 30, -2.2, 31, -1.3)
    slab("Home", "square", -31, -2.2, -30, -1.3)
    make.add_vehicle(scene.collection, "car", (10, -1.75, 0))
    if form == "CAST":
        walker("Ann", (30.5, -1.75, 0), (-30.5, -1.75, 0))
    else:
        order = add_crowd(bpy.context, 1, where="Start", form=form).personae.crowd.orders.add()
        order.frame, order.kind, order.place = 1, "GO", "Home"
    scene.frame_end = 16 * scene.render.fps
    director = Director(finish(read_stage(scene, needs_cast=False)).stage)
    (car,), gaps = director.system(Transit).machinery.traffic.vehicles, []
    while director.tick < director.ticks:
        director.step()
        place = (director.system(Crowds).throng.crowd if form == "INSTANCED" else director.movers).place[-1]
        gaps.append(car.body.away(place))
    assert 0.25 < min(gaps) < 2 and place.real < 19


def test_the_bus_is_taken_only_when_it_is_faster(street):
    slab("A", "bus_stop", -42, -6, -38, -3.5, 0.125)
    slab("B", "bus_stop", 48, -6, 52, -3.5, 0.125)
    bpy.ops.personae.add_bus_line()
    far, near = walker("Far", (-43, -5, 0.12), (53, -5.5, 0.12)), walker("Near", (-45, -6.5, 0.12), (-25, -6.5, 0.12))
    assert not scenes.bake(46 * RATE)  # on foot, 96 m take over 70 s
    far, near, bus = tracks(far, near, bpy.data.objects["Bus"])
    assert np.allclose(far[-1, :2], (53, -5.5), atol=0.2) and near[:, 1].max() < -4 and near[-1, 0] > -25.2
    aboard = (far - bus)[np.abs(far[:, 0]) < 30]
    assert np.ptp(aboard, axis=0).max() < 0.15 and np.abs(aboard[:, 1]).max() < 1


def test_traffic_alone_bakes_in_a_scene_of_centimetres(street):
    street.unit_settings.scale_length = 0.01
    for obj in street.objects:
        obj.location, obj.scale = obj.location * 100, obj.scale * 100
    bpy.ops.personae.add_traffic(count=4)
    cars = list(bpy.data.collections["Traffic"].objects)
    assert len(cars) == 4 and not scenes.bake(5 * RATE)
    paths = tracks(*cars) / 100
    steps = np.diff(paths[..., 0], axis=1)
    straight = np.abs(steps) > 0.6
    assert straight.any() and np.abs(steps).max() * RATE < 11.1
    assert np.allclose(paths[:, 1:, 1][straight], -1.75 * np.sign(steps[straight]), atol=0.25)


def test_live_shows_traffic_and_a_crowd_and_gives_them_back(street):
    car = make.add_vehicle(street.collection, "car", (-40, -1.75, 0))
    add_crowd(bpy.context, 1, where="South")
    bpy.ops.personae.live()
    for _ in range(5):
        bpy.ops.personae.step_live()
    assert car.delta_location.x > 2
    bpy.ops.personae.discard_live()
    assert not car.delta_location.length


def test_a_door_opens_in_time_and_shuts_again(scene):
    scene.render.fps = RATE
    for y in (-3.5, 3.5):
        scenes.block("Wall", (0, y, 1.2), (0.2, 6, 2.4))
    door = smart(scenes.block("Leaf", (0, 0, 1.05), (0.05, 1, 2.1)), "DOOR")
    ann = walker("Ann", (-4, 1, 0), (4, 1, 0))
    assert not scenes.bake(10 * RATE)
    ann, leaf = tracks(ann, door)
    assert np.abs(leaf[np.abs(ann[:, 0]) < 0.4, 1]).min() > 0.9 and ann[-1, 0] > 3.8
    assert np.abs(leaf[[0, -1], 1]).max() < 1e-3


@pytest.mark.parametrize("has_queue", [False, True])
def test_a_door_swings_away_from_those_who_come(scene, has_queue):
    scene.render.fps = RATE
    for y in (-3.5, 3.5):
        scenes.block("Wall", (0, y, 1.2), (0.2, 6, 2.4))
    door = smart(scenes.block("Leaf", (0, -0.5, 1.05), (0.05, 1, 2.1)), "DOOR")
    door.data.transform(Matrix.Translation((0, 0.5 / door.scale.y, 0)))
    door.personae.smart.swings, door.personae.smart.has_queue = True, has_queue
    rigs = [walker(f"Ann{y}", (-4 - y / 2, y, 0), (4, y, 0)) for y in (-1, 1)[:1 + has_queue]]
    assert not scenes.bake((9 + 6 * has_queue) * RATE)
    paths = tracks(*rigs)
    angle = np.array([door.matrix_world.to_euler().z for _ in scenes.each_frame()])
    passes = np.sort((paths[..., 0] > 0).argmax(axis=1))
    assert angle[passes].max() < -1.4 and abs(angle[-1]) < 1e-3 and paths[:, -1, 0].min() > 3.5
    assert (np.diff(passes) > RATE).all()
    leaf = -0.5j + 1j * np.exp(1j * angle) * np.linspace(0, 1, 6)[:, None, None]
    assert np.abs(paths[..., :2] @ (1, 1j) - leaf).min() > 0.25


@pytest.mark.parametrize("form", ["INSTANCED", "KEYED"])
def test_a_crowd_queues_and_rides(scene, form):
    station_set.add_floor(scene.collection, "Hall", "floor", (-12, -4), (-4, 4))
    station_set.add_floor(scene.collection, "Top", "platform", (4, 10), (-4, 4), station_set.UPPER)
    station_set.add_escalator(scene.collection, "Up", 4, 0)
    crowd = add_crowd(bpy.context, 3, where="Hall", form=form, grouped=0)
    order = crowd.personae.crowd.orders.add()
    order.frame, order.kind, order.place = 1, "GO", "Top"
    scene.frame_end = 36 * scene.render.fps
    director = Director(finish(read_stage(scene, needs_cast=False)).stage)
    points = []
    while director.tick < director.ticks:
        director.step()
        points.append(np.c_[director.movers.place.real, director.movers.place.imag, director.slopes.heights])
    points = np.array(points) if form == "KEYED" else director.system(Crowds).trails(0, 36 * 6).points
    assert np.allclose(points[-1, :, 2], station_set.UPPER, atol=0.05), points[::len(points) // 8].round(1).tolist()
    riding = np.abs(points[..., 0]) < 2
    assert np.abs(points[..., 1][riding]).max() < 0.25 and (points[-1, :, 0] > 4).all()
    assert np.abs(points[..., 2] - station_set.UPPER * (points[..., 0] + 2.6) / 5.2)[riding].max() < 0.2
    assert np.diff(np.sort(riding.argmax(axis=0))).min() > len(points) * 1.5 / 36  # 1.5 s apart


def test_what_can_not_work_says_why(street):
    with pytest.raises(RuntimeError, match="needs two stops"):
        bpy.ops.personae.add_bus_line()
    make.add_vehicle(street.collection, "car", (0, 40, 0))
    make.add_signal(street.collection, (50, 5, 0))
    notes = scenes.bake(5)
    assert '"Car" stays where it is: it is not on a road' in notes and '"Signal" has no crosswalk' in notes
    lift = smart(scenes.block("Cabin", (30, 8, 1.2), (2, 2, 2.2)), "LIFT")
    with pytest.raises(RuntimeError, match='"Cabin" needs from 2 to 40 floors'):
        bpy.ops.personae.bake()
    lift.personae.smart.version = 2
    with pytest.raises(RuntimeError, match="newer Personae"):
        bpy.ops.personae.bake()
