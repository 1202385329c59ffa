"""Time and peak memory at a usual size and at ten times it, along each axis, and how soon too much is refused.

python benchmarks/growth.py [AXIS ...]

Linear growth is a ratio of 10 or less. Exits with 1 if one is over 13, or if a refusal takes a second.
"""

import ctypes
import gc
import json
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

import bpy
from support.sizes import AXES
from support.too_much import TOO_MUCH

import personae

MOST_RATIO = 13  # leaves room for a sort's logarithm, and for noise
MOST_REFUSAL = 1.0  # seconds
LEAST_MEGABYTES = 10  # what is less is lost among the pages that the allocator has at hand


def megabytes(field: str) -> float:
    """Only Linux can start a peak anew, so elsewhere memory is not measured."""
    status = Path("/proc/self/status")
    lines = status.read_text().splitlines() if status.exists() else []
    return next((int(line.split()[1]) / 1024 for line in lines if line.startswith(field)), 0)


def give_back_memory() -> None:
    """What the allocator kept from the run before would hide some of the next one's."""
    gc.collect()
    with suppress(OSError, AttributeError):  # only glibc has it
        ctypes.CDLL("libc.so.6").malloc_trim(0)


def measure(axis: str) -> list[tuple[float, float]]:
    """Seconds of CPU and megabytes, at both sizes. A small run comes first, which pays for imports and caches."""
    usual, _, build = AXES[axis]
    found, idle = [], None
    for size in (max(usual // 4, 1), usual, 10 * usual):
        bpy.ops.wm.read_homefile(use_empty=True)
        give_back_memory()
        idle = megabytes("VmRSS") if len(found) == 1 else idle
        work = build(size)
        if megabytes("VmRSS"):
            Path("/proc/self/clear_refs").write_text("5")
        began = time.process_time()
        work()
        found.append((time.process_time() - began, max(megabytes("VmHWM") - (idle or 0), LEAST_MEGABYTES)))
    return found[1:]


def grows_linearly(axis: str) -> bool:
    """Each axis has a process of its own, so that it can't use the memory that another has freed."""
    said = subprocess.run([sys.executable, __file__, "--alone", axis], stdout=subprocess.PIPE, text=True, check=True)
    (seconds, memory), (more_seconds, more_memory) = json.loads(said.stdout.rpartition("Measured")[2].splitlines()[0])
    usual, unit, _ = AXES[axis]
    print(f"{axis}, {usual:,} to {10 * usual:,} {unit}: {seconds:.2f} to {more_seconds:.2f} s, "
          f"{more_seconds / seconds:.1f} times; {memory:.0f} to {more_memory:.0f} MB, {more_memory / memory:.1f} times",
          flush=True)
    return max(more_seconds / seconds, more_memory / memory) <= MOST_RATIO


def refuses_at_once(limit: str) -> bool:
    bpy.ops.wm.read_homefile(use_empty=True)
    work, began = TOO_MUCH[limit][0](), time.process_time()
    try:
        work()
    except RuntimeError:
        seconds = time.process_time() - began
        print(f"too many {limit}: refused in {seconds:.3f} s", flush=True)
        return seconds < MOST_REFUSAL
    print(f"too many {limit}: not refused")
    return False


def main(names: list[str]) -> int:
    personae.register()
    if names[:1] == ["--alone"]:
        print("Measured", json.dumps(measure(names[1])), flush=True)
        return 0
    met = [grows_linearly(axis) for axis in AXES if axis in names or not names]
    met += [refuses_at_once(limit) for limit in TOO_MUCH if "limits" in names or not names]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
