import bz2
import gzip
import io
import json
import lzma
import random
import zipfile

import numpy as np
import pytest
from support.maps import as_xml, crossroads

from personae.addon.errors import Refusal
from personae.addon.progress import finish
from personae.addon.world.maps import osm
from personae.addon.world.maps.district import lay_flat, project
from personae.addon.world.maps.town import build_town
from personae.addon.world.maps.values import amount

XML = as_xml(crossroads())


@pytest.fixture
def read(tmp_path):
    def read(data):
        (tmp_path / "map.osm").write_bytes(data.encode() if isinstance(data, str) else data)
        return finish(osm.read_extract(tmp_path / "map.osm"))

    return read


def zipped(data):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("town.osm", data)
        archive.writestr("__MACOSX/._town.osm", "")
    return file.getvalue()


def shapes(extract):
    return [([extract.nodes[key] for key in way.nodes], way.tags) for way in extract.ways.values()]


@pytest.mark.parametrize("save", [
    gzip.compress, bz2.compress, lzma.compress, zipped, lambda data: b"\xef\xbb\xbf\r\n" + data.replace(b"\n", b"\r\n"),
    lambda data: data.decode().replace("UTF-8", "UTF-16").encode("utf-16"),
    lambda data: data.replace(b'id="', b'id="-').replace(b'ref="', b'ref="-'),
    lambda data: data.replace(b"</osm>", b'<way id="9" action="delete"><nd ref="1"/><nd ref="4"/></way></osm>'),
    lambda data: data.replace(b"</osm>", b'<way id="1"><nd ref="1"/><nd ref="2"/><nd ref="3"/></way></osm>'),
])
def test_a_file_reads_the_same_however_it_was_saved(read, save):
    assert shapes(read(save(XML.encode()))) == shapes(read(XML))


def test_overpass_json_with_shapes_in_place_reads_as_xml_does(read):
    expected = shapes(read(XML))
    ways = [{"type": "way", "id": at, "tags": tags, "geometry": [{"lon": p.real, "lat": p.imag} for p in points]}
            for at, (points, tags) in enumerate(expected)]
    assert shapes(read(json.dumps({"elements": ways}))) == expected


@pytest.mark.parametrize(("data", "cause"), [
    ('<!DOCTYPE osm [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><osm>&b;</osm>', "DOCTYPE"),
    ("<osm>" + "<a>" * 100, "nested"), ('{"elements":' + "[" * 100_000, "not laid out"), ("", "empty"),
    (XML[:400], "damaged"), ("<gpx/>", "<gpx>"), (b"\0\0\0\r\n\tOSMHeader", "PBF"),
    (XML.replace('lat="48.0', 'lat="nan', 1), "not on Earth"), (gzip.compress(XML.encode())[:90], "can't be read"),
    (XML.replace("</osm>", "<remark> runtime error: Query timed out </remark></osm>"), "not whole.*timed out"),
    ('{"elements": [], "remark": "runtime error: out of memory"}', "not whole"),
    ('{"type": "FeatureCollection", "features": []}', "GeoJSON"),
    ('{"elements": [{"type": "node", "id": 1, "lat": NaN, "lon": 0}]}', "not on Earth"),
], ids=range(13))
def test_what_is_no_map_is_refused_with_its_cause(read, data, cause):
    with pytest.raises(Refusal, match=f"map.osm.*{cause}"):
        read(data)


def test_a_small_file_that_unpacks_too_large_is_refused(read):
    with pytest.raises(Refusal, match="over 64 MB"):
        read(gzip.compress(bytes(1 << 20)) * 2000)


def test_a_large_archive_is_refused_by_its_start(tmp_path):
    packed = bz2.compress(random.Random(0).randbytes(1 << 17) + bytes(7 << 17))
    (tmp_path / "state.osm.bz2").write_bytes(packed * 5 + bytes(len(packed) * 100))  # it would fail on the zeros
    with pytest.raises(Refusal, match="over 64 MB"):
        finish(osm.read_extract(tmp_path / "state.osm.bz2"))


def test_damaged_files_are_made_or_refused(read):
    chance, words = random.Random(1), XML.split('"')
    odd = [*words[1::2], "", "-1", "1e400", "90", "0", "yes", "oneway", "bridge", "lanes", "width", "steps", "area"]
    made = 0
    for _ in range(24):
        changed = list(words)
        for _ in range(3):
            changed[chance.randrange(5, len(words), 2)] = chance.choice(odd)
        try:
            made += bool(finish(build_town(lay_flat(read('"'.join(changed)), "map.osm", 200))).groups)
        except Refusal:
            continue
    assert 5 < made < 24


@pytest.mark.parametrize(("text", "metres"), [
    ("12", 12), ("12,5 m", 12.5), ("40 ft", 12.192), ("6'8\"", 2.032), ("350cm", 3.5), ("3;4", 3), ("10-12", 10),
    ("\uff11\uff12", 12), ("~9m", 9), ("tall", 7), ("-3", 7), ("0", 7)])
def test_lengths_are_read_in_any_unit(text, metres):
    assert amount({"height": text}, "height", 7) == pytest.approx(metres)


def test_degrees_are_as_long_as_on_the_ellipsoid():
    """At 60°, a degree of longitude is 55,800 m and one of latitude 111,412 m."""
    assert project(np.array([10.01 + 60j, 10 + 60.01j]), 10 + 60j) == pytest.approx([558, 1114.12j], abs=0.1)


@pytest.mark.parametrize(("latitude", "longitude", "keeps_left"), [
    (0, 0, False), (78.2, 15.6, False), (-16.8, 180, True), (51.5, -0.1, True), (35.7, 139.7, True), (48.9, 2.3, False),
    (37.5, 127, False), (-33.9, 151.2, True)])
def test_a_map_has_its_size_and_its_side_of_the_road_anywhere(read, latitude, longitude, keeps_left):
    district = lay_flat(read(as_xml(crossroads(), latitude, longitude)), "", 2000)
    assert district.box[1] - district.box[0] == pytest.approx(130 + 130j, rel=0.007)
    assert district.keeps_left == keeps_left


def test_a_clockwise_roundabout_means_keeping_left(read):
    drawing = crossroads()
    drawing.way((60, 70 + 10j, 80, 70 - 10j, 60), highway="primary", junction="roundabout")
    assert lay_flat(read(as_xml(drawing)), "", 2000).keeps_left


def test_a_map_is_cut_to_its_bounds(read):
    bounds = '<bounds minlat="47.9999" maxlat="48.0001" minlon="10.9999" maxlon="11.0001"/></osm>'
    town = finish(build_town(lay_flat(read(XML.replace("</osm>", bounds)), "", 2000)))
    corners = np.concatenate([part.triangles for parts in town.groups.values() for part in parts])
    assert np.abs(corners[..., 1]).max() == pytest.approx(11.1 + 15, abs=0.2)
