"""Makes a crowd, fills it with people, and takes it away."""

import random
import zlib
from contextlib import ExitStack, closing
from typing import Any

import bpy
import numpy as np
from bpy.types import Object, Scene

from ...errors import Refusal
from ...progress import Work, finish, portion
from ...stage.crowds import area
from ..cast import cast
from ..frames import frame_count
from ..leftovers import no_leftovers
from ..limits import check_keyed_crowd
from ..objects import open_collection
from ..places.read import read_walkable
from ..properties.crowds import FORMAT_VERSION
from ..units import metres_per_unit
from ..wording import comma_list
from . import members, store
from .characters import enrol
from .instances import add_instances, instance_blocks
from .wardrobe import Wardrobe, remove, sources_in

MOST_KEYED = 500
KEYED_UP_TO, KEYED_FRAMES = 300, 300_000  # people, and people times frames, of a crowd whose form is automatic
SIZES = 0.96, 1.04
PACE_SPREAD, PACES, GROUP_PACE = 0.13, (0.7, 1.3), 0.92


def add_crowd(context: bpy.types.Context, count: int, name: str = "Crowd", **settings: Any) -> Object:
    """`settings` are those of `Object.personae.crowd`. Returns the crowd's empty, which is left active."""
    return finish(adding(context, name, {"count": count, **settings}))


def adding(context: bpy.types.Context, name: str, settings: dict[str, Any]) -> Work[Object]:
    scene, parent = context.scene, open_collection(context)
    settings = {"seed": max((each.personae.crowd.seed + 1 for each in members.crowds(scene)), default=0)} | settings
    crowd = bpy.data.objects.new(name, None)
    collection = bpy.data.collections.new(crowd.name)
    with ExitStack() as on_failure:
        on_failure.callback(bpy.data.batch_remove, (crowd, collection))
        parent.children.link(collection)
        collection.objects.link(crowd)
        crowd.location, crowd.empty_display_type = scene.cursor.location, "SPHERE"
        crowd.empty_display_size = 0.3 / metres_per_unit(scene)
        for field, value in {**settings, "version": FORMAT_VERSION, "collection": collection}.items():
            setattr(crowd.personae.crowd, field, value)
        yield from populate(context, crowd)
        on_failure.pop_all()
    return crowd


def populate(context: bpy.types.Context, crowd: Object) -> Work[None]:
    """Its people take the place of those that it had. Closed early, it changes nothing."""
    scene, settings = context.scene, crowd.personae.crowd
    members.check_version(crowd)
    sources = [rig for rig in sources_in(settings.characters) if rig.personae.member.crowd != crowd]
    if settings.amount == "COUNT":
        _is_keyed(scene, crowd, settings.count)
    rng = np.random.default_rng([settings.seed, zlib.crc32(b"crowd")])
    try:
        side, points, headings, parties = yield from portion(_lay_out(context, crowd, rng), 0, 0.1)
    except Refusal as refusal:
        raise Refusal(f'For the crowd "{crowd.name}", {str(refusal)[0].lower()}{str(refusal)[1:]}') from None
    company = np.bincount(parties)[parties] > 1
    paces = np.clip(rng.normal(1, PACE_SPREAD, len(points)), *PACES)[parties] * np.where(company, GROUP_PACE, 1)
    marks = store.Marks(points, headings, parties, paces, rng.uniform(*SIZES, len(points)))
    old, selected, active = _blocks(scene, crowd), context.selected_objects, context.view_layer.objects.active
    made: list[Object] = []
    wardrobe = Wardrobe(context, sources, settings.vary_colours)
    with no_leftovers(), ExitStack() as on_failure, closing(wardrobe):
        on_failure.callback(_select, context, selected, active)
        on_failure.callback(remove, made)
        if _is_keyed(scene, crowd, len(points)):
            yield from portion(_add_keyed(scene, crowd, marks, wardrobe, made), 0.1, 1)
            settings.looks.clear()
            settings.people = settings.tracks = None  # they may live on, as a copied crowd's
        else:
            yield from portion(add_instances(crowd, home(scene, crowd), marks, wardrobe, rng), 0.1, 1)
        on_failure.pop_all()
    remove(old)
    for number, rig in enumerate(obj for obj in made if obj.personae.member.crowd):
        for part in rig.children_recursive if old else ():
            part.name = part.name.replace(rig.name, member_name(crowd, number))
        rig.name = member_name(crowd, number)
    settings.open_side, settings.count = side, len(points)
    _select(context, [crowd], crowd)


