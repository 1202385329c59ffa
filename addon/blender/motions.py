"""The motions at hand: the shipped ones, those in the animator's library folder, and this file's own.

An own motion is a Text in the format of a preset, named as the motion. Being a data-block, it is saved, undone and
appended with whatever points at it. Blender may rename it on the way, so pointers count for more than stored names.
"""

import re
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import count
from pathlib import Path

import bpy
from bpy.types import Text

from ..errors import Refusal
from ..motion.assemblies import editing
from ..motion.assemblies import file as assembly_file
from ..motion.assemblies.assembly import Assembly, Library, of_kind
from ..motion.assemblies.check import check_uses
from ..motion.assemblies.file import dumps, shipped
from ..motion.catalog import BUILT_IN, SHAPE, Motion, catalog

OWN = "My Motions"  # the category that a copy starts in
USES = "personae_motion"  # marks the Text, and points at the own motions that it uses


def library() -> Library:
    filed = {each.key: each for assemblies in _folder() for each in reversed(assemblies) if not _is_reserved(each.name)}
    return {**shipped(), **filed, **{each.key: each for each in own()}}


def entries() -> dict[str, Motion]:
    return catalog(library())


def texts() -> dict[str, Text]:
    return {name_of(text): text for text in bpy.data.texts if USES in text}


def own() -> list[Assembly]:
    found = []
    for text in texts().values():
        with suppress(Refusal):  # a step that needs it says what is wrong with it
            found.append(read(text))
    return found


def name_of(text: Text) -> str:
    name = _plain(text.name_full)
    return f"own_{name}" if _is_reserved(name) else name


def read(text: Text) -> Assembly:
    renamed = {name: name_of(used) for name, used in text.get(USES, {}).items() if used}
    return replace(editing.renaming_uses(_loads(text.as_string(), text.name), renamed), name=name_of(text))


def check(assembly: Assembly) -> None:
    check_uses(assembly, of_kind(library(), assembly.kind) | {assembly.name: assembly})


def store(assembly: Assembly) -> Text:
    """As the own motion of its name. A refusal changes nothing."""
    content, text = dumps(assembly), texts().get(assembly.name)
    _loads(content, assembly.label)
    check(assembly)
    if text is not None and text.library:
        raise Refusal(f'"{assembly.label}" is linked from another file. Duplicate it, or edit it there')
    uses = {name: used for name in editing.used_names(assembly) if (used := embed(name))}
    if text is None:
        text = bpy.data.texts.new(assembly.name)
        text.use_fake_user = True
    text.clear()
    text.write(content)
    text[USES] = uses
    return text


def duplicate(assembly: Assembly, label: str) -> Assembly:
    name = _free_name(label, {each.name for each in library().values()})
    return read(store(replace(assembly, name=name, label=label, category=SHAPE if assembly.category == SHAPE else OWN)))


def delete(assembly: Assembly) -> None:
    text = texts()[assembly.name]
    users = [each.label for each in own() if assembly.name in editing.used_names(each)]
    users += [tree.name for tree in bpy.data.node_groups for node in tree.nodes if getattr(node, "source", 0) == text]
    if users:
        raise Refusal(f'"{assembly.label}" is used by "{users[0]}". Remove it there first')
    bpy.data.texts.remove(text)


def embed(name: str) -> Text | None:
    """The own motion of this name. One from the library folder is copied in, so that the file bakes anywhere."""
    if name in texts() or _is_reserved(name):
        return texts().get(name)
    for assemblies in _folder():
        by_name = {each.name: each for each in assemblies}
        if name in by_name:
            return texts()[_adopt([by_name[name], *editing.used_by(by_name[name], by_name)]).name]
    return None


def import_file(path: Path) -> Assembly:
    return _adopt(_read_whole(path))


def export_file(assembly: Assembly, path: Path) -> None:
    check(assembly)
    used = editing.used_by(assembly, of_kind(library(), assembly.kind))
    assembly_file.write(path, assembly, [each for each in used if each.key not in shipped()])


def user_folder(create: bool = False) -> Path:
    """Beside Blender's own presets, where an update of the add-on leaves it alone."""
    return Path(bpy.utils.user_resource("SCRIPTS", path="presets/personae/motions", create=create))


def _read_whole(path: Path) -> list[Assembly]:
    assemblies = assembly_file.read(path)
    known = {**of_kind(shipped(), assemblies[0].kind), **{each.name: each for each in assemblies}}
    try:
        check_uses(assemblies[0], known)
    except Refusal as refusal:
        raise Refusal(f'"{path.name}": {refusal}') from None
    return [assemblies[0], *editing.used_by(assemblies[0], {each.name: each for each in assemblies})]


def _adopt(assemblies: list[Assembly]) -> Assembly:
    """The first, after those that it uses. One that is here already is kept; another of the same name is renamed."""
    renamed: dict[str, str] = {}
    for assembly in (*assemblies[1:], assemblies[0]):
        adopted = editing.renaming_uses(assembly, renamed)
        same = (each for each in (*shipped().values(), *own()) if replace(each, name=adopted.name) == adopted)
        adopted = next(same, None) or read(store(replace(adopted, name=_free_name(adopted.name, set()))))
        renamed[assembly.name] = adopted.name
    return adopted


def _free_name(wish: str, taken: set[str]) -> str:
    stem, taken = _plain(wish)[:50], {*taken, *texts(), *bpy.data.texts.keys()}
    names = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
    return next(name for name in names if name not in taken and not _is_reserved(name))


def _plain(words: str) -> str:
    return re.sub(r"[^a-z0-9_]+", "_", words.lower()).strip("_")[:59] or "motion"


def _is_reserved(name: str) -> bool:
    return name in BUILT_IN or name in ("wait", "clip") or any(each.name == name for each in shipped().values())


@lru_cache(256)
def _loads(content: str, source: str) -> Assembly:
    return assembly_file.loads(content, source)[0]


def _folder() -> list[list[Assembly]]:
    found = []
    for path in sorted(user_folder().glob("*.json")):
        with suppress(OSError):
            found.append(_filed(path, path.stat().st_mtime_ns))
    return found


@lru_cache(1024)
def _filed(path: Path, _changed: int) -> list[Assembly]:
    try:
        return _read_whole(path)
    except Refusal:  # a broken file must not stop the others; Import Motion says what is wrong with it
        return []
