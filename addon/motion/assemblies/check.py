"""What a motion's file may hold. Each refusal says where the fault is, and what would do."""

import difflib
import json
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from ...errors import Refusal
from ..anatomy import KINDS, axes_of, joints_of, takes_landmark
from ..landmarks import LANDMARKS
from ..parts import PARTS
from .assembly import Assembly, Library, unfold

FORMAT_VERSION = 1
MOST_PHASES = 64
MOST_MOVES = 200  # in a phase
MOST_INCLUDED = 64
SHORTEST = 0.01  # seconds of a phase
NAME = re.compile(r"[a-z0-9_]{1,63}")

_TEXTS = {"label": 64, "description": 400, "category": 32}  # their greatest lengths
_CHOICES = {"mode": ("once", "iterated", "held"), "target": ("none", "optional", "required"), "kind": KINDS}
_SETTINGS = ("speed", "seconds", "distance", "destination", "ending", "angle", "times", "side")
_MOST = {"flex": 360, "abduct": 360, "twist": 360, "heel": 180, "elbow": 180, "forward": 3, "left": 3, "up": 3}


def check(data: Any) -> None:
    """Of the JSON of one motion."""
    if not isinstance(data, dict) or "version" not in data:
        raise Refusal('it is not a motion, having no "version". Choose a file made by Export Motion')
    if data.keys().isdisjoint(("parts", "phases")):
        raise Refusal('it is not a motion, having no "phases". Choose a file made by Export Motion')
    _number(data, "version", 1, 1_000_000, whole=True)
    if data["version"] > FORMAT_VERSION:
        raise Refusal(f"it is of version {_shown(data['version'])}, from a newer Personae. Update the add-on")
    _keys(data, ("version", "name", "label", "description", "parts", "phases"), Assembly.__dataclass_fields__)
    _name(data, "name")
    _name(data, "script")
    for key, longest in _TEXTS.items():
        _text(data, key, longest, may_be_empty=key == "description")
    for key, choices in _CHOICES.items():
        _choice(data, key, choices)
    _flag(data, "partner")
    _number(data, "times", 1, 1000, whole=True)
    _number(data, "seconds", SHORTEST, 3600)
    _number(data, "recovery", 0.05, 10)
    for setting in _list(data, "settings", 0, len(_SETTINGS)):
        _choice({"settings": setting}, "settings", _SETTINGS)
    with _within('"parts"'):
        _keys(data["parts"], (), PARTS)
        for part in data["parts"]:
            _choice(data["parts"], part, ("essential", "optional"))
    phases = _list(data, "phases", 1, MOST_PHASES)
    for number, phase in enumerate(phases, 1):
        with _within(f"phase {number}"):
            _check_phase(phase, data.get("kind", "human"))
    if "loop" in data:
        first, last = _list(data, "loop", 2, 2)
        _number({"loop": first}, "loop", 0, len(phases) - 1, whole=True)
        _number({"loop": last}, "loop", first, len(phases) - 1, whole=True)


def check_script(assembly: Assembly, shipped: Library) -> None:
    """A file can only name a script that a shipped motion has, and must give that script what it expects."""
    alike = [each for each in shipped.values() if (each.script, each.kind) == (assembly.script, assembly.kind)]
    if not alike:
        raise Refusal(
            f'there is no script "{assembly.script}" for a {assembly.kind}. '
            'Start from a shipped motion, or update Personae'
        )

    def needs(each: Assembly) -> tuple:
        return each.target, each.partner, [phase.name for phase in each.phases]

    if not assembly.is_free_form and needs(assembly) not in map(needs, alike):
        raise Refusal(f'the script "{assembly.script}" needs the "target", "partner" and names of phases that '
                      f"{alike[0].label} has. Start from a copy of that motion")


def check_uses(assembly: Assembly, library: Library) -> None:
    """`library` is of the assembly's kind, by name."""
    if min(phase.seconds for phase in unfold(assembly.phases, library)) < SHORTEST:
        raise Refusal(
            f'A phase of "{assembly.label}" is over in less than {SHORTEST} s. Lower the speed of what it uses'
        )


def _check_phase(phase: Any, kind: str) -> None:
    _keys(phase, ("name", "seconds"), ("moves",))
    _text(phase, "name", 64)
    _number(phase, "seconds", SHORTEST, 600)
    for number, move in enumerate(_list(phase, "moves", 0, MOST_MOVES), 1):
        with _within(f"move {number}"):
            if isinstance(move, dict) and "use" in move:
                _check_use(move)
            else:
                _check_primitive(move, kind)


