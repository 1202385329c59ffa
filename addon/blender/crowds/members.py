"""What is a crowd, who is in it, and how many can be baked."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import bpy
from bpy.types import Object, Scene

from ...errors import Refusal
from ..cast import armature_of, is_character
from ..frames import frame_count
from ..guards import check_known
from ..limits import frame_weight
from ..properties.crowds import FORMAT_VERSION, MOST_PEOPLE

MOST_PERSON_FRAMES = 40_000_000  # of the instanced. Geometry Nodes count exactly only to 16.7 million samples


def crowds(scene: Scene) -> list[Object]:
    return sorted((obj for obj in scene.objects if obj.personae.crowd.version), key=lambda obj: obj.name_full)


def unlocked(scene: Scene) -> list[Object]:
    return [crowd for crowd in crowds(scene) if not crowd.personae.crowd.locked and not is_linked(crowd)]


def is_linked(crowd: Object) -> bool:
    """An override too: its people and their tracks are meshes, which stay in the library."""
    tracks = crowd.personae.crowd.tracks
    return bool(crowd.library or crowd.override_library or (tracks and tracks.data.library))


def keyed(scene: Scene, crowd: Object) -> list[Object]:
    return sorted((obj for obj in scene.objects if obj.personae.member.crowd == crowd and is_character(obj)),
                  key=lambda obj: obj.name_full)


def people_of(scene: Scene, crowd: Object) -> Object | None:
    """The object that shows its instanced members, unless that was deleted, or the crowd's empty was copied alone."""
    settings = crowd.personae.crowd
    people = settings.people
    if people is None or not settings.tracks or scene.objects.get(people.name) != people:
        return None
    if people.users - len(people.users_collection) <= 1:
        return people
    sharing = (each for each in crowds(scene) if each.personae.crowd.people == people)
    return people if min(sharing, key=lambda each: (len(each.name), each.name), default=crowd) == crowd else None


def instanced_count(scene: Scene, crowd: Object) -> int:
    people = people_of(scene, crowd)
    return len(people.data.vertices) if people else 0


def has_tracks(crowd: Object) -> bool:
    tracks = crowd.personae.crowd.tracks
    return tracks is not None and len(tracks.data.vertices) > 0


def active_crowd(context: bpy.types.Context) -> Object | None:
    """The one that the active object is or belongs to, or else the scene's only one."""
    found, obj = crowds(context.scene), context.view_layer.objects.active
    rig = armature_of(obj)
    meant = [crowd for crowd in found if (obj is not None and obj in (crowd, crowd.personae.crowd.people))
             or (rig is not None and rig.personae.member.crowd == crowd)]
    return meant[0] if meant else found[0] if len(found) == 1 else None


def check_version(crowd: Object) -> None:
    check_known(crowd.personae.crowd.version, FORMAT_VERSION, f'The crowd "{crowd.name}" was made')


def check_editable(crowd: Object) -> None:
    if is_linked(crowd):
        raise Refusal(f'"{crowd.name}" is linked from another file. Change it there, or append its collection')
    check_version(crowd)


def check_size(scene: Scene, count: int) -> None:
    """Of all the scene's instanced members."""
    frames, weight = frame_count(scene), frame_weight(scene)
    most = min(MOST_PEOPLE, int(MOST_PERSON_FRAMES / (frames * weight)))
    if count > most:
        shorter = int(MOST_PERSON_FRAMES / (count * weight))
        raise Refusal(f'{count:,} people for the {frames:,} frames of scene "{scene.name}" are too many. That range '
                      f"takes {most:,} people" + f", and this many fit in {shorter:,} frames" * (count <= MOST_PEOPLE)
                      + ". Ask for fewer, or shorten the frame range")


@contextmanager
def unseen(scene: Scene) -> Iterator[None]:
    """While the scene is read, Blender is spared the instances, and the skins of locked members."""
    with ExitStack() as undo:
        shown = [people_of(scene, crowd) for crowd in crowds(scene)]
        skins = [obj for obj in scene.objects if obj.parent and obj.parent.personae.member.crowd
                 and obj.parent.personae.locked] if shown else []
        for obj in filter(None, shown + skins):
            for modifier in obj.modifiers:
                if modifier.show_viewport:
                    undo.callback(setattr, modifier, "show_viewport", True)
                    modifier.show_viewport = False
        yield
