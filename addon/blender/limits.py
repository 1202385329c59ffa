"""How much can be baked at once. Each check only counts, so that it refuses before any work is done."""

from bpy.types import Scene

from ..errors import Refusal
from .read.targets import frame_rate

MOST_FRAMES = 100_000
MOST_CHARACTER_FRAMES = 2_000_000  # about 4 GB of keys
MOST_THING_FRAMES = 10_000_000  # as many keys, for vehicles and other things that move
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


def _check(scene: Scene, count: int, most_in_all: int, what: str, remedy: str) -> None:
    frames, weight = scene.frame_end - scene.frame_start + 1, frame_weight(scene)
    longest, fitting = int(MOST_FRAMES / weight), int(most_in_all / max(count, 1) / weight)
    if frames <= min(longest, fitting):
        return
    start = f'Scene "{scene.name}" has {frames:,} frames, and'
    if fitting >= longest:
        raise Refusal(f"{start} {longest:,} can be baked. Shorten the frame range")
    fewer = f", or {remedy}: {int(most_in_all / (frames * weight)):,} fit in this one" * (frames <= longest)
    raise Refusal(f"{start} {count:,} {what} can be baked for {fitting:,}. Shorten the frame range{fewer}")
