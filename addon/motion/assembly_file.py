"""Assemblies as JSON."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from .assembly import Assembly, Library, Phase, Primitive, Use

FORMAT_VERSION = 1
PRESETS = Path(__file__).resolve().parents[2] / "presets" / "motions"


def parse(data: dict[str, Any]) -> Assembly:
    data = {key: value for key, value in data.items() if key != "version"}
    phases = tuple(Phase(phase["name"], phase["seconds"], tuple(map(_move, phase.get("moves", ()))))
                   for phase in data.pop("phases"))
    data["loop"] = tuple(data.get("loop", (0, 0)))
    return Assembly(phases=phases, **data)


def _move(data: dict[str, Any]) -> Primitive | Use:
    if "use" in data:
        return Use(data["use"], **{key: value for key, value in data.items() if key != "use"})
    named: dict[str, Any] = {key: tuple(value) if isinstance(value, list) else value for key, value in data.items()
             if key in ("joint", "at", "palm", "fingers", "release")}
    return Primitive(goal={key: value for key, value in data.items() if key not in named}, **named)


@cache
def shipped() -> Library:
    assemblies = (parse(json.loads(path.read_text(encoding="utf-8"))) for path in sorted(PRESETS.glob("*.json")))
    return {assembly.key: assembly for assembly in assemblies}
