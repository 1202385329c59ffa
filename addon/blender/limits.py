"""How much can be baked at once. Each check only counts, so that it refuses before any work is done."""

from bpy.types import Object, Scene

from ..errors import Refusal
from .frames import frame_count, frame_rate

MOST_FRAMES = 100_000
MOST_CHARACTER_FRAMES = 2_000_000  # about 4 GB of keys
MOST_THING_FRAMES = 10_000_000  # as many keys, for vehicles and other things that move
MOST_MUSCLE_FRAMES = 20_000
MOST_VERTICES, MOST_VERTEX_FRAMES = 1_000_000, 1_000_000_000  # of a skin with muscles: about 3 GB, and five minutes
SLOWEST_RATE = 23.976  # a shot is directed by the second, so a lower frame rate saves nothing


def frame_weight(scene: Scene) -> float:
    """For how many frames one counts."""
    return max(SLOWEST_RATE / frame_rate(scene), 1)


def check_cast(scene: Scene, characters: int) -> None:
    _check(scene, characters, MOST_CHARACTER_FRAMES, "characters", "lock some characters")


def check_things(scene: Scene, things: int) -> None:
    _check(scene, things, MOST_THING_FRAMES, "smart objects and moving targets", "have fewer of them")


def check_keyed_crowd(scene: Scene, people: int) -> None:
    _check(scene, people, MOST_CHARACTER_FRAMES, "keyed people", "choose Instanced")


def check_skin(rig: Object, meshes: list[Object], frames: int = 1) -> None:
    """For muscles."""
    vertices = sum(len(mesh.vertices) for mesh in {obj.data for obj in meshes})
    if vertices > MOST_VERTICES:
        raise Refusal(f'The meshes of "{rig.name}" have {vertices:,} vertices, and muscles take {MOST_VERTICES:,}. '
                      "Use a lighter mesh, with a Subdivision Surface after its Armature modifier")
    if frames > (most := min(MOST_MUSCLE_FRAMES, MOST_VERTEX_FRAMES // max(vertices, 1))):
        raise Refusal(f'The scene has {frames:,} frames, and the muscles of "{rig.name}", with its {vertices:,} '
                      f"vertices, can be baked for {most:,}. Shorten the frame range")


def _check(scene: Scene, count: int, most_in_all: int, what: str, remedy: str) -> None:
    frames, weight = frame_count(scene), frame_weight(scene)
    longest, fitting = int(MOST_FRAMES / weight), int(most_in_all / max(count, 1) / weight)
    if frames <= min(longest, fitting):
        return
    start = f'Scene "{scene.name}" has {frames:,} frames, and'
    if fitting >= longest:
        raise Refusal(f"{start} {longest:,} can be baked. Shorten the frame range")
    fewer = f", or {remedy}: {int(most_in_all / (frames * weight)):,} fit in this one" * (frames <= longest)
    raise Refusal(f"{start} {count:,} {what} can be baked for {fitting:,}. Shorten the frame range{fewer}")
