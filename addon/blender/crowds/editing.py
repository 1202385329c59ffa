"""One instanced member at a time: finding it under the mouse, promoting, moving and removing it."""

import random
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

import bmesh
import bpy
import numpy as np
from bpy.types import Object, Scene

from ...errors import Refusal
from ...motion.gait import Scale
from ...motion.locomotion import plan_locomotion
from ...motion.pose import pose
from ...progress import Work
from ...stage.crowds.trails import AWAY, SAMPLE, Trails
from ...world.ground import Ground
from ..bake import bake
from ..cast import cast
from ..leftovers import no_leftovers
from ..objects import select_only
from ..output import bakes
from ..places.read import read_survey
from ..rigs.fitting import read_fit
from ..units import metre_in, metres_per_unit
from . import members, store
from .characters import enrol
from .player import read_clock
from .populate import home, member_name
from .wardrobe import Wardrobe

HEIGHTS = np.linspace(0.15, 1.7, 8)  # metres: a body is so many balls
GIRTH, NEAR_MISS = 0.3, 0.004  # metres, and radians beyond that


def places_now(scene: Scene, crowd: Object) -> tuple[np.ndarray, np.ndarray]:
    """Of each member's feet (n, 3) on the current frame, and who is shown."""
    trails, (first, rate, _, _) = store.read_trails(crowd), read_clock(crowd.personae.crowd.people)
    time = np.clip((scene.frame_current_final - first) * rate, 0, len(trails.points) - 1)
    before, after = trails.points[int(time)], trails.points[int(np.ceil(time))]
    return before + time % 1 * (after - before), trails.state[int(time)] != AWAY


def member_under(scene: Scene, origin: np.ndarray, direction: np.ndarray) -> tuple[Object, int] | None:
    """The first that a ray meets."""
    metre, found = metre_in(scene), []
    for crowd in (each for each in members.crowds(scene) if members.instanced_count(scene, each)):
        feet, shown = places_now(scene, crowd)
        offsets = feet[:, None] + np.outer(HEIGHTS * metre, (0, 0, 1)) - origin
        along = offsets @ direction
        miss = np.linalg.norm(offsets - along[..., None] * direction, axis=-1)
        hit = (along > 0) & (miss < GIRTH * metre + NEAR_MISS * along) & shown[:, None]
        cost = np.where(hit, along + 20 * miss, np.inf).min(axis=1)
        if hit.any():
            found.append((float(cost.min()), crowd, int(cost.argmin())))
    return min(found, key=lambda each: each[0])[1:] if found else None


def floor_under(context: bpy.types.Context, crowd: Object, number: int, origin: np.ndarray,
                direction: np.ndarray) -> np.ndarray | None:
    """Where a ray meets the set, or else the level that the member is on."""
    scene = context.scene
    with members.unseen(scene):
        is_hit, spot, *_ = scene.ray_cast(context.evaluated_depsgraph_get(), origin, direction)
    drop = places_now(scene, crowd)[0][number, 2] - origin[2]
    return np.array(spot) if is_hit else origin + direction * drop / direction[2] if drop * direction[2] > 0 else None


def check_member(scene: Scene, crowd: Object, number: int) -> None:
    members.check_editable(crowd)
    if not 0 <= number < (count := members.instanced_count(scene, crowd)):
        raise Refusal(f'"{crowd.name}" has {count:,} instanced people, and no number {number}. Click on one of them')


def move(scene: Scene, crowd: Object, number: int, to: np.ndarray) -> None:
    """Shifts its whole track, so that it is at `to` on the current frame."""
    store.unshare(crowd)
    people = crowd.personae.crowd.people
    shift = np.array(people.matrix_world.inverted_safe())[:3, :3] @ (to - places_now(scene, crowd)[0][number])
    people.data.vertices[number].co = np.add(people.data.vertices[number].co, shift)
    people.data.update()


def delete(crowd: Object, number: int) -> None:
    people, edited = crowd.personae.crowd.people, bmesh.new()
    store.read(people, "track")  # refuses Edit mode
    store.unshare(crowd)
    edited.from_mesh(people.data)
    edited.verts.ensure_lookup_table()
    edited.verts.remove(edited.verts[number])
    edited.to_mesh(people.data)
    edited.free()
    people.data.update()


def promote(context: bpy.types.Context, crowd: Object, number: int) -> Object:
    """Makes it a keyed member with the same looks, which walks the same track with planted feet."""
    scene, settings = context.scene, crowd.personae.crowd
    marks, trails = store.read_marks(settings.people), store.read_trails(crowd, slice(number, number + 1))
    look = settings.looks[min(int(store.read(settings.people, "look")[number]), len(settings.looks) - 1)]
    if look.body < 0 and look.source is None:
        raise Refusal(f'The character that this member of "{crowd.name}" was copied from is gone. Press Repopulate')
    name = member_name(crowd, int(store.read(settings.people, "track")[number]))
    wardrobe = Wardrobe(context, [look.source] * (look.body < 0), crowd.personae.crowd.vary_colours)
    with no_leftovers(), closing(wardrobe):
        rig, *_ = wardrobe.dress(max(look.body, 0), look.colours, name, home(scene, crowd), marks.points[number],
                                 marks.headings[number], marks.sizes[number])
        party = int(marks.parties[number])
        enrol(rig, crowd, party, marks.paces[number], np.count_nonzero(marks.parties == party) > 1, random.Random(name))
        if len(trails.points) > 1:
            _key(context, rig, crowd, trails)
    delete(crowd, number)
    select_only(context, rig)
    return rig


def _key(context: bpy.types.Context, rig: Object, crowd: Object, trails: Trails) -> None:
    scene, (first, rate, samples, _) = context.scene, read_clock(crowd.personae.crowd.people)
    if (trails.state == AWAY).any():
        raise Refusal(f'This member of "{crowd.name}" takes a ride. Clear the bake, promote it, and bake again')
    with members.unseen(scene):
        ground = Ground(read_survey(scene, context.evaluated_depsgraph_get()).ground)
    fit, metres = read_fit(rig), metres_per_unit(scene)
    seconds = np.arange(int((samples - 1) / rate) + 1) * rate * SAMPLE
    seconds = seconds[:max(scene.frame_end - round(first) + 1, 2)]
    plan = plan_locomotion(fit.body, Scale.of(fit.body, metres), trails.track(0, 1 / metres), seconds[-1],
                           float(trails.points[0, 0, 2]), None if ground.is_level else ground.height, 0)
    bakes.draft_bake(rig, fit.channels(pose(plan, seconds)), round(first)).commit()


def bake_alone(scene: Scene, crowd: Object) -> Work[list[str]]:
    """Everyone else keeps the animation that they have, and is gone round."""
    if crowd.personae.crowd.locked:
        raise Refusal(f'"{crowd.name}" is locked. Turn off its Lock')
    with _others_locked(scene, crowd):
        return (yield from bake(scene))


@contextmanager
def _others_locked(scene: Scene, crowd: Object) -> Iterator[None]:
    with ExitStack() as undo:
        others = [rig.personae for rig in cast(scene) if rig.personae.member.crowd != crowd]
        others += [other.personae.crowd for other in members.crowds(scene) if other != crowd]
        for settings in others:  # the rigs' own locks are given back last
            undo.callback(setattr, settings, "locked", settings.locked)
            settings.locked = True
        yield
