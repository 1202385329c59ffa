"""What enabling the add-on loads and leaves running. benchmarks/idle.py times it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = """
import gc, json, os, sys
import bpy, personae

def hooks():
    lists = {name: getattr(bpy.app.handlers, name) for name in dir(bpy.app.handlers)}
    return sorted(name for name, each in lists.items() if isinstance(each, list)
                  for handler in each if handler.__module__.startswith("personae"))

import personae.registration
loaded_early = [name for name in sys.modules if name.startswith("personae.")]
personae.register()
found = {"hooks": hooks(), "at start": list(sys.modules), "early": loaded_early, "collects": gc.isenabled()}
from personae.addon.blender.nodes import editor
editor.refresh(), editor.follow_playhead(), bpy.context.scene.frame_set(2)
found["later"] = list(sys.modules)
personae.unregister()
found["hooks left"] = hooks()
print("found", json.dumps(found), flush=True)
os._exit(0)
"""
HEAVY = ("scipy", "serial", "personae.addon.stage", "personae.addon.mind.tree", "personae.addon.motion.catalog",
         "personae.addon.blender.read", "personae.addon.blender.output", "personae.addon.blender.rigs")


@pytest.fixture(scope="module")
def found():
    import personae

    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=True,
                          cwd=Path(personae.__file__).parents[1])
    return json.loads(done.stdout.partition("found ")[2])


@pytest.mark.parametrize("when", ["at start", "later"])
def test_an_unused_add_on_imports_none_of_its_engine(found, when):
    assert "personae.operators.bake" in found[when]
    assert [name for name in found[when] if name.startswith(HEAVY)] == []


def test_all_is_loaded_while_the_garbage_collector_is_paused(found):
    assert (found["early"], found["collects"]) == (["personae.registration"], True)


def test_no_handler_runs_on_a_change_of_frame_and_none_stays_behind(found):
    assert "load_pre" in found["hooks"]
    assert [name for name in found["hooks"] if name.startswith(("frame_change", "depsgraph", "render"))] == []
    assert found["hooks left"] == []
