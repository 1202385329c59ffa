import ctypes
import platform

import bpy
import pytest

M_PERTURB = -6


@pytest.fixture
def spoiled_memory():
    """Whatever is freed is overwritten, so that using it crashes every time and not now and then."""
    if platform.libc_ver()[0] != "glibc":
        pytest.skip("only glibc can overwrite freed memory")
    libc = ctypes.CDLL("libc.so.6")
    libc.mallopt(M_PERTURB, 165)
    yield
    libc.mallopt(M_PERTURB, 0)


def test_add_crowd_does_not_touch_the_models_that_it_has_removed(scene, spoiled_memory):
    bpy.ops.personae.add_crowd(count=4, form="INSTANCED")
    assert [obj.name for obj in bpy.context.selected_objects] == ["Crowd"]
