"""Has a baked file rendered to a video."""

import subprocess
import sys
from pathlib import Path

from ..addon.errors import Refusal
from ..addon.files import staged
from ..addon.progress import Work
from .console import warn

ENGINES = ("BLENDER_WORKBENCH", "CYCLES")  # Cycles is slower, but needs no graphics driver
RENDERER = f"{__name__.partition('.')[0]}.addon.blender.video"


def render(blend: Path, video: Path, frames: int, verbose: bool) -> Work[None]:
    """In a process of its own, since Blender aborts where it finds no graphics driver, and ignores Ctrl+C."""
    with staged(video) as draft:
        for engine in ENGINES:
            command = [sys.executable, "-m", RENDERER, str(blend), str(draft), engine]
            with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=None if verbose else subprocess.DEVNULL,
                                  encoding="utf-8", errors="replace") as process:
                done = 0
                try:
                    for line in process.stdout or ():
                        done += "personae: frame" in line
                        yield done / frames
                    if process.wait() == 0 and draft.exists():
                        return
                finally:
                    process.kill()
            if engine != ENGINES[-1]:
                warn("Blender found no graphics driver. Rendering with Cycles, which is slower")
        raise Refusal(f"Blender could not render {video}. Run again with --verbose to see why")
