import gc

import bpy
import pytest
from support.lifecycle.fixtures import saved_shot, whole_shot  # noqa: F401

import personae
from personae.operators import base


@pytest.fixture(scope="module", autouse=True)
def _old_objects_are_set_aside():
    """Or each of Blender's many collections of garbage searches all the tests and modules again."""
    gc.collect()
    gc.freeze()


@pytest.fixture
def scene():
    """An empty scene in real Blender, with the add-on registered."""
    personae.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    return bpy.context.scene


@pytest.fixture(autouse=True)
def _faults_are_raised(monkeypatch):
    """Users get a message for a fault in an operator, and tests its traceback."""
    def raise_again(_operator, error):
        raise error

    monkeypatch.setattr(base.Operator, "own_up", raise_again)
