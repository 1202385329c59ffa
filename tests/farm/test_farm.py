import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import bpy
import pytest
from support import scenes, stored

from personae import cli
from personae.addon.blender import blend_file
from personae.addon.blender.digest import keys_digest
from personae.addon.errors import Refusal
from personae.farm.jobs import Job
from personae.farm.plan import plan

SHOT = Path(__file__).parents[1] / "stored" / "shot-1.blend"


@pytest.fixture
def bake(tmp_path, monkeypatch, capfd):
    """Gives the exit code, and the reports or else the message."""
    def run(*arguments):
        capfd.readouterr()  # what Blender has said before
        code, (out, messages) = cli.main(["bake", *arguments]), capfd.readouterr()
        return code, json.loads(out)["bakes"] if out else messages

    monkeypatch.chdir(tmp_path)
    shutil.copy(SHOT, "a shot.blend")
    before = signal.getsignal(signal.SIGTERM)
    yield run
    signal.signal(signal.SIGTERM, before)


def statuses(reports):
    return [report["status"] for report in reports]


def test_one_bad_file_stops_no_other_and_finished_ones_are_skipped(bake):
    Path("bad.blend").write_text("not a blend file")
    code, reports = bake("a s*.blend", "bad.blend", "missing.blend", "--out", "baked")
    assert (code, statuses(reports)) == (1, ["baked", "refused", "refused"])
    assert "can't open" in reports[1]["error"] and "exists" in reports[2]["error"]
    assert sorted(os.listdir("baked")) == ["a shot.blend", "a shot.json"]

    code, again = bake("a shot.blend", "--out", "baked")
    assert (code, statuses(again), again[0]["keys"]) == (0, ["skipped"], reports[0]["keys"])
    job = Job(Path("a shot.blend").absolute(), Path("baked/a shot.blend").absolute(), None)
    job.out.write_bytes(job.out.read_bytes()[:-100])
    assert job.finished() is None

    Path("other").mkdir()
    shutil.copy("bad.blend", "other/a shot.blend")
    assert "was baked from" in bake("other/a shot.blend", "--out", "baked")[1][0]["error"]
    Path("a shot.blend").write_text("changed")
    assert statuses(bake("a shot.blend", "--out", "baked")[1]) == ["refused"]


@pytest.mark.parametrize(("arguments", "message"), [
    (["a shot.blend", "a shot.blend", "--out", "baked"], "written twice"),
    (["a shot.blend", "--out", "."], "over a source"),
    (["a shot.blend", "a shot.blend", "--out", "b.blend"], "Give --out a folder"),
    (["a shot.blend", "--out", "baked", "--takes", "999999999"], "Split it"),
    (["a shot.blend", "--out", "baked", "--report", "a shot.blend"], "ends in .json"),
])
def test_a_refused_plan_bakes_nothing(bake, arguments, message):
    code, messages = bake(*arguments)
    assert (code, message in messages, os.listdir()) == (1, True, ["a shot.blend"])


def test_files_of_one_name_keep_the_folders_that_tell_them_apart(tmp_path):
    jobs = plan([tmp_path / "seq/010/anim.blend", tmp_path / "seq/020/Anim.blend"], tmp_path / "out", 3, 1)
    assert [job.out for job in jobs] == [tmp_path / "out/010/anim_seed3.blend", tmp_path / "out/020/Anim_seed3.blend"]


def test_a_studio_s_file_bakes_as_the_button_does_and_follows_its_linked_set(scene, bake, tmp_path, monkeypatch):
    """It has muscles, a brain and a Python driver, after which bpy hangs at exit. It was saved in Edit Mode."""
    library, source = tmp_path / "set.blend", tmp_path / "шот 東京.blend"
    bpy.data.libraries.write(str(library), {scenes.block("Floor", (0, 0, -0.5), (30, 30, 1))})
    stored.open_sample("cast-2.blend")
    bpy.ops.wm.save_as_mainfile(filepath=str(source))
    with bpy.data.libraries.load(str(library), link=True, relative=True) as (_, linked):
        linked.objects = ["Floor"]
    bpy.context.scene.collection.objects.link(linked.objects[0])
    bpy.context.scene.personae.seed = 3
    scenes.bake()
    by_button, bpy.context.scene.personae.seed = keys_digest(bpy.context.scene), 0
    driver = scenes.mark("Driven", 9).driver_add("location", 0).driver
    bpy.context.view_layer.objects.active = bpy.data.objects["Ann"]
    bpy.ops.object.mode_set(mode="EDIT")
    driver.expression = "len(bpy.data.objects)"
    bpy.ops.wm.save_mainfile()
    bpy.ops.wm.read_homefile(use_empty=True)

    monkeypatch.setenv("PYTHONHASHSEED", "1")
    arguments = source.name, "--out", "far/away", "--takes", "1", "--seed", "3"
    (report,) = bake(*arguments)[1]
    assert (report["keys"], list(report["linked"])) == (by_button, ["set.blend"])
    assert ["scripts were not run" in warning for warning in report["warnings"]] == [True]
    assert statuses(bake(*arguments)[1]) == ["skipped"]
    library.write_bytes(library.read_bytes() + bytes(1))
    assert Job(source, Path(report["out"]), 3).finished() is None
    library.unlink()
    with pytest.raises(Refusal, match=re.escape(f'links "Floor" from {library}')):
        blend_file.load(Path(report["out"]))


def until(holds):
    give_up = time.monotonic() + 120
    while not (found := holds()):
        assert time.monotonic() < give_up
        time.sleep(0.02)
    return found


@pytest.mark.skipif(os.name == "nt", reason="kills a POSIX process group")
def test_a_cluster_outlives_a_killed_worker_and_bakes_the_same_keys(bake):
    psutil = pytest.importorskip("psutil", reason="Dask brings it, and is not installed")
    quiet = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", "at"]

    def start(*arguments, **options):
        process = stack.enter_context(subprocess.Popen([sys.executable, "-m", *arguments], start_new_session=True,
                                                       stderr=subprocess.DEVNULL, **options))
        stack.callback(process.kill)
        return process

    def worker():
        return start("distributed.cli.dask_worker", *quiet, "--no-nanny", "--nthreads", "1", "--local-directory", ".")

    with ExitStack() as stack:
        start("distributed.cli.dask_scheduler", *quiet, "--port", "0")
        doomed = worker()
        address = json.loads(until(lambda: Path("at").exists() and Path("at").read_text()))["address"]
        command = start("personae", "bake", "a shot.blend", "--out", "far", "--takes", "2", "--seed", "7",
                        "--cluster", address, stdout=subprocess.PIPE)
        until(lambda: any("bake" in child.cmdline() for child in psutil.Process(doomed.pid).children()))
        os.killpg(doomed.pid, signal.SIGKILL)
        worker()
        far = json.loads(command.communicate(timeout=200)[0])["bakes"]
    assert (command.returncode, statuses(far)) == (0, ["baked", "baked"])
    assert sorted(path.name for path in Path("far").glob("*.blend")) == ["a shot_seed7.blend", "a shot_seed8.blend"]
    (near,) = bake("a shot.blend", "--out", "near", "--takes", "1", "--seed", "8")[1]
    assert far[0]["keys"] != far[1]["keys"] == near["keys"]