def _check_use(move: dict) -> None:
    _keys(move, ("use",), ("side", "speed", "size"))
    _name(move, "use")
    _choice(move, "side", ("same", "other", "both"))
    _number(move, "speed", 0.1, 10)
    _number(move, "size", 0, 3)


def _check_primitive(move: Any, kind: str) -> None:
    _keys(move, ("joint",), ("at", "palm", "fingers", "release", *_MOST))
    _choice(move, "joint", joints_of(kind))
    if "at" in move and not takes_landmark(move["joint"], kind):
        raise Refusal(f'only a hand can be "at" a landmark, not {move["joint"]}. Give it angles')
    _choice(move, "at", LANDMARKS)
    aims = ("at", "palm", "fingers") if "at" in move else ()
    _keys(move, ("joint",), ("release", *aims, *axes_of(move["joint"], kind, "at" in move)))
    _flag(move, "release")
    for axis, most in _MOST.items():
        _number(move, axis, -most, most)
    for key in {"palm", "fingers"} & set(move):
        for value in _list(move, key, 3, 3):
            _number({key: value}, key, -100, 100)
    (a, b, c), (x, y, z) = move.get("palm", (0, 1, 0)), move.get("fingers", (1, 0, 0))
    if max(abs(b * z - c * y), abs(c * x - a * z), abs(a * y - b * x)) < 1e-3:
        raise Refusal('"palm" and "fingers" must be two different directions. Turn one of them')


@contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"in {place}, {str(refusal).removeprefix('in ')}") from None


def _shown(value: Any) -> str:
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "a table"
    return f'"{ascii(value[:40])[1:-1]}"' if isinstance(value, str) else json.dumps(value)[:20]


def _advice(value: Any, choices: Collection[str]) -> str:
    near = difflib.get_close_matches(value[:40], choices, 1) if isinstance(value, str) else []
    return f'Write "{near[0]}" if that is meant' if near else f"Choose from: {', '.join(choices)}"


def _keys(data: Any, required: Collection[str], optional: Collection[str]) -> None:
    if not isinstance(data, dict):
        raise Refusal(f"there is {_shown(data)} in place of a table. Write one in curly brackets")
    for key in data:
        if key not in required and key not in optional:
            raise Refusal(
                f"the key {_shown(key)} is unknown here. {_advice(key, dict.fromkeys([*required, *optional]))}"
            )
    for key in required:
        if key not in data:
            raise Refusal(f'"{key}" is missing. Add it')


def _choice(data: dict, key: str, choices: Collection[str]) -> None:
    if key in data and not (isinstance(data[key], str) and data[key] in choices):
        raise Refusal(f'"{key}" can\'t be {_shown(data[key])}. {_advice(data[key], choices)}')


def _name(data: dict, key: str) -> None:
    if key in data and not (isinstance(data[key], str) and NAME.fullmatch(data[key])):
        raise Refusal(f'"{key}" can\'t be {_shown(data[key])}. Use up to 63 small letters, digits and underscores')


def _text(data: dict, key: str, longest: int, may_be_empty: bool = False) -> None:
    text = data.get(key, "-")
    if not (isinstance(text, str) and len(text) <= longest and (may_be_empty or text.strip())
            and not re.search(r"[\0-\x1f\ud800-\udfff]", text)):
        raise Refusal(f'"{key}" can\'t be {_shown(text)}. Give one line of up to {longest} characters')


def _flag(data: dict, key: str) -> None:
    if not isinstance(data.get(key, False), bool):
        raise Refusal(f'"{key}" can\'t be {_shown(data[key])}. Write true or false')


def _number(data: dict, key: str, least: float, most: float, whole: bool = False) -> None:
    if key in data and not (type(data[key]) in (int, int if whole else float) and least <= data[key] <= most):
        raise Refusal(f'"{key}" can\'t be {_shown(data[key])}. Give a {"whole " * whole}number from {least} to {most}')


def _list(data: dict, key: str, least: int, most: int) -> list:
    items = data.get(key, [])
    if not (isinstance(items, list) and least <= len(items) <= most):
        raise Refusal(f'"{key}" must be a list of {least if least == most else f"{least} to {most}"}. Correct it')
    return items
