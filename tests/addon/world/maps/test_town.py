import numpy as np
import pytest
from support.maps import crossroads, kinds_at, largest_island, walkable_of

from personae.addon.errors import Refusal
from personae.addon.progress import finish
from personae.addon.world.maps.district import District
from personae.addon.world.maps.drawing import Drawing
from personae.addon.world.maps.osm import Relation
from personae.addon.world.maps.town import build_town


def passed(walkable, route):
    return {walkable.places[at].kind for at in route.places}


def test_roads_without_tags_get_sidewalks_and_crossings_that_lead_to_the_park():
    town = walkable_of(crossroads())
    assert kinds_at(town, 0, 30 + 1j, 30 + 4j, 6.5 + 1j) == ["junction", "road", "sidewalk", "crosswalk"]
    assert largest_island(town) == 1
    assert passed(town, town.route((-40, -4, 0), (25, 25, 0))) == {"sidewalk", "crosswalk", "path", "park"}
    assert town.heights([(-20, -20, 50)]) == pytest.approx(33 * 0.3048)


@pytest.mark.parametrize(("tags", "left", "right"), [
    ({"sidewalk": "left"}, True, False), ({"sidewalk:right": "yes", "sidewalk:left": "no"}, False, True),
    ({"sidewalk": "left", "oneway": "-1", "lanes": "2"}, True, False), ({"sidewalk:both": "yes"}, True, True),
    ({"highway": "motorway", "lanes": "2"}, False, False)])
def test_sidewalks_lie_where_the_road_says(tags, left, right):
    drawing = Drawing()
    drawing.way((-50, 50), **{"highway": "secondary", **tags})
    assert [kind == "sidewalk" for kind in kinds_at(walkable_of(drawing), 20 + 4j, 20 - 4j)] == [left, right]


def test_people_walk_on_a_quiet_road_that_has_no_sidewalks():
    town = walkable_of(crossroads(sidewalk="no"))
    assert passed(town, town.route((-45, 0, 0), (0, -45, 0))) == {"shared_street"}


def test_drawn_sidewalks_are_not_doubled_and_are_crossed_where_the_map_says():
    drawing = Drawing()
    drawing.way((-50, -30, 30, 50), highway="primary")
    for side in 8j, -8j:
        drawing.way((side - 50, side + 30, side + 50), highway="footway", footway="sidewalk")
    drawing.way((30 + 8j, 30, 30 - 8j), highway="footway", footway="crossing")
    town = walkable_of(drawing)
    assert kinds_at(town, 4j, 8j, 30 + 1j) == ["", "sidewalk", "crosswalk"]
    assert town.route((0, 8, 0), (0, -8, 0)).points[:, 0].max() > 28


def test_a_crossing_node_makes_a_crosswalk():
    drawing = Drawing()
    drawing.way((-50, 20, 50), highway="primary")
    drawing.node(20, highway="crossing")
    assert kinds_at(walkable_of(drawing), 20 + 2j, 20 - 2j, 2j, -48 + 2j) == ["crosswalk"] * 2 + ["road"] * 2


@pytest.mark.parametrize("keeps_left", [False, True])
def test_cars_keep_to_their_side_and_their_way(keeps_left):
    drawing = crossroads()
    drawing.way((-50 + 80j, 50 + 80j), highway="primary", oneway="-1", lanes="3")
    town, side = walkable_of(drawing, keeps_left), 1.6 if keeps_left else -1.6
    lanes = town.place_at([(30, side, 0), (30, -side, 0), (0, 84.5, 0), (0, 75.5, 0)])
    assert [town.places[at].direction for at in lanes] == [1, -1, -1, -1]
    assert "junction" in passed(town, town.route((-40, side, 0), (-side, 40, 0), "bus"))


def test_a_multipolygon_in_pieces_keeps_its_courtyard():
    drawing = crossroads()
    outer = drawing.way((60 + 60j, 90 + 60j, 90 + 90j)), drawing.way((60 + 60j, 60 + 90j, 90 + 90j))
    members = [*(("way", key, "outer") for key in outer), ("way", drawing.box(70 + 70j, 80 + 80j), "inner"),
               ("way", "missing", "inner")]
    drawing.extract.relations["1"] = Relation(members, {"type": "multipolygon", "building": "yes"})
    assert kinds_at(walkable_of(drawing), 65 + 80j, 85 + 65j, 75 + 75j) == ["building", "building", ""]


def test_a_way_is_broken_where_nodes_are_missing():
    drawing = Drawing()
    drawing.way((-140, -100, 30j, 100, 140), highway="primary")
    del drawing.extract.nodes[drawing.node(30j)]
    assert kinds_at(walkable_of(drawing), -120 + 1j, 1j, 120 + 1j) == ["road", "", "road"]


@pytest.mark.parametrize(("approach", "bridge"), [("steps", "footway"), ("footway", "footway"), ("primary", "primary")])
def test_a_bridge_leads_over_a_motorway(approach, bridge):
    drawing = Drawing()
    drawing.way((-100, 100), highway="motorway", lanes="3")
    drawing.way((-12j, 12j), highway=bridge, bridge="yes", layer="1")
    for side in 1j, -1j:
        drawing.way((12 * side, 90 * side), highway=approach)
    town, x = walkable_of(drawing), 4.4 * (bridge == "primary")
    route = town.route((x, -80, 0), (x, 80, 0))
    assert route.length == pytest.approx(160, abs=1)
    assert "crosswalk" not in passed(town, route)
    assert town.heights([(x, 0.1, 6), (x, 0.1, 0)]) == pytest.approx([5.2, -0.1], abs=0.01)
    assert town.route((-90, 0, 0), (90, 0, 0), "bus").length == pytest.approx(180)
    if bridge == "primary":
        assert town.route((1.6, -80, 0), (1.6, 80, 0), "car").length == pytest.approx(160, abs=1)


def test_a_long_tunnel_is_left_out_and_a_passage_keeps_its_building():
    drawing = crossroads()
    drawing.way((-100 + 100j, 100 + 100j), highway="primary", tunnel="yes")
    drawing.way((-20 - 5j, -20 - 40j), highway="footway", tunnel="building_passage")
    town = walkable_of(drawing)
    assert kinds_at(town, 101j, -20 - 20j) == ["", "path"]
    assert kinds_at(town, -20 - 20j, height=11) == ["building"]


def test_too_long_a_network_is_refused():
    drawing = Drawing()
    for row in range(101):
        drawing.way((-2000 + 20j * row, 2000 + 20j * row), highway="footway")
    with pytest.raises(Refusal, match="over 400 km"):
        finish(build_town(District(drawing.extract, (-2500 - 2500j, 2500 + 2500j))))


def test_too_many_corners_are_refused(monkeypatch):
    monkeypatch.setattr("personae.addon.world.maps.town.MOST_CORNERS", 20)
    with pytest.raises(Refusal, match="over 20 corners"):
        walkable_of(crossroads())


@pytest.mark.parametrize("seed", range(4))
def test_crooked_towns_are_connected(seed):
    rng, drawing = np.random.default_rng(seed), Drawing()
    grid = 45 * (np.arange(-2, 2)[:, None] + 1j * np.arange(-2, 2)) + rng.uniform(-14, 14, (4, 4, 2)) @ (1, 1j)
    for line in (*grid, *grid.T):
        drawing.way(line, highway=str(rng.choice(["residential", "primary", "footway", "living_street"])),
                    lanes=str(rng.integers(1, 5)), oneway=str(rng.choice(["yes", "no"])))
    assert largest_island(walkable_of(drawing)) > 0.99
