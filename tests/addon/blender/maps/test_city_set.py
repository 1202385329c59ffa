import bpy
from support.maps import largest_island

from personae.addon.blender.examples.city_set import add_city
from personae.addon.blender.places.read import read_survey


def test_the_city_has_the_papers_places_and_leads_from_the_park_into_the_supermarket(scene):
    add_city(bpy.context, scene.collection)
    survey = read_survey(scene, bpy.context.evaluated_depsgraph_get())
    city = survey.walkable
    assert len(city.places) >= 256
    assert not survey.notes
    assert largest_island(city) > 0.98
    route = city.route((-10, -10, 0), (-6, 31, 0))
    assert "crosswalk" in {city.places[at].kind for at in route.places}
    assert [city.places[at].kind for at in city.lineage(route.places[-1])] == [
        "room", "floor", "building", "parcel", "block", "quarter", "city"]
