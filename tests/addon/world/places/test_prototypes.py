import pytest

from personae.addon.errors import Refusal
from personae.addon.motion.catalog import MOTIONS
from personae.addon.world.places.names import read_name
from personae.addon.world.places.prototypes import loads, shipped


@pytest.mark.parametrize(("name", "kind", "labels"), [
    ("sidewalk_03.001", "sidewalk", ()), ("TR01", "sidewalk", ()), ("RUE_VH01_INT", "street", ()),
    ("BusStop2", "bus_stop", ()), ("Parcel 4 (Park, quiet)", "parcel", ("park", "quiet")),
    ("Supermarket", "room", ("supermarket",)), ("Street lamp", "", ()), ("Park_bench.002", "", ()), ("", "", ()),
])
def test_names(name, kind, labels):
    assert read_name(name, shipped()) == (kind, labels)


def test_the_shipped_activities_are_motions():
    entries = *shipped().types.values(), *shipped().labels.values()
    assert {name for entry in entries for name in entry.activities} <= set(MOTIONS)


@pytest.mark.parametrize(("text", "words"), [
    ("{", "line 1"), ("[" * 100_000, "not a list"), ("[]", "version"), ('{"version": 2}', "newer"),
    ('{"version": 1, "types": {"a": {"users": ["horse"]}}}', '"users" of "a"'),
    ('{"version": 1, "types": {"a": {"speed": NaN}}}', '"speed" of "a"'),
    ('{"version": 1, "types": {"a": {"within": ["b"]}}}', "types in this file"),
], ids=range(7))
def test_a_bad_file_is_refused(text, words):
    with pytest.raises(Refusal, match=f'"Mine".*({words})'):
        loads(text, "Mine")
