"""A character's personality: reading it, setting it, and the presets and castings at hand.

A saved preset is a Text in the format of a preset's file, so it is saved, undone and appended like any data-block.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Object, Scene, Text

from ...errors import Refusal
from ...files import staged
from ...mind.feelings import EMOTIONS, TRAITS, Temperament, presets
from ...mind.feelings.presets import LAYERS, Preset, shipped
from ...mind.feelings.temperament import MOST_LETTERS
from ..cast import cast
from ..guards import check_known, check_unlinked
from ..properties.personality import FORMAT_VERSION

MARK = "personae_personality"  # on a Text
MOST_COMPARED = 12


def temperament_of(rig: Object) -> Temperament:
    """Without its keyed overrides."""
    own = rig.personae.personality
    _check_version(rig)

    def values(group: bpy.types.PropertyGroup, names: Sequence[str] = EMOTIONS) -> np.ndarray:
        return np.array([getattr(group, name) for name in names])

    matrix = [[getattr(group, name)[:] for name in EMOTIONS] for group in (own.gain, own.fading)]
    return Temperament(values(own, TRAITS), values(own.start), values(own.resting), np.array(matrix))


def set_temperament(rig: Object, temperament: Temperament, preset: str = "") -> None:
    check_editable(rig)
    own = rig.personae.personality
    own.version, own.preset = FORMAT_VERSION, preset
    for name, value in zip(TRAITS, temperament.traits.tolist(), strict=True):
        setattr(own, name, value)
    tables = temperament.start, temperament.resting, *temperament.matrix
    for group, values in zip(("start", "resting", *LAYERS), tables, strict=True):
        for name, value in zip(EMOTIONS, values.tolist(), strict=True):
            setattr(getattr(own, group), name, value)


def set_personality(rigs: Sequence[Object], preset: str, spread: float = 0.0, seed: int = 0) -> None:
    name, found = find(preset)
    for rig in rigs:
        check_editable(rig)
    for rig in rigs:
        set_temperament(rig, presets.varied(found.temperament, spread, seed, rig.name_full), name)


def reset_matrix(rig: Object) -> None:
    check_editable(rig)
    for layer in LAYERS:
        for name in EMOTIONS:
            getattr(rig.personae.personality, layer).property_unset(name)


def check_editable(rig: Object) -> None:
    check_unlinked(rig)
    _check_version(rig)


def _check_version(rig: Object) -> None:
    check_known(rig.personae.personality.version, FORMAT_VERSION, f'The personality of "{rig.name}" was saved')


def is_like(one: Temperament, other: Temperament) -> bool:
    return all(np.allclose(getattr(one, name), getattr(other, name), atol=1e-3)
               for name in ("traits", "start", "resting", "matrix"))


def saved_texts() -> dict[str, Text]:
    """By the name that `find` takes."""
    return {text.name_full.lower(): text for text in bpy.data.texts if MARK in text}


def saved() -> dict[str, Preset]:
    found = {}
    for name in saved_texts():
        with suppress(Refusal):  # applying it says what is wrong with it
            found[name] = find(name)[1]
    return found


def find(preset: str) -> tuple[str, Preset]:
    name, texts = preset.strip().lower(), saved_texts()
    if name in shipped():
        return name, shipped()[name]
    if name not in texts:
        raise Refusal(f'There is no personality "{preset}". Choose one of: {", ".join([*shipped(), *texts])}')
    return name, replace(presets.loads(texts[name].as_string(), texts[name].name), label=texts[name].name)


def save(preset: Preset) -> str:
    """In the place of a saved one with that label. Returns its name."""
    _check_label(preset.label)
    label = preset.label.strip()
    if label.lower() in shipped():
        raise Refusal(f'"{label}" is the name of a personality that comes with Personae. Choose another')
    text = saved_texts().get(label.lower()) or bpy.data.texts.new(label)
    text.use_fake_user, text[MARK] = True, True
    text.clear()
    text.write(presets.dumps(preset))
    return text.name_full.lower()


def adopt(preset: Preset) -> str:
    """Saves one from a file, under a number if its label is another's. Returns its name."""
    known, label, number = shipped() | saved(), preset.label, 1
    while label.lower() in {*known, *saved_texts()}:
        if label.lower() in known and is_like(known[label.lower()].temperament, preset.temperament):
            return label.lower()
        number += 1
        label = f"{preset.label[:MOST_LETTERS - 5]} {number}"
    return save(replace(preset, label=label))


def export_file(rig: Object, path: Path) -> None:
    """The file's name becomes the preset's."""
    label = path.stem[:MOST_LETTERS]
    text = presets.dumps(Preset(label if presets.is_label(label) else "Personality", "", temperament_of(rig)))
    with staged(path) as draft:
        draft.write_text(text, encoding="utf-8")


def delete(preset: str) -> None:
    text = saved_texts().get(preset.strip().lower())
    if text is None:
        raise Refusal(f'"{preset}" is not saved in this file. Only such personalities can be deleted')
    bpy.data.texts.remove(text)


def save_casting(scene: Scene, name: str) -> None:
    """In the place of one of that name."""
    _check_label(name)
    members = [(rig, presets.dumps(Preset(name, "", temperament_of(rig)))) for rig in cast(scene)]
    castings = scene.personae.feelings.castings
    casting = castings.get(name) or castings.add()
    casting.name = name
    casting.members.clear()
    for rig, text in members:
        member = casting.members.add()
        member.rig, member.text = rig, text


def is_cast(scene: Scene, name: str) -> bool:
    """Whether the characters are as in that casting. A panel asks, so a crowd is judged by its first few."""
    members = scene.personae.feelings.castings[_casting_index(scene, name)].members[:MOST_COMPARED]
    return all(is_like(presets.loads(member.text, name).temperament, temperament_of(member.rig))
               for member in members if member.rig)


def apply_casting(scene: Scene, name: str) -> None:
    """To those of its members that are still in the scene."""
    members, present = scene.personae.feelings.castings[_casting_index(scene, name)].members, set(cast(scene))
    temperaments = {each.rig: presets.loads(each.text, name).temperament for each in members if each.rig in present}
    for rig in temperaments:
        check_editable(rig)
    for rig, temperament in temperaments.items():
        set_temperament(rig, temperament)


def delete_casting(scene: Scene, name: str) -> None:
    scene.personae.feelings.castings.remove(_casting_index(scene, name))


def _casting_index(scene: Scene, name: str) -> int:
    index = scene.personae.feelings.castings.find(name)
    if index < 0:
        raise Refusal(f'Scene "{scene.name}" has no casting "{name}". Press Save Casting to make one')
    return index


def _check_label(label: str) -> None:
    if not presets.is_label(label):
        raise Refusal(f"The name {label[:MOST_LETTERS]!r} can't be used. Give 1 to {MOST_LETTERS} letters on one line")
