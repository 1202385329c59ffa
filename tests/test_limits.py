"""benchmarks/growth.py times these refusals."""

import bpy
import pytest
from support.too_much import TOO_MUCH


@pytest.mark.parametrize("limit", TOO_MUCH)
def test_too_much_is_refused_with_what_would_fit(scene, limit):
    build, what_fits = TOO_MUCH[limit]
    work = build()
    before = len(bpy.data.objects), len(bpy.data.actions)
    with pytest.raises(RuntimeError, match=what_fits):
        work()
    assert (len(bpy.data.objects), len(bpy.data.actions)) == before
