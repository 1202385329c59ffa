"""What a bake reads and writes beside the characters' bones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from bpy.types import Object, Scene

from ..body.body import Poses
from ..progress import Work
from ..stage.director import Director
from ..stage.stage import Part, Stage
from .output.bakes import Draft


@dataclass(eq=False)
class Addition:
    """One of each kind in `additions.ADDITIONS` is made for a bake, and called in this order."""

    scene: Scene
    rigs: list[Object]  # in the order of the stage's roles
    from_frame: int | None  # earlier frames are to be kept
    needs_whole_cast: ClassVar[bool] = False  # it is left out when one rig is baked by itself

    def prepare(self, stage: Stage) -> Work[None]:
        """Long work that `read` needs, with progress."""
        yield from ()

    def read(self, stage: Stage) -> Stage:
        """The scene is on its first frame, with the bakes of `rigs` muted."""
        return stage

    def note(self, rig: Object, part: Part, poses: Poses, draft: Draft) -> None:
        """Called for each character. Keep little: a crowd's parts would fill the memory."""

    def draft(self, director: Director, seconds: np.ndarray) -> None:
        """The last chance to refuse. `seconds` has an entry for each frame."""

    @property
    def follows(self) -> bool:
        """Whether `follow` has work to do."""
        return False

    def follow(self) -> Work[None]:
        """Long work on how the drafted characters move, with progress."""
        yield from ()

    def discard(self) -> None:
        """Called in place of `commit`, if anything fails after `read`."""

    def commit(self) -> list[str]:
        """Must not fail. Returns notes for the animator."""
        return []

    def foresee(self, director: Director) -> list[str]:
        """Check Scene calls only this after `read`: refuse as `draft` would, and return what `commit` would warn of."""
        return []

    def show(self, director: Director, seconds: float) -> None:
        """Live calls this on each frame, after `read`: set on the scene what `commit` would key."""

    def hide(self) -> None:
        """Puts back what `show` has changed."""

    @classmethod
    def clear(cls, scene: Scene, rigs: Sequence[Object]) -> list[str]:
        """Its share of Clear Bake for `rigs`, whose own bakes are still there."""
        return []
