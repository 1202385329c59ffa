"""Reads the scene once, as a Stage."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from bpy.types import Object, Scene

from ...body.rig.fit import Fit
from ...errors import Refusal
from ...mind.tree import Node
from ...motion.gait import Scale
from ...progress import Work
from ...stage.crowds.understudy import with_understudy
from ...stage.stage import Role, Stage
from .. import motions
from ..addition import Addition
from ..additions import ADDITIONS
from ..avoidance import bystanders, swallowers
from ..awake import awake
from ..cast import cast, is_character
from ..clips.read import with_clips
from ..crowds import members
from ..crowds.addition import order_targets
from ..events.staging import StagedEvents, starts_any
from ..frames import frame_kept, frame_rate, go_to
from ..limits import check_cast, check_things
from ..objects import may_move, view_layer
from ..output import bakes
from ..output.muting import muted
from ..props.bake import free_props
from ..props.marks import marked
from ..props.read import Found, loose, read_props
from ..rigs.fitting import read_fit
from ..transit.marks import has_vehicles
from ..transit.marks import marked as smart_objects
from ..units import metres_per_unit
from . import history
from .ground import read_ground
from .partners import NO_STEPS, invited, unnamed_ledges
from .targets import read_targets
from .tree import read_tree


@dataclass(frozen=True)
class Reading:
    stage: Stage
    rigs: list[Object]  # in the order of the stage's roles
    fits: list[Fit]
    props: dict[str, Found]
    from_frame: int | None  # the first frame to be baked anew, if any are kept
    additions: list[Addition]
    targets: dict[str, Object]


def to_bake(scene: Scene) -> list[Object]:
    return [rig for rig in cast(scene) if rig.personae.tree and not rig.personae.locked]


def has_extras(scene: Scene) -> bool:
    """Whether anything is to be baked that is no character."""
    return has_vehicles(scene) or any(members.instanced_count(scene, crowd) for crowd in members.unlocked(scene))


def why_nothing_to_bake(scene: Scene) -> str:
    """Of the cast. Empty if there is something."""
    characters = cast(scene)
    if not characters and members.crowds(scene):
        return "The scene has no keyed character. Bake an unlocked crowd, or press Add Character"
    if not characters and (instance := next(filter(_shows_a_character, scene.objects), None)):
        return (f'"{instance.name}" is an instance of a collection, whose characters can\'t be keyed. Select it, '
                "and use Object > Library Override > Make")
    if not characters:
        return "The scene has no character. Press Add Character, or select an armature and press Make Character"
    if starts_any(scene) and not all(rig.personae.locked for rig in characters):
        return ""
    if not any(rig.personae.tree for rig in characters):
        return f'"{characters[0].name}" has no steps yet. Press Add Step'
    return "" if to_bake(scene) else "Every character with steps is locked. Turn off Lock on one"


def _shows_a_character(obj: Object) -> bool:
    return obj.instance_collection is not None and any(map(is_character, obj.instance_collection.all_objects))


def read_stage(
    scene: Scene, from_frame: int | None = None, trees: dict[Object, Node] | None = None,
    is_loose: Callable[[Object], bool] = lambda _: False, needs_cast: bool = True,
) -> Work[Reading]:
    """With `from_frame`, characters that have a bake keep to it until then.

    With `trees`, which have no targets, only those rigs act, and by those trees in place of their own.
    A target that `is_loose` is not scenery. Unless it `needs_cast`, extras are enough.
    """
    library, is_alone = motions.library(), bool(trees)
    events = StagedEvents() if trees else StagedEvents.of(scene, library)
    needs_cast = needs_cast or not has_extras(scene)
    if not trees and needs_cast and (reason := why_nothing_to_bake(scene)):
        raise Refusal(reason)
    trees, objects = (trees, {}) if trees else _read_trees(scene)
    trees = dict.fromkeys(events.players, NO_STEPS) | trees
    if not trees and needs_cast:
        raise Refusal("No unlocked character has steps, or a role in an event. Press Add Step")
    _check_resumable(scene, from_frame)
    foreseen = events.foreseen(trees)
    guests = [rig for rig in invited(scene, foreseen, library) if rig not in trees]
    objects |= events.objects | unnamed_ledges(scene, foreseen, library) | ({} if is_alone else order_targets(scene))
    rigs = sorted([*trees, *guests], key=lambda rig: rig.name_full)
    check_cast(scene, len(rigs))
    check_things(scene, len({*smart_objects(scene), *filter(may_move, (marked(scene) | objects).values())} - {*rigs}))
    for rig in rigs:
        bakes.check_writable(rig)
    memos = [None if from_frame is None else history.read_memo(rig) for rig in rigs]
    from_frame = None if from_frame is None else history.resume_frame(from_frame, memos)
    additions = [kind(scene, rigs, from_frame) for kind in ADDITIONS if not (is_alone and kind.needs_whole_cast)]

    with (members.unseen(scene), muted([*rigs, *free_props(scene, rigs)]),
          awake(scene, [*rigs, *objects.values()]), frame_kept(scene)):
        go_to(scene, scene.frame_start)
        depsgraph = view_layer(scene).depsgraph
        fits = [read_fit(rig) for rig in rigs]
        others = {name: obj for name, obj in (marked(scene) | objects).items() if obj not in rigs}
        props = yield from read_props(others, foreseen.values(), library, scene, depsgraph)
        unheeded = loose(props) | set(filter(is_loose, others.values())) | swallowers(scene, [fit.mark for fit in fits])
        ground = read_ground(scene, depsgraph, unheeded)
        others = others if is_alone else bystanders(scene, rigs) | others
        targets = yield from read_targets(others, scene, depsgraph)
        roles = [
            Role(rig.name_full, fit.body, Scale.of(fit.body, metres_per_unit(scene)), fit.mark,
                 trees.get(rig, NO_STEPS), rig.personae.enter_moving,
                 history.from_memo(memo, rig, fit.mark, scene) if memo else None, rig.personae.joins_in)
            for rig, fit, memo in zip(rigs, fits, memos, strict=True)
        ]
        seconds, resume_at = (
            (frame - scene.frame_start) / frame_rate(scene)
            for frame in (scene.frame_end, scene.frame_start if from_frame is None else from_frame))
        stage = Stage(
            roles, seconds, targets, ground, library, scene.personae.seed, resume_at,
            props={name: each.prop for name, each in props.items()}, metres_per_unit=metres_per_unit(scene),
            deeds=events.deeds)
        if scene.frame_current_final != scene.frame_start:
            go_to(scene, scene.frame_start)
        for addition in additions:
            yield from addition.prepare(stage)
            stage = addition.read(stage)
    stage = events.added_to(replace(stage, roles=with_clips(stage.roles, rigs, scene, foreseen)))
    return Reading(stage if rigs else with_understudy(stage), rigs, fits, props, from_frame, additions, others)


def _read_trees(scene: Scene) -> tuple[dict[Object, Node], dict[str, Object]]:
    """Each rig's tree, and all their targets by name."""
    rigs = to_bake(scene)
    read = {tree: read_tree(tree, scene) for tree in dict.fromkeys(rig.personae.tree for rig in rigs)}
    objects = {name: obj for _, named in read.values() for name, obj in named.items()}
    return {rig: read[rig.personae.tree][0] for rig in rigs}, objects


def _check_resumable(scene: Scene, from_frame: int | None) -> None:
    if from_frame is not None and not scene.frame_start <= from_frame <= scene.frame_end:
        raise Refusal(f"Frame {from_frame} is outside the scene's range. "
                      f"Bake from a frame between {scene.frame_start} and {scene.frame_end}")
