"""Where each owner's action sits among the NLA tracks of a mesh's shape keys."""

from bpy.types import Action, Key, NlaStrip, NlaTrack

from .. import compat
from ..output.label import LABEL
from ..output.stack import action_strips, swap_strip, take_out

OWNERS = ("face", "capture", "muscles")  # lowest track first, so that a captured face shows over a baked one
_TRACK_SETTINGS = ("name", "mute", "lock", "is_solo")
_STRIP_SETTINGS = ("name", "action_frame_end", "action_frame_start", "scale", "repeat", "frame_start_ui", "blend_type",
                   "extrapolation", "blend_in", "blend_out", "use_reverse", "mute", "use_sync_length")


def owner_of(action: Action | None) -> str:
    return action.get(LABEL, {}).get("owner", "") if action else ""


def strips_of(key: Key, owner: str) -> list[tuple[NlaTrack, NlaStrip]]:
    tracks = key.animation_data.nla_tracks if key.animation_data else ()
    return [(track, strip) for track in tracks if not (track.mute and track.lock)  # those are stashed
            and (key.user.override_library is None or not track.is_override_data)  # a library's can't be changed
            for strip in action_strips(track) if owner_of(strip.action) == owner]


def actions_of(key: Key, owner: str) -> list[Action]:
    active = key.animation_data.action if key.animation_data else None
    found = [strip.action for _, strip in strips_of(key, owner)] + [active] * (owner_of(active) == owner)
    return list(dict.fromkeys(found))


def place(key: Key, owner: str, action: Action) -> None:
    """In the place of the owner's earlier action, or else on a track of its own."""
    animation = key.animation_data
    if not actions_of(key, owner):
        _add_track(key, owner, action)
        return
    for _, strip in strips_of(key, owner):
        swap_strip(strip, action)
    if owner_of(animation.action) == owner:
        compat.assign(animation, action)


def remove(key: Key, owner: str) -> None:
    animation = key.animation_data
    while found := strips_of(key, owner):
        take_out(*found[0], lambda action: owner_of(action) == owner)
    if owner_of(animation.action) == owner:
        animation.action = None


def paths_below(key: Key, owner: str) -> set[str]:
    """What the animator's strips move under the owner's track, which would cover it."""
    if key.animation_data is None:
        return set()
    tracks, ours = list(key.animation_data.nla_tracks), strips_of(key, owner)
    below = tracks[:tracks.index(ours[0][0])] if ours else tracks
    return {curve.data_path for track in below if not track.mute for strip in action_strips(track)
            if not strip.mute and not owner_of(strip.action)
            for curve in compat.curves(strip.action, compat.slot_of(strip)) if not curve.mute}


def paths_above(key: Key) -> set[str]:
    """What the animator's drivers and active action set, whatever the tracks say."""
    animation = key.animation_data
    curves = list(animation.drivers)
    if animation.action and not owner_of(animation.action) and animation.action_blend_type == "REPLACE":
        curves += compat.curves(animation.action, compat.slot_of(animation))
    return {curve.data_path for curve in curves if not curve.mute}


def animated_paths(key: Key) -> set[str]:
    """What any action, strip or driver moves, whoever owns it."""
    if (animation := key.animation_data) is None:
        return set()
    heard = [track for track in animation.nla_tracks if not track.mute]
    players = [animation, *(strip for track in heard for strip in action_strips(track))]
    curves = [curve for each in players if each.action for curve in compat.curves(each.action, compat.slot_of(each))]
    return {curve.data_path for curve in (*curves, *animation.drivers) if not curve.mute}


def _add_track(key: Key, owner: str, action: Action) -> None:
    tracks = key.animation_data.nla_tracks
    if not tracks:
        key.animation_data.use_nla = True
    covering = [track for track, _ in strips_of(key, "capture")] if owner == "face" else []
    if covering and (index := list(tracks).index(covering[0])):
        track = tracks.new(prev=tracks[index - 1])
    else:
        track = tracks.new(prev=covering[0]) if covering else tracks.new()
        if covering and len(covering[0].strips) == 1 and covering[0].strips[0].action:
            _move_up(key, covering[0], track)  # Blender can't add a track below the lowest
    track.name = f"Personae {owner.title()}"
    strip = _add_strip(track, action)
    strip.extrapolation = "NOTHING" if owner == "capture" else "HOLD"


def _add_strip(track: NlaTrack, action: Action) -> NlaStrip:
    strip = track.strips.new(track.name, round(action.frame_range[0]), action)
    compat.assign(strip, action)
    return strip


def _move_up(key: Key, track: NlaTrack, past: NlaTrack) -> None:
    tracks, strip = key.animation_data.nla_tracks, track.strips[0]
    action, settings = strip.action, [{name: getattr(each, name) for name in names}
                                      for each, names in ((track, _TRACK_SETTINGS), (strip, _STRIP_SETTINGS))]
    tracks.remove(track)
    moved = tracks.new(prev=past)
    for each, values in zip((moved, _add_strip(moved, action)), settings, strict=True):
        for name, value in values.items():
            if getattr(each, name) != value:
                setattr(each, name, value)
