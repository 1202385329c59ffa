"""Adds to a scene's events. The operators and the examples go through here."""

from typing import Any

from bpy.types import Collection, Object, Scene

from ...errors import Refusal
from ..cast import is_character
from ..guards import check_known
from ..properties.events import EVENTS_VERSION
from ..units import scale_defaults

MOST_EVENTS = 500
MOST_ROWS = 64  # of each part of an event
MOST_FACTS = 1000  # at the start


def check_version(scene: Scene) -> None:
    check_known(scene.personae.events.version, EVENTS_VERSION, f'The events of scene "{scene.name}" were saved')


def check_editable(scene: Scene) -> None:
    check_version(scene)
    if scene.library:
        raise Refusal(f'Scene "{scene.name}" is linked from another file. Edit its events there')


def chosen_event(scene: Scene) -> Any:
    """None while there is none."""
    stored = scene.personae.events
    return stored.all[stored.chosen] if stored.chosen < len(stored.all) else None


def add_event(scene: Scene, name: str, **fields: Any) -> Any:
    """Adding another makes the one returned invalid: fill each in before the next."""
    stored = scene.personae.events
    event = _add(stored.all, MOST_EVENTS, "events", {"name": name, **fields})
    stored.chosen = len(stored.all) - 1
    return event


def add_starting_fact(scene: Scene, words: str = "", **fields: Any) -> None:
    _add(scene.personae.events.facts, MOST_FACTS, "starting facts", {"words": words, **fields})


def add_row(event: Any, part: str, /, **fields: Any) -> None:
    """`part` is roles, rules, needs, steps or effects."""
    _add(getattr(event, part), MOST_ROWS, part, fields)
    if part == "steps":
        event.step = len(event.steps) - 1


def add_roles(event: Any, **players: Object | Collection | str) -> None:
    """Each is filled by an object, by one of a collection, or by "planner" or "anyone"."""
    for name, player in players.items():
        kind = player if isinstance(player, str) else "object" if isinstance(player, Object) else "collection"
        add_row(event, "roles", name=name, filled_by=kind, **({} if isinstance(player, str) else {kind: player}))


def add_guessed_row(event: Any, part: str, selected: list[Object], active: Object | None) -> None:
    """Filled in from the selection, and from the rows before it."""
    if part == "roles":
        fresh = [obj for obj in selected if all(role.object != obj for role in event.roles)]
        if len(event.roles) + len(fresh) > MOST_ROWS:
            raise Refusal(f"An event can have {MOST_ROWS} roles. Select fewer objects")
        add_roles(event, **({obj.name: obj for obj in fresh} or {"Role": "anyone"}))
    elif part == "steps":
        things = [obj for obj in selected if obj != active]
        add_row(event, "steps", role=event.steps[-1].role if event.steps else first_character(event))
        event.steps[-1].target = role_of(event, things[0]) if len(things) == 1 else ""
    else:
        add_row(event, part, subject=first_character(event) if part == "rules" else "")


def role_of(event: Any, obj: Object) -> str:
    """The role that it fills. One is added if it has none."""
    if not (found := [role.name for role in event.roles if role.filled_by == "object" and role.object == obj]):
        add_roles(event, **{obj.name: obj})
    return found[0] if found else event.roles[-1].name


def first_character(event: Any) -> str:
    people = (role for role in event.roles if role.filled_by != "object" or is_character(role.object))
    return next((role.name for role in people), "")


def _add(rows: Any, most: int, what: str, fields: dict[str, Any]) -> Any:
    check_editable(rows.id_data)
    if len(rows) >= most:
        raise Refusal(f"There are {most:,} {what} already, which is the limit. Remove one first")
    rows.id_data.personae.events.version = EVENTS_VERSION
    row = rows.add()
    scale_defaults(row, rows.id_data)
    for name, value in fields.items():
        setattr(row, name, value)
    return row
