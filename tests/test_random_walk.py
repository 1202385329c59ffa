"""A seeded walk over all operators and an animator's own edits. After each move, the promises to the animator hold.

PERSONAE_WALKS=200 takes more walks, and longer ones.
"""

import os

import bpy
import pytest
from support.lifecycle import shot
from support.lifecycle.animator import Animator

WALKS = int(os.environ.get("PERSONAE_WALKS", 0))


@pytest.mark.parametrize("seed", range(WALKS or 2))
def test_the_promises_hold_after_any_moves(whole_shot, seed):
    if seed % 3 < 2:
        shot.lighten()
    shot.spare_the_instances()
    bpy.data.objects["Ann"].personae.muscles.with_bake = seed % 4 == 3
    animator = Animator(seed, whole_shot)
    for _ in range(25 if WALKS else 10):
        animator.move()
    animator.finish()
