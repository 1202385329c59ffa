import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from personae import cli

SHOT = Path(__file__).parents[1] / "stored" / "shot-1.blend"


@pytest.fixture
def bake(tmp_path, monkeypatch, capfd):
    """Gives the exit code, and the reports or else the message."""
    def run(*arguments):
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
    code, reports = bake("a shot.blend", "bad.blend", "--out", "baked")
    assert (code, statuses(reports)) == (1, ["baked", "refused"])
    assert "can't open" in reports[1]["error"]
    assert sorted(os.listdir("baked")) == ["a shot.blend", "a shot.json"]

    code, again = bake("a shot.blend", "--out", "baked")
    assert (code, statuses(again), again[0]["keys"]) == (0, ["skipped"], reports[0]["keys"])
    Path("a shot.blend").write_text("changed")
    assert statuses(bake("a shot.blend", "--out", "baked")[1]) == ["refused"]


@pytest.mark.parametrize(("arguments", "message"), [
    (["a shot.blend", "a shot.blend", "--out", "baked"], "written twice"),
    (["a shot.blend", "--out", "."], "over a source"),
    (["a shot.blend", "a shot.blend", "--out", "b.blend"], "Give --out a folder"),
    (["a shot.blend", "--out", "baked", "--takes", "999999999"], "Split it"),
    (["a shot.blend", "missing.blend", "--out", "baked"], "missing.blend is not a file"),
])
def test_a_refused_plan_bakes_nothing(bake, arguments, message):
    code, messages = bake(*arguments)
    assert (code, message in messages, os.listdir()) == (1, True, ["a shot.blend"])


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
