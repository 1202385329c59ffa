import os
import signal
import subprocess
import sys
import tomllib
from pathlib import Path

import bpy
import numpy as np
import pytest
from support.bakes import played

from personae import cli

ROOT = Path(__file__).resolve().parents[1]


@pytest.fixture
def personae(scene, tmp_path, monkeypatch, capfd):
    """Runs the command in this process, and gives its exit code and its messages."""
    monkeypatch.chdir(tmp_path)
    before = signal.getsignal(signal.SIGTERM)
    yield lambda *arguments: (cli.main(arguments), capfd.readouterr().err)
    signal.signal(signal.SIGTERM, before)


def take(path):
    bpy.ops.wm.open_mainfile(filepath=str(Path(path).absolute()))
    return played(next(obj for obj in bpy.context.scene.objects if obj.type == "ARMATURE"), range(1, 200, 20))


def test_demo_then_bake_with_seeds(personae):
    code, messages = personae("demo", "--out", "a.blend", "--seed", "5")
    assert (code, "Baking 100%" in messages, len(bpy.data.scenes)) == (0, True, 1)
    assert personae("bake", "a.blend", "--out", "same.blend")[0] == 0
    assert personae("bake", "a.blend", "--out", "other.blend", "--seed", "6")[0] == 0
    first = take("a.blend")
    assert np.ptp(first[:, 0, :2, 3], axis=0).max() > 2
    assert np.array_equal(take("same.blend"), first)
    assert not np.array_equal(take("other.blend"), first)
    assert sorted(os.listdir()) == ["a.blend", "other.blend", "same.blend"]


@pytest.mark.parametrize(("arguments", "message"), [
    (["demo", "flying", "--out", "kept.blend"], "Choose one of: walk"),
    (["demo", "--out", "nowhere/a.blend"], "folder does not exist"),
    (["demo", "--out", "."], "is a folder"),
    (["demo", "--out", "a.txt"], "ends in .blend"),
    (["demo", "--out", "kept.blend", "--video", "a.avi"], "ends in .mp4"),
    (["bake", "missing.blend", "--out", "kept.blend"], "is not a file that exists"),
    (["bake", "kept.blend", "--out", "kept.blend"], "can't open kept.blend"),
    (["bake", "empty.blend", "--out", "kept.blend"], "no character"),
])
def test_a_refusal_writes_nothing(personae, arguments, message):
    Path("kept.blend").write_text("not a blend file")
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("empty.blend").absolute()))
    code, messages = personae(*arguments)
    assert (code, message in messages, "Traceback" in messages) == (1, True, False)
    assert sorted(os.listdir()) == ["empty.blend", "kept.blend"]
    assert Path("kept.blend").read_text() == "not a blend file"


@pytest.mark.parametrize("seed", ["-1", "x", "2147483648"])
def test_a_bad_seed_is_a_usage_error(personae, seed):
    with pytest.raises(SystemExit, match="2"):
        personae("demo", "--out", "a.blend", "--seed", seed)


def test_the_video_has_every_frame(personae, monkeypatch):
    from personae.addon.blender import batch

    def short_example(name, build=batch.example):
        scene = build(name)
        scene.frame_end = 3
        return scene

    monkeypatch.setattr(batch, "example", short_example)
    code, messages = personae("demo", "--out", "a.blend", "--video", "a.mp4")
    assert (code, "Rendering 30%" in messages) == (0, True)
    clip = bpy.data.movieclips.load(str(Path("a.mp4").absolute()))
    assert (clip.frame_duration, tuple(clip.size)) == (3, (640, 360))


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_an_interrupted_render_leaves_no_video(tmp_path):
    command = [sys.executable, "-m", "personae", "demo", "--out", "a.blend", "--video", "a.mp4"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if line.startswith("Rendering"))
        process.terminate()
        assert process.wait(60) == 130
    assert os.listdir(tmp_path) == ["a.blend"]


def test_the_manifest_and_the_package_have_one_version():
    manifest, package = (tomllib.loads((ROOT / name).read_text())
                         for name in ("blender_manifest.toml", "pyproject.toml"))
    assert manifest["version"] == package["project"]["version"]


def test_the_command_loads_blender_only_to_bake():
    """Blender 5.3 greets on stdout, where the report of many bakes goes."""
    script = "import sys, personae.cli; print(sorted({'bpy', 'personae.cli'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "['personae.cli']\n"
