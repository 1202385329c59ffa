"""What the tags of a highway say of its use and its width."""

from dataclasses import dataclass, field

import numpy as np

from .osm import Tags
from .values import amount, says

LANE, SIDEWALK, PATH = 3.2, 2.4, 2.4
ROADS = {"motorway", "trunk", "primary", "secondary", "tertiary", "unclassified", "residential", "road", "busway",
         "service"}
PATHS = {"footway": PATH, "path": PATH, "steps": PATH, "bridleway": PATH, "track": 3.0, "cycleway": PATH,
         "pedestrian": 6.0, "living_street": 5.5, "platform": PATH}
HIDDEN_PARKING = ("underground", "multi-storey", "rooftop")


@dataclass(eq=False)
class Line:
    """A stretch of a way. A road's traffic goes along it, or both ways."""

    nodes: list[str]
    points: np.ndarray
    tags: Tags
    kind: str  # a type of place
    width: float
    lanes: tuple[int, int] = (0, 0)  # along it and against it
    sidewalks: tuple[bool, bool] = (False, False)  # to be laid on its left and its right
    is_shared: bool = False  # a quiet road without sidewalks, on which people walk
    meets_road: bool = False
    heights: np.ndarray = field(default_factory=lambda: np.zeros(0))  # of its points, once bridges are raised

    @property
    def is_road(self) -> bool:
        return self.kind == "road"

    @property
    def is_minor(self) -> bool:
        return self.tags["highway"] == "service"

    @property
    def is_passage(self) -> bool:
        return says(self.tags, "tunnel") or says(self.tags, "covered")

    @property
    def is_fast(self) -> bool:
        return self.tags["highway"].startswith("motorway") or says(self.tags, "motorroad")


def kind_of(tags: Tags) -> str:
    """The type of place that a way is, if it is one that is in the open."""
    highway = tags.get("highway", "")
    if says(tags, "area") or says(tags, "indoor") or tags.get("parking") in HIDDEN_PARKING:
        return ""
    if says(tags, "tunnel") and tags.get("level", "").startswith("-") and highway in PATHS:  # a station's corridor
        return ""
    if highway.removesuffix("_link") in ROADS:
        return "road"
    if highway not in PATHS:
        return ""
    if tags.get("foot") == "no" or (highway == "cycleway" and tags.get("foot") == "use_sidepath"):
        return "cycle_path"
    if tags.get("footway") in ("sidewalk", "traffic_island") or is_crossing(tags):
        return "sidewalk"
    return {"steps": "stairs", "living_street": "shared_street"}.get(highway, "path")


def is_crossing(tags: Tags) -> bool:
    return "crossing" in (tags.get(key) for key in ("highway", "footway", "path", "cycleway")) and (
        tags.get("crossing") != "no")


def is_marked(tags: Tags) -> bool:
    return is_crossing(tags) and tags.get("crossing") not in ("unmarked", "informal") and (
        tags.get("crossing:markings") != "no")


def has_signals(tags: Tags) -> bool:
    return "traffic_signals" in (tags.get("highway"), tags.get("crossing")) or says(tags, "crossing:signals")


def line_of(nodes: list[str], points: np.ndarray, tags: Tags) -> Line:
    kind = kind_of(tags)
    if kind != "road":
        width = np.clip(amount(tags, "width", PATHS[tags["highway"]]), 1.8, 20)
        return Line(nodes, points, tags, kind, 3.0 if is_crossing(tags) else float(width))
    implied = tags.get("junction") in ("roundabout", "circular") or tags["highway"] == "motorway"
    one_way = tags.get("oneway", "yes" * implied) in ("yes", "true", "1", "-1", "reverse")
    count = int(np.clip(amount(tags, "lanes", 1 if one_way else 2), 1 if one_way else 2, 12))
    against = amount(tags, "lanes:backward") or count - amount(tags, "lanes:forward", count - count // 2)
    against = 0 if one_way else int(np.clip(against, 1, count - 1))
    usual = max(count * (2.8 if tags["highway"] == "service" else LANE), 3.8)
    width = float(np.clip(amount(tags, "width", usual), max(2.8 * count, 3.4), 6 * count))
    return Line(nodes, points, tags, kind, width, (count - against, against))


def sidewalk_tag(tags: Tags, side: str) -> bool | None:
    """Whether the road is said to have a sidewalk on this side that is not drawn by itself."""
    value = tags.get(f"sidewalk:{side}") or tags.get("sidewalk:both") or tags.get("sidewalk")
    return None if value in (None, "separate") else value in ("yes", "both", side)
