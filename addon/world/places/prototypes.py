"""The types of place and the free labels, as a JSON file gives them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

from ...errors import Refusal
from ...files import JsonFormat, is_version
from .place import MOVERS, plain

PRESET = Path(__file__).resolve().parents[3] / "presets" / "places" / "city.json"
FORMAT_VERSION = 1
MOST_ENTRIES = 1000
FORMAT = JsonFormat("list of place types", "Edit Types", 500 << 10)


@dataclass(frozen=True)
class Prototype:
    description: str = ""
    within: tuple[str, ...] = ()  # the types that it lies in; the levels between may be left out
    users: tuple[str, ...] = ()
    colour: tuple[float, ...] = (0.7, 0.7, 0.7)
    names: tuple[str, ...] = ()  # other words for it in the names of objects
    telling: bool = False  # a set that has an object so named was named for its places
    speed: float = 1.0
    activities: tuple[str, ...] = ()


@dataclass(frozen=True)
class Label:
    type: str = ""  # of an object that is named just this
    activities: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Prototypes:
    types: dict[str, Prototype]
    labels: dict[str, Label]  # by their plain words

    @cached_property
    def words(self) -> dict[str, str]:
        """The type that each word in a name means."""
        labelled = {word: label.type for word, label in self.labels.items() if label.type}
        return labelled | {plain(word): kind for kind, each in self.types.items() for word in (*each.names, kind)}

    def may_lie_in(self, kind: str, outer: str) -> bool:
        around = [kind]
        for each in around:  # grows on the way
            around += [above for above in self.types[each].within if above not in around]
        return outer in around


@cache
def shipped() -> Prototypes:
    return loads(PRESET.read_text(encoding="utf-8"), PRESET.name)


@lru_cache(4)
def loads(text: str, source: str) -> Prototypes:
    """`source` names the text in a refusal."""
    data = FORMAT.decode(text.removeprefix("\ufeff"), source)
    try:
        return _parse(data)
    except Refusal as refusal:
        raise Refusal(f'The place types in "{source}" can\'t be used: {refusal}') from None


def _parse(data: Any) -> Prototypes:
    if not isinstance(data, dict) or not is_version(data.get("version")):
        raise Refusal('it has no "version". Start from Edit Types in the Places panel')
    if data["version"] > FORMAT_VERSION:
        raise Refusal("it was made for a newer Personae. Update the add-on")
    types, labels = (data.get(key, {}) for key in ("types", "labels"))
    if not types or not all(isinstance(each, dict) and len(each) <= MOST_ENTRIES for each in (types, labels)):
        raise Refusal(f'"types" and "labels" must each hold up to {MOST_ENTRIES} entries by name, with at least one '
                      "type. Correct them")
    rules: dict[str, tuple[Callable[[Any], bool], str]] = {
        "description": (lambda value: isinstance(value, str), "text"),
        "within": (lambda value: _are_words(value) and set(value) <= set(types), "a list of types in this file"),
        "users": (lambda value: _are_words(value) and set(value) <= set(MOVERS), f"a list from {', '.join(MOVERS)}"),
        "colour": (lambda value: isinstance(value, list) and len(value) == 3
                   and all(_is_between(each, 0, 1) for each in value), "three numbers from 0 to 1"),
        "names": (_are_words, "a list of words"),
        "telling": (lambda value: isinstance(value, bool), "true or false"),
        "speed": (lambda value: _is_between(value, 0.01, 10), "a number from 0.01 to 10"),
        "activities": (_are_words, "a list of motions"),
        "type": (lambda value: isinstance(value, str) and value in types, "a type in this file"),
    }
    return Prototypes({name: _entry(Prototype, name, fields, rules) for name, fields in types.items()},
                      {plain(name): _entry(Label, name, fields, rules) for name, fields in labels.items()})


def _entry(kind: type, name: str, fields: Any, rules: dict[str, tuple[Callable[[Any], bool], str]]) -> Any:
    if not isinstance(fields, dict) or not plain(name) or not name.isprintable():
        raise Refusal(f'"{name[:60]}" needs a name, and its fields in braces. Correct it')
    for field, value in fields.items():
        if field not in kind.__annotations__:
            raise Refusal(f'"{name[:60]}" has a field "{field[:60]}". Use only {", ".join(kind.__annotations__)}')
        if not rules[field][0](value):
            raise Refusal(f'"{field}" of "{name[:60]}" must be {rules[field][1]}. Correct it')
    return kind(**{field: tuple(value) if isinstance(value, list) else value for field, value in fields.items()})


def _are_words(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(each, str) for each in value)


def _is_between(value: Any, least: float, most: float) -> bool:
    return type(value) in (int, float) and least <= value <= most
