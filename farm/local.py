"""Runs jobs on this machine. Blender has one open file to a process, and a crash then costs one bake."""

import os
import subprocess
import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack
from typing import IO

from .jobs import Endings, Job
from .receipts import Report

POLL = 0.05  # seconds


def processors() -> int:
    """A render manager may allow fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run(jobs: Sequence[Job], processes: int) -> Endings:
    """Yields each as it ends. Closed early, it stops those that are running."""
    waiting = list(reversed(jobs))
    running: dict[Job, tuple[subprocess.Popen, IO[str], ExitStack]] = {}
    try:
        while waiting or running:
            while waiting and len(running) < processes:
                job = waiting.pop()
                running[job] = _start(job)
            time.sleep(POLL)
            for job in [job for job, (process, *_) in running.items() if process.poll() is not None]:
                process, messages, ending = running.pop(job)
                with ending:
                    messages.seek(0)
                    report = job.outcome(process.returncode, messages.read())
                yield job, report
    finally:
        for process, *_ in running.values():
            process.terminate()  # all, before waiting for any
        for *_, ending in running.values():
            ending.close()


def run_one(job: Job) -> Report:
    ((_, report),) = run([job], 1)
    return report


def _start(job: Job) -> tuple[subprocess.Popen, IO[str], ExitStack]:
    with ExitStack() as ending:
        messages = ending.enter_context(tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace"))
        process = ending.enter_context(subprocess.Popen(
            job.command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=messages,
            env=os.environ | {"PYTHONIOENCODING": "utf-8"}))
        return process, messages, ending.pop_all()
