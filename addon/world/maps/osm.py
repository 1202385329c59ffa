"""Reads OpenStreetMap files: XML from the site, JOSM or Overpass, and Overpass JSON, plain or compressed."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.parsers import expat

from ...errors import Refusal
from ...files import has_word
from ...progress import Work
from .unpacking import AGAIN, CHUNK, unpacked

MOST_DEPTH = 8
MOST_LETTERS = 255  # of a tag, as in OpenStreetMap itself

Tags = dict[str, str]


@dataclass
class Way:
    nodes: list[str]
    tags: Tags


@dataclass
class Relation:
    members: list[tuple[str, str, str]]  # type, id and role
    tags: Tags


@dataclass
class Extract:
    nodes: dict[str, complex] = field(default_factory=dict)  # longitude + i latitude, or metres once it is projected
    node_tags: dict[str, Tags] = field(default_factory=dict)
    ways: dict[str, Way] = field(default_factory=dict)
    relations: dict[str, Relation] = field(default_factory=dict)
    bounds: list[complex] = field(default_factory=list)  # corners of what was asked for


def read_extract(path: Path) -> Work[Extract]:
    data = yield from unpacked(path)
    reader = _Reader(path.name)
    try:
        if data[:256].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{"):
            if not has_word(data, '"elements"'):
                kind = "GeoJSON" if has_word(data[:4096], '"FeatureCollection"') else "JSON of another kind"
                raise Refusal(f'"{path.name}" is {kind}, and no OpenStreetMap file. {AGAIN}, or as raw data from '
                              "Overpass")
            reader.take_json(json.loads(data, parse_int=str, parse_float=str, parse_constant=str))
        else:
            yield from reader.take_xml(data.removeprefix(b"\xef\xbb\xbf").lstrip())
    except (expat.ExpatError, json.JSONDecodeError, UnicodeError) as error:
        raise Refusal(f'"{path.name}" is damaged, or no OpenStreetMap file: {error}. {AGAIN}') from error
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise Refusal(f'"{path.name}" is not laid out or encoded as an OpenStreetMap file. {AGAIN}') from error
    if (remark := " ".join(str(reader.remark).split())).startswith("runtime error"):
        raise Refusal(f'"{path.name}" is not whole: Overpass gave up ({remark[:100]}). Ask it for a smaller district')
    return reader.extract


class _Reader:
    """Takes elements as they open and close. Those of JSON are handed over as XML has them."""

    def __init__(self, name: str) -> None:
        self.extract, self._name, self._depth = Extract(), name, 0
        self._tags: Tags = {}
        self._nodes: list[str] = []
        self._members: list[tuple[str, str, str]] = []
        self._node = ""
        self.remark = ""  # where Overpass says that it stopped early

    def take_xml(self, data: bytes) -> Work[None]:
        parser = expat.ParserCreate()
        if remark := re.search(rb"<remark>([^<]*)", data[-4096:]):
            self.remark = remark[1].decode(errors="replace")
        parser.StartElementHandler, parser.EndElementHandler = self._open, self._close
        parser.StartDoctypeDeclHandler = self._refuse_doctype
        for at in range(0, len(data), CHUNK):
            parser.Parse(data[at:at + CHUNK], False)
            yield at / len(data)
        parser.Parse(b"", True)

    def take_json(self, document: dict[str, Any]) -> None:
        self.remark = document.get("remark") or ""
        self._take("bounds", document.get("bounds", {}), 1)
        for element in document["elements"]:
            self._take(element["type"], element, 1)
            for key, value in element.get("tags", {}).items():
                self._take("tag", {"k": key, "v": value}, 2)
            refs, points = element.get("nodes", []), element.get("geometry", [])
            for at in range(max(len(refs), len(points))):
                point = points[at] if at < len(points) else None
                self._take("nd", (point or {}) | ({"ref": refs[at]} if at < len(refs) else {}), 2)
            for member in element.get("members", ()):
                self._take("member", member, 2)
                for point in member.get("geometry", ()):
                    self._take("nd", point or {}, 3)

    def _take(self, kind: str, fields: dict[str, Any], depth: int) -> None:
        self._depth = depth
        self._open(kind, {key: value for key, value in fields.items() if isinstance(value, str)})

    def _refuse_doctype(self, *_declaration: object) -> None:
        raise Refusal(f'"{self._name}" has a DOCTYPE, as web pages do and maps don\'t. {AGAIN}')

    def _close(self, _kind: str) -> None:
        self._depth -= 1

    def _open(self, kind: str, fields: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > MOST_DEPTH:
            raise Refusal(f'"{self._name}" is nested over {MOST_DEPTH} deep, which no map is. {AGAIN}')
        if self._depth == 1 and kind != "osm":
            raise Refusal(f'"{self._name}" holds <{kind[:40]}>, and no OpenStreetMap data. {AGAIN}')
        if self._depth == 2:
            self._open_element(kind, fields)
        elif kind == "tag" and "k" in fields:
            value = " ".join(fields.get("v", "")[:MOST_LETTERS].replace("\0", " ").split())
            self._tags[fields["k"].strip()] = value.encode(errors="replace").decode()
            if self._node:
                self.extract.node_tags[self._node] = self._tags
        elif kind == "nd":
            self._nodes.append(self._locate(fields))
        elif kind == "member":
            self._members.append((fields.get("type", ""), fields.get("ref", ""), fields.get("role", "")))
            self._nodes = []  # Overpass can give a member's shape in place
            if fields.get("type") == "way" and not self.extract.ways.get(fields.get("ref", ""), Way([], {})).nodes:
                self.extract.ways[fields.get("ref", "")] = Way(self._nodes, {})

    def _open_element(self, kind: str, fields: dict[str, str]) -> None:
        extract, key = self.extract, fields.get("id", "")
        self._nodes, self._members, self._tags, self._node = [], [], {}, ""
        if fields.get("action") == "delete" or fields.get("visible") == "false":
            return
        if kind == "node":
            self._node = self._locate(fields | {"ref": key})
        elif kind == "way":
            self._tags = extract.ways[key].tags if key in extract.ways else {}  # Overpass repeats ways without tags
            extract.ways[key] = Way(self._nodes, self._tags)
        elif kind == "relation":
            extract.relations[key] = Relation(self._members, self._tags)
        elif kind == "bounds" and {"minlon", "minlat", "maxlon", "maxlat"} <= fields.keys():
            extract.bounds += [self._degrees(fields[f"{end}lon"], fields[f"{end}lat"]) for end in ("min", "max")]

    def _locate(self, fields: dict[str, str]) -> str:
        """The node's id, which is its position if it has no other."""
        key = fields.get("ref", "")
        if "lat" in fields and "lon" in fields:
            place = self._degrees(fields["lon"], fields["lat"])
            self.extract.nodes[key := key or str(place)] = place
        return key

    def _degrees(self, longitude: str, latitude: str) -> complex:
        try:
            place = complex(float(longitude.replace(",", ".")), float(latitude.replace(",", ".")))
        except ValueError:
            place = complex("nan")
        if not (abs(place.real) <= 180 and abs(place.imag) <= 90):
            raise Refusal(f'"{self._name}" has a point at latitude "{latitude[:20]}" and longitude "{longitude[:20]}", '
                          f"which is not on Earth. {AGAIN}")
        return place
