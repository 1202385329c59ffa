"""What the fields of events offer."""

from typing import TYPE_CHECKING

from bpy.types import Scene

from ..motion_editor.words import Item, menu_items

if TYPE_CHECKING:
    from ...motion.catalog import Motion

WAIT, TREE = "wait", "tree:"  # steps that are no motions. No motion's name has a colon


def deed_items() -> list[Item]:
    from .. import motions

    return [*menu_items(motions.entries().values()), ("", "Other", ""), (WAIT, "Wait", "Let time pass"),
            (TREE, "Tree", "Act a behavior tree")]


def role_fields(motion: "Motion") -> list[str]:
    """The fields of a step that name a role, besides the one who acts it."""
    has = {"target": motion.target != "none", "partner": motion.partner}
    return [*filter(has.get, has), *{"destination"}.intersection(motion.settings)]


def known_words(scene: Scene) -> list[str]:
    stored = scene.personae.events
    rows = [*stored.facts, *(row for event in stored.all for row in (*event.needs, *event.effects))]
    return sorted({tidy(row.words) for row in rows} - {""})


def tidy(words: str) -> str:
    return " ".join(words.split())
