import bpy
import numpy as np
import pytest
from support.maps import as_xml, crossroads, kinds_at, largest_island
from support.scenes import bake, character, hips
from support.shared import shared

from personae.addon.blender.maps.importing import import_map
from personae.addon.blender.places.read import read_survey
from personae.addon.blender.trees.grow import grow


@pytest.fixture
def file(tmp_path):
    (tmp_path / "town.osm").write_text(as_xml(crossroads()), encoding="utf-8")
    return tmp_path / "town.osm"


def survey():
    return read_survey(bpy.context.scene, bpy.context.evaluated_depsgraph_get())


def test_a_map_is_tagged_named_and_credited_in_the_scenes_units(scene, file):
    scene.unit_settings.scale_length = 0.01
    assert bpy.ops.personae.import_map(filepath=str(file)) == {"FINISHED"}
    town = survey().walkable
    assert not survey().notes
    assert kinds_at(town, 3000 + 100j, 3000 + 400j, -2500 + 400j) == ["road", "sidewalk", "bus_stop"]
    assert all(town.named(name) for name in ("東通り", "شارع النيل", "парк"))
    assert {town.places[at].kind for at in town.named("supermarket")} == {"building", "sidewalk"}
    assert scene.objects["Bench"].personae.prop.kind == "SEAT"
    assert "OpenStreetMap contributors" in scene.objects["Attribution"].data.body
    assert "ODbL" in scene.objects["town Map"]["attribution"]


def test_one_who_is_told_to_go_to_the_park_gets_there_by_the_crosswalk(scene, file):
    bpy.ops.personae.import_map(filepath=str(file))
    rig = character(at=(14, -4.4, 0))
    rig.personae.tree = grow("Errand", {"node": "GoTo", "place": "park", "runs": True})
    bake(560)
    path = np.array(hips(rig, range(1, 561, 4)))[:, :2]
    kinds = kinds_at(survey().walkable, *(path @ (1, 1j)))
    assert (np.abs(path[-1] - 21) < 9.1).all()
    assert "crosswalk" in kinds
    assert not {"road", "junction"} & set(kinds)


def test_cancelling_or_a_refusal_changes_nothing(scene, file):
    work = import_map(bpy.context, file, 2000, "AUTO")
    while len(scene.objects) < 3:
        next(work)
    work.close()
    file.write_text("<osm/>")
    with pytest.raises(RuntimeError, match="no streets or buildings"):
        bpy.ops.personae.import_map(filepath=str(file))
    assert not (*bpy.data.objects, *bpy.data.meshes, *bpy.data.materials, *bpy.data.collections)


def test_a_real_district_is_connected(scene):
    bpy.ops.personae.import_map(filepath=str(shared("data/osm/seattle_northgate.osm")))
    town = survey().walkable
    assert largest_island(town) > 0.98
    assert sum(place.kind == "bus_stop" for place in town.places) == 4
    assert sum(obj.name.startswith("Bench") for obj in scene.objects) >= 20  # of 22
