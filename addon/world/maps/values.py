"""Numbers and names as mappers write them."""

import re
import unicodedata

from .osm import Tags

_AMOUNT = re.compile(r"(\d{1,6}(?:[.,]\d+)?|\.\d+)\s*([a-z]+|''|['\"])?")
_METRES = {"km": 1000, "cm": 0.01, "mm": 0.001, "yd": 0.9144, "mi": 1609.344,
           **dict.fromkeys(("'", "ft", "feet", "foot"), 0.3048),
           **dict.fromkeys(('"', "''", "in", "inch", "inches"), 0.0254)}
_MARKS = {0x2019: "'", 0x2032: "'", 0x201D: '"'}


def amount(tags: Tags, key: str, default: float = 0.0) -> float:
    """A count, or a length in metres. Of a list or a range, the first."""
    text = unicodedata.normalize("NFKC", tags.get(key, "")).lower().translate(_MARKS)
    parts = _AMOUNT.findall(text.split(";")[0])
    if not parts or text.startswith("-"):
        return default
    in_inches = len(parts) > 1 and _METRES.get(parts[0][1]) == _METRES["ft"] != _METRES.get(parts[1][1]) and (
        "-" not in text or parts[1][1])
    first = float(parts[0][0].replace(",", ".")) * _METRES.get(parts[0][1], 1)
    return first + (float(parts[1][0].replace(",", ".")) * _METRES["in"] if in_inches else 0) or default


def says(tags: Tags, key: str) -> bool:
    return tags.get(key, "no") not in ("no", "false", "0", "none", "")


def name_of(tags: Tags, default: str = "") -> str:
    return tags.get("name") or tags.get("name:en") or default


def labels_of(tags: Tags) -> tuple[str, ...]:
    """What else a tree may call it."""
    words = (tags.get(key, "yes") for key in ("shop", "amenity", "leisure", "tourism", "building", "name:en"))
    return tuple(dict.fromkeys(word for word in words if word not in ("yes", "no", "vacant", "")))
