"""The file that holds a table of bone names: the presets, and the mappings that animators save."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from ...errors import Refusal
from ...files import JsonFormat, staged
from ..kinds import SKELETONS
from .mapping import SLOTS, Mapping, slots_of

FORMAT = "personae-rig"
VERSION = 1
MAX_BYTES = 256 * 1024
FILE = JsonFormat("bone mapping", "Save Mapping", MAX_BYTES)
_BROKEN = re.compile(r"[\0\ud800-\udfff]")  # JSON can spell these, and Blender can't take them


@dataclass(frozen=True)
class Table:
    name: str
    # The likeliest name first. A slot without its side, such as `thigh`, stands for both, and its names have no side.
    bones: dict[str, tuple[str, ...]]
    kind: str = "human"


def read_table(path: Path) -> Table:
    def refusal(cause: str, remedy: str = "Choose a file made by Save Mapping") -> Refusal:
        return Refusal(f'"{path.name}" {cause}. {remedy}')

    data = FILE.table(FILE.read(path), path.name, FORMAT, VERSION)
    if not isinstance(data.get("bones"), dict):
        raise refusal('has no table of "bones"')
    kind = data.get("kind", "human")
    if not isinstance(kind, str) or kind not in SKELETONS:
        raise refusal("is for an unknown kind of body", f'Give "kind" as one of {", ".join(SKELETONS)}')
    bones, slots = {}, slots_of(SKELETONS[kind])
    for slot, entry in data["bones"].items():
        names = [entry] if isinstance(entry, str) else entry
        if slot not in slots and f"{slot}.L" not in slots:
            raise refusal(f'names an unknown joint, "{slot[:40]}"', "Correct or remove that entry")
        if not isinstance(names, list) or not all(isinstance(name, str) and not _BROKEN.search(name) for name in names):
            raise refusal(f"has no bone name for {slot}", "Give a name, or a list of names, in quotes")
        if any(names):
            bones[slot] = tuple(filter(None, names))
    name = data.get("name")
    return Table(name if isinstance(name, str) and name.isprintable() else path.stem, bones, kind)


def write_table(path: Path, mapping: Mapping, kind: str = "human") -> None:
    data = {"format": FORMAT, "version": VERSION, "kind": kind,
            "bones": {slot: mapping[slot] for slot in SLOTS if slot in mapping}}
    with staged(path) as draft:
        draft.write_text(json.dumps(data, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
