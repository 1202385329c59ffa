"""Where a bake sits among a rig's active action and NLA strips."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from bpy.types import Action, AnimData, FCurve, NlaStrip, NlaTrack, Object

from .. import compat
from . import keys

TRANSFORMS = {prefix + name for prefix in ("", "delta_")
              for name in ("location", "rotation_euler", "rotation_quaternion", "scale")} | {"rotation_axis_angle"}


def active_action(rig: Object) -> Action | None:
    """The action above all strips. In tweak mode `AnimData.action` is a strip's instead."""
    animation = rig.animation_data
    if animation is None:
        return None
    return animation.action_tweak_storage if animation.use_tweak_mode else animation.action


def strips_playing(rig: Object, action: Action | None) -> list[tuple[NlaTrack, NlaStrip]]:
    """Left out are stashed tracks, which are only a store, and a library's tracks, which can't be changed."""
    if action is None or rig.animation_data is None:
        return []
    return [(track, strip) for track in rig.animation_data.nla_tracks
            if not (track.mute and track.lock) and (rig.override_library is None or not track.is_override_data)
            for strip in action_strips(track) if strip.action == action]


def heard_strips(animation: AnimData) -> list[NlaStrip]:
    """Those that are not muted, from the bottom up."""
    tracks = [track for track in animation.nla_tracks if animation.use_nla and not track.mute]
    return [strip for track in tracks for strip in action_strips(track) if not strip.mute]


def action_strips(parent: NlaTrack | NlaStrip) -> Iterator[NlaStrip]:
    for strip in parent.strips:
        if strip.type == "META":
            yield from action_strips(strip)
        elif strip.action is not None:
            yield strip


@contextmanager
def untweaked(animation: AnimData) -> Iterator[None]:
    """Out of NLA tweak mode for a while: in it, no action can be assigned."""
    tweaking = animation.use_tweak_mode
    if tweaking:
        animation.use_tweak_mode = False
    try:
        yield
    finally:
        if tweaking:
            animation.use_tweak_mode = True


def leave_tweak_mode(rig: Object) -> None:
    if rig.animation_data.use_tweak_mode:
        rig.animation_data.use_tweak_mode = False


def displace(rig: Object) -> None:
    """Note the active action and how it blends, and make room for one that plays just as it is keyed."""
    animation, record = rig.animation_data, rig.personae.bake
    record.displaced, record.displaced_slot = animation.action, compat.slot_of(animation)
    record.blend_type, record.extrapolation = animation.action_blend_type, animation.action_extrapolation
    record.influence = animation.action_influence
    record.solo_track = next((number for number, track in enumerate(animation.nla_tracks) if track.is_solo), -1)
    play_plainly(rig)


def play_plainly(rig: Object) -> None:
    animation = rig.animation_data
    animation.action_blend_type, animation.action_extrapolation, animation.action_influence = "REPLACE", "HOLD", 1
    for track in animation.nla_tracks:
        if track.is_solo:  # it would silence the active action
            track.is_solo = False


def give_back(rig: Object) -> None:
    animation, record = rig.animation_data, rig.personae.bake
    compat.assign(animation, record.displaced, record.displaced_slot)
    animation.action_blend_type, animation.action_extrapolation = record.blend_type, record.extrapolation
    animation.action_influence = record.influence
    if 0 <= record.solo_track < len(animation.nla_tracks):
        animation.nla_tracks[record.solo_track].is_solo = True


def add_layer(rig: Object) -> Action:
    """Push the active action down, and make a new one active that adds to it."""
    leave_tweak_mode(rig)
    animation = rig.animation_data
    action, slot = animation.action, compat.slot_of(animation)
    track = animation.nla_tracks.new()
    track.name = action.name
    compat.assign(track.strips.new(action.name, int(action.frame_range[0]), action), action, slot)
    compat.assign(animation, compat.new_action(f"{rig.name} Fixes", rig.name))
    animation.use_nla, animation.action_blend_type = True, "COMBINE"
    return animation.action


def has_fixes(rig: Object) -> bool:
    """Whether a layer above the bake adds to it."""
    ours = [strip for _, strip in strips_playing(rig, rig.personae.bake.action)]
    if not ours:
        return False
    animation = rig.animation_data
    heard = heard_strips(animation)
    above = heard[heard.index(ours[0]) + 1:] if ours[0] in heard else []
    blends = [strip.blend_type for strip in above] + [animation.action_blend_type] * bool(active_action(rig))
    return any(blend != "REPLACE" for blend in blends)


def swap_strip(strip: NlaStrip, action: Action) -> None:
    """An end of the strip that the animator trimmed stays; one at the old action's end follows the new action's."""
    old_start, old_end = strip.action.frame_range
    start, end = action.frame_range
    start = start if strip.action_frame_start == old_start else strip.action_frame_start
    end = end if strip.action_frame_end in (old_end, old_start + 1) else strip.action_frame_end
    compat.assign(strip, action)
    if (start, end) == (strip.action_frame_start, strip.action_frame_end) or end <= start:
        return
    placed = strip.frame_start + (start - strip.action_frame_start) * strip.scale
    strip.action_frame_end = max(end, strip.action_frame_end)  # Blender keeps the start before the end
    strip.action_frame_start, strip.action_frame_end = start, end
    strip.frame_start_ui = placed


def remove_strips(rig: Object, action: Action) -> None:
    while found := strips_playing(rig, action):
        take_out(*found[0], lambda each: each == action)


def take_out(track: NlaTrack, strip: NlaStrip, is_ours: Callable[[Action], bool]) -> None:
    """With its track, if that holds nothing of anyone else's."""
    if all(is_ours(each.action) for each in action_strips(track)):
        track.id_data.animation_data.nla_tracks.remove(track)
    elif strip in track.strips.values():
        track.strips.remove(strip)
    else:  # nothing can be taken out of a meta strip
        strip.action = None


def transform_curves(player: compat.Player) -> list[FCurve]:
    """The curves by which `player` moves the object itself."""
    curves = compat.curves(player.action, compat.slot_of(player)) if player.action else []
    return [curve for curve in curves if curve.data_path in TRANSFORMS and not curve.mute]


def transform_curves_below(rig: Object) -> list[FCurve]:
    """The curves that move the object in strips below the bake, or below where a first bake would go."""
    animation = rig.animation_data
    if animation is None or not animation.use_nla:
        return []
    ours = [track for track, _ in strips_playing(rig, rig.personae.bake.action)]
    tracks = list(animation.nla_tracks)
    below = tracks[:tracks.index(ours[0])] if ours else tracks
    return [curve for track in below if not track.mute for strip in action_strips(track) if not strip.mute
            for curve in transform_curves(strip)]


def hold_place(rig: Object, action: Action, first_frame: int) -> bool:
    """The action starts from the object's transform, so strips below must not carry it off. Returns if any would."""
    below = transform_curves_below(rig)
    for curve in below:
        value = rig.path_resolve(curve.data_path)[curve.array_index]
        keys.hold(action, "Object Transforms", curve.data_path, curve.array_index, first_frame, value)
    return bool(below)


def keep(action: Action) -> None:
    """Have the action saved though nothing plays it."""
    if action.library is None:
        action.use_fake_user = True


def is_rig(obj: Object) -> bool:
    """And not a prop, whose own animation plays on under its bake."""
    return obj.type == "ARMATURE"
