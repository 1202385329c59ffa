"""Personalities as JSON: the shipped ones, and those that animators save."""

import json
import random
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import Refusal
from ...files import JsonFormat
from .equations import EMOTIONS, TRAITS
from .temperament import MATRIX, MOST_LETTERS, MOST_WEIGHT, Temperament

FORMAT = "personae-personality"
VERSION = 1
FILE = JsonFormat("personality", "Export Personality", 64 * 1024)
LAYERS = ("gain", "fading")  # of the matrix
FOLDER = Path(__file__).parents[3] / "presets" / "personalities"


@dataclass(frozen=True, eq=False)
class Preset:
    label: str
    description: str
    temperament: Temperament


@cache
def shipped() -> dict[str, Preset]:
    paths = sorted(FOLDER.glob("*.json"), key=lambda path: (path.stem != "neutral", path.stem))
    return {path.stem: read(path) for path in paths}


def varied(temperament: Temperament, spread: float, seed: int, name: str) -> Temperament:
    """One of a group: each trait moves by up to `spread`, and each emotion by up to twice that share of itself."""
    chance = random.Random(f"{seed}/{name}/personality")
    traits, emotions = (np.array([chance.triangular(-spread, spread) for _ in names]) for names in (TRAITS, EMOTIONS))
    return replace(temperament, traits=np.clip(temperament.traits + traits, 0, 1),
                   start=np.clip(temperament.start * (1 + 2 * emotions), 0, 1),
                   resting=np.clip(temperament.resting * (1 + 2 * emotions), 0, 1))


def dumps(preset: Preset) -> str:
    def rounded(values: np.ndarray) -> list[Any]:
        return np.round(values.astype(float), 4).tolist()

    own = preset.temperament
    data: dict[str, Any] = {"format": FORMAT, "version": VERSION, "label": preset.label,
                            "description": preset.description,
                            "traits": dict(zip(TRAITS, rounded(own.traits), strict=True))}
    for key, levels in (("start", own.start), ("resting", own.resting)):
        data[key] = {name: level for name, level in zip(EMOTIONS, rounded(levels), strict=True) if level}
    for key, layer, usual in zip(LAYERS, own.matrix, MATRIX, strict=True):
        if not np.allclose(layer, usual, atol=1e-5):
            data[key] = dict(zip(EMOTIONS, rounded(layer), strict=True))
    lines = (f"  {json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in data.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def read(path: Path) -> Preset:
    return loads(FILE.read(path), path.name)


def loads(content: bytes | str, source: str) -> Preset:
    """`source` names it in a refusal."""
    data = FILE.table(content, source, FORMAT, VERSION, parse_int=float)
    try:
        return _parse(data)
    except Refusal as refusal:
        raise Refusal(f'"{source}" {refusal}') from None


def is_label(label: Any) -> bool:
    return isinstance(label, str) and label.isprintable() and 0 < len(label.strip()) <= MOST_LETTERS


def _parse(data: dict[str, Any]) -> Preset:
    if unknown := data.keys() - {"format", "version", "label", "description", "traits", "start", "resting", *LAYERS}:
        raise Refusal(f"has an unknown key, {min(unknown)[:40]!a}. Correct or remove it")
    if not is_label(data.get("label")):
        raise Refusal(f'has no "label" of 1 to {MOST_LETTERS} letters on one line. Give it one')
    description = data.get("description") or ""
    if not isinstance(description, str):
        raise Refusal('has a "description" that is not text. Put it in quotes')
    description = "".join(filter(str.isprintable, " ".join(description.split())))  # a tooltip of one line
    usual = Temperament()
    matrix = [_table(data, key, EMOTIONS, layer, -MOST_WEIGHT, MOST_WEIGHT)
              for key, layer in zip(LAYERS, MATRIX, strict=True)]
    return Preset(data["label"].strip(), description, Temperament(
        _table(data, "traits", TRAITS, usual.traits), _table(data, "start", EMOTIONS, usual.start),
        _table(data, "resting", EMOTIONS, usual.resting), np.array(matrix)))


def _table(
    data: dict[str, Any], key: str, names: tuple[str, ...], usual: np.ndarray, least: float = 0, most: float = 1
) -> np.ndarray:
    """A row for each name. Those left out are as `usual`."""
    table, values = data.get(key, {}), usual.copy()
    if not isinstance(table, dict):
        raise Refusal(f'has a "{key}" that is no table of names. Correct it')
    for name, entry in table.items():
        if name not in names:
            raise Refusal(f'has {name[:40]!a} in "{key}". Use one of: {", ".join(names)}')
        numbers = entry if isinstance(entry, list) and usual.ndim > 1 else [entry]
        if len(numbers) != usual[0].size or not all(type(each) is float and least <= each <= most for each in numbers):
            wanted = f"{len(TRAITS)} numbers" if usual.ndim > 1 else "a number"
            raise Refusal(f'has a wrong "{name}" in "{key}". Give {wanted} from {least:g} to {most:g}')
        values[names.index(name)] = entry
    return values
