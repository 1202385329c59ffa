"""The examples of docs/extending.md, saved in a copy of the add-on and used in a Blender of their own."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SCRIPT = """
import json, os, struct
import bpy, personae
from personae.addon.capture.devices import SOURCES, Options

personae.register()
from personae.addon.blender.trees.steps import add_branch

ops, scene = bpy.ops.personae, bpy.context.scene
scene.frame_end = 72
bpy.ops.object.empty_add(location=(0, -1.2, 0.5))
ops.add_character(name="Ann")
ann = bpy.context.object
add_branch(ann, {"node": "Sigh", "depth": 4})
ops.add_step(motion="inspect", target="Empty")
ops.bake()
scene.frame_set(6)
found = {"sadness": ann["Felt sadness"], "notes": scene.personae.notes}
scene.frame_set(72)
found |= {bone: ann.pose.bones[bone].head.y for bone in ("hips", "head")}

scene.personae.recording.sources[0].source = "quat"
device = SOURCES["quat"]("loop://", Options())
device.poll(0.0)
device.port.write(b"".join(struct.pack("<2sB4f", b"QT", count, 0.8, 0, -0.6, 0) for count in (0, 1, 2, 4)))
found |= {"turns": [turn for packet in device.poll(0.1) for turn in packet.values.values()], "lost": device.lost}
print("found", json.dumps(found), flush=True)
os._exit(0)
"""


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    copy = tmp_path_factory.mktemp("extended") / "personae"
    for folder in ("addon", "operators", "panels", "presets"):
        shutil.copytree(ROOT / folder, copy / folder)
    for path in ROOT.glob("*.py"):
        shutil.copy2(path, copy)
    page = (ROOT / "docs" / "extending.md").read_text(encoding="utf-8")
    for path, text in re.findall(r"^\*(\S+)\*\n\n```\w+\n(.*?)```", page, re.M | re.S):
        (copy / path).write_text(text, encoding="utf-8")
    with (copy / "addon/capture/devices/__init__.py").open("a", encoding="utf-8") as devices:
        devices.write("from .quat import Quat\nSOURCES[Quat.source] = Quat\n")
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, cwd=copy.parent,
                          env=os.environ | {"PYTHONPATH": str(copy.parent)})
    assert "found " in done.stdout, done.stderr
    return json.loads(done.stdout.partition("found ")[2])


def test_the_node_saddens_its_character(found):
    assert found["sadness"] > 0.5


def test_the_motion_walks_up_and_leans_in(found):
    assert found["notes"] == ""
    assert found["hips"] == pytest.approx(-1.2 + 0.7, abs=0.15)
    assert found["hips"] - found["head"] > 0.15


def test_the_device_gives_its_turns_and_counts_the_lost_one(found):
    assert found["turns"] == [pytest.approx([0.8, 0, -0.6, 0])] * 4
    assert found["lost"] == 1
