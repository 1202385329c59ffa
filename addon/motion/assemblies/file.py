"""Assemblies as JSON. A file holds one motion, and under "includes" the animator's own motions that it uses."""

import json
from collections.abc import Sequence
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import Any

from ...errors import Refusal
from ...files import JsonFormat, staged
from .assembly import Assembly, Library, Phase, Primitive, Use
from .check import FORMAT_VERSION, MOST_INCLUDED, check, check_script

PRESETS = Path(__file__).resolve().parents[3] / "presets" / "motions"
MOST_BYTES = 1024 * 1024
FILE = JsonFormat("motion", "Export Motion", MOST_BYTES)


@cache
def shipped() -> Library:
    """The tests check these, so that starting Blender need not."""
    assemblies = (parse(json.loads(path.read_text(encoding="utf-8"))) for path in sorted(PRESETS.glob("*.json")))
    return {assembly.key: assembly for assembly in assemblies}


def read(path: Path) -> list[Assembly]:
    return loads(FILE.read(path), path.name)


def write(path: Path, assembly: Assembly, included: Sequence[Assembly] = ()) -> None:
    text = dumps(assembly, included)
    loads(text, assembly.label)  # never write what can't be read back
    with staged(path) as draft:
        draft.write_text(text, encoding="utf-8")


def loads(content: bytes | str, source: str) -> list[Assembly]:
    """The motion, and then those that it includes. `source` names it in a refusal."""
    data = FILE.decode(content, source, object_pairs_hook=_table, parse_float=_number)
    try:
        included = data.pop("includes", []) if isinstance(data, dict) else []
        if not isinstance(included, list) or len(included) > MOST_INCLUDED:
            raise Refusal(f'"includes" must be a list of up to {MOST_INCLUDED} motions. Correct it')
        assemblies = list(map(checked, [data, *included]))
        if len({each.name for each in assemblies if each.kind == assemblies[0].kind}) < len(assemblies):
            raise Refusal("its motions must be for one kind of body, each with a name of its own. Correct that")
    except Refusal as refusal:
        raise Refusal(f'"{source}": {refusal}') from None
    return assemblies


def checked(data: Any) -> Assembly:
    check(data)
    assembly = parse(data)
    check_script(assembly, shipped())
    return assembly


def _number(text: str) -> float:
    """Some programs write every whole number with a point."""
    number = float(text)
    return int(number) if number.is_integer() else number


def _table(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = {}
    for key, value in pairs:
        if key in table:
            raise Refusal(f"has the key {key[:40]!a} twice in one table. Remove one")
        table[key] = value
    return table


def parse(data: dict[str, Any]) -> Assembly:
    data = {key: _frozen(value) for key, value in data.items() if key != "version"}
    phases = tuple(Phase(phase["name"], phase["seconds"], tuple(map(_move, phase.get("moves", ()))))
                   for phase in data.pop("phases"))
    return Assembly(phases=phases, **data)


def _frozen(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value


def _move(data: dict[str, Any]) -> Primitive | Use:
    if "use" in data:
        return Use(data["use"], **{key: value for key, value in data.items() if key != "use"})
    named = {key: _frozen(value) for key, value in data.items() if key in ("joint", "at", "palm", "fingers", "release")}
    return Primitive(goal={key: value for key, value in data.items() if key not in named}, **named)


def dumps(assembly: Assembly, included: Sequence[Assembly] = ()) -> str:
    """A move to a line, as people write it."""
    lines = [
        _line({key: value})[1:-1] for key, value in {"version": FORMAT_VERSION, **_changed(assembly, "phases")}.items()
    ]
    lines.append('"phases": [\n  ' + ",\n  ".join(map(_phase_lines, assembly.phases)) + "\n ]")
    if included:
        lines.append('"includes": [\n' + ",\n".join(dumps(each).rstrip() for each in included) + "\n ]")
    return "{\n " + ",\n ".join(lines) + "\n}\n"


def _phase_lines(phase: Phase) -> str:
    moves = ",".join(f"\n   {_move_line(move)}" for move in phase.moves)
    return _line(_changed(phase, "moves"))[:-1] + f', "moves": [{moves}]}}'


def _move_line(move: Primitive | Use) -> str:
    if isinstance(move, Use):
        return _line({"use": move.name, **_changed(move, "name")})
    return _line({**_changed(move, "goal"), **move.goal})


def _changed(item: Any, but: str) -> dict[str, Any]:
    """The fields that are not at their defaults."""
    return {each.name: getattr(item, each.name) for each in fields(item)
            if each.name != but and getattr(item, each.name) != each.default}


def _line(data: dict[str, Any]) -> str:
    return json.dumps(data, ensure_ascii=False)
