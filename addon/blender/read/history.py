"""What Bake From Frame goes on from: the history stored with a bake, and the terms on which it still holds."""

import numpy as np
from bpy.types import Object, Scene

from ...body.body import Mark
from ...errors import Refusal
from ...stage.history import History
from ..frames import frame_rate
from ..output import bakes
from ..output.label import Memo


def to_memo(history: History, mark: Mark, scene: Scene) -> Memo:
    return history.to_memo() | _timing(scene) | {"last_frame": scene.frame_end, "mark": _numbers(mark)}


def read_memo(rig: Object) -> Memo | None:
    """Call it outside `muted`."""
    memo = bakes.stored_memo(rig) if bakes.has_bake(rig) else None
    return memo if memo and "history" in memo else None


def resume_frame(from_frame: int, memos: list[Memo | None]) -> int:
    """Frames that were never baked can't be kept."""
    return min([from_frame, *(memo["last_frame"] for memo in memos if memo)])


def from_memo(memo: Memo, rig: Object, mark: Mark, scene: Scene) -> History:
    if any(memo[name] != value for name, value in _timing(scene).items()):
        raise Refusal(f'"{rig.name}" was baked with another first frame or frame rate. Set them back, or press Bake')
    if not np.allclose(memo["mark"], _numbers(mark), atol=1e-3):
        raise Refusal(f'"{rig.name}" has been moved since its bake, and its kept frames with it. '
                      "Move it back, or press Bake")
    return History.from_memo(memo, rig.name)


def _timing(scene: Scene) -> dict[str, float]:
    return {"first_frame": scene.frame_start, "frame_rate": frame_rate(scene)}


def _numbers(mark: Mark) -> np.ndarray:
    return np.array([*mark.position, np.cos(mark.heading), np.sin(mark.heading)])