def remove_crowd(scene: Scene, crowd: Object) -> None:
    collection = crowd.personae.crowd.collection
    remove([*_blocks(scene, crowd), crowd])
    if collection is not None and not collection.all_objects and not collection.children:
        bpy.data.collections.remove(collection)


def home(scene: Scene, crowd: Object) -> bpy.types.Collection:
    collection = crowd.personae.crowd.collection
    return collection if collection in scene.collection.children_recursive else scene.collection


def member_name(crowd: Object, number: int) -> str:
    return f"{crowd.name[:40]} {number + 1:03}"


def _is_keyed(scene: Scene, crowd: Object, count: int) -> bool:
    """Refuses more than can be baked."""
    form, frames = crowd.personae.crowd.form, frame_count(scene)
    if form == "KEYED" and count > MOST_KEYED:
        raise Refusal(f'"{crowd.name}" can have {MOST_KEYED} keyed people, and not {count:,}. Choose Instanced')
    if form == "KEYED":
        check_keyed_crowd(scene, count)
    if form == "KEYED" or (form == "AUTO" and count <= KEYED_UP_TO and count * frames <= KEYED_FRAMES):
        return True
    others = [members.instanced_count(scene, other) for other in members.crowds(scene) if other != crowd]
    members.check_size(scene, count + sum(others))
    return False


def _lay_out(context: bpy.types.Context, crowd: Object,
             rng: np.random.Generator) -> Work[tuple[float, np.ndarray, np.ndarray, np.ndarray]]:
    scene, settings = context.scene, crowd.personae.crowd
    by_count = settings.amount == "COUNT"
    side = area.open_side(settings.count) if by_count else settings.open_side or 2 * area.LEAST_SIDE
    with members.unseen(scene):
        walkable = read_walkable(scene, context.evaluated_depsgraph_get())
    walkable = area.with_floor(walkable, np.array([crowd.matrix_world.translation]), np.array([side]))
    yield from walkable.prepare()
    places = area.usual_places(walkable, comma_list(settings.where))
    count = settings.count if by_count else max(round(settings.density * area.square_metres(walkable, places)), 1)
    _is_keyed(scene, crowd, count)
    taken = [np.array([rig.matrix_world.translation]) for rig in cast(scene) if rig.personae.member.crowd != crowd]
    taken += [store.read_marks(people).points for other in members.crowds(scene)
              if other != crowd and (people := members.people_of(scene, other))]
    return side, *area.spread(walkable, count, settings.grouped, places, np.vstack([np.zeros((0, 3)), *taken]), rng)


def _add_keyed(scene: Scene, crowd: Object, marks: store.Marks, wardrobe: Wardrobe, made: list[Object]) -> Work[None]:
    settings, count, collection = crowd.personae.crowd, len(marks.points), home(scene, crowd)
    chance, company = random.Random(settings.seed), np.bincount(marks.parties)
    bodies, first_colors = chance.sample(range(len(wardrobe)), len(wardrobe)), chance.getrandbits(20)
    for index in bodies[:count]:  # each updates the scene, which is quick while that is small
        wardrobe.model(index)
        yield 0
    for number, party in enumerate(marks.parties.tolist()):
        body = bodies[number] if number < len(bodies) else chance.choice(bodies)
        rig, *parts = wardrobe.dress(body, first_colors + number, member_name(crowd, number), collection,
                                     marks.points[number], marks.headings[number], marks.sizes[number])
        made += [rig, *parts]
        enrol(rig, crowd, party, marks.paces[number], company[party] > 1, chance,
              settings.own_trees and wardrobe.model(body).source is not None)
        yield number / count


def _blocks(scene: Scene, crowd: Object) -> list[bpy.types.ID]:
    """All that its people are made of."""
    rigs = set(members.keyed(scene, crowd))

    def belongs(obj: Object | None) -> bool:
        return obj is not None and (obj in rigs or belongs(obj.parent))

    return [*filter(belongs, scene.objects), *instance_blocks(crowd)]


def _select(context: bpy.types.Context, objects: list[Object], active: Object | None) -> None:
    context.view_layer.update()  # until then it lists the objects that were removed, and touching one can crash
    for obj in context.view_layer.objects:
        obj.select_set(obj in objects)
    if active is None or active.name in context.view_layer.objects:
        context.view_layer.objects.active = active
