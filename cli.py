"""The `personae` command."""

import argparse
import os
import signal
import subprocess
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from . import register
from .addon.blender.progress import Result, Work
from .addon.errors import Refusal
from .addon.files import check_destination, staged

REFUSED, BROKEN, INTERRUPTED = 1, 3, 130  # argparse ends with 2
ENGINES = ("BLENDER_WORKBENCH", "CYCLES")  # Cycles is slower, but needs no graphics driver


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        _run(options)
    except Refusal as refusal:
        _say(f"personae: error: {refusal}")
        return REFUSED
    except KeyboardInterrupt:
        _say("personae: interrupted")
        return INTERRUPTED
    except Exception as error:  # noqa: BLE001
        _say(traceback.format_exc() if options.verbose else
             f"personae: a fault in Personae ({error!r}). Please report it, with what --verbose prints")
        return BROKEN
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="personae", description="Bake Personae's characters without opening Blender.",
        epilog="Exit codes: 0 done, 1 refused, 2 wrong arguments, 3 a fault in Personae, 130 interrupted.")
    commands = parser.add_subparsers(dest="command", required=True)
    demo = commands.add_parser("demo", help="build an example scene and bake it")
    demo.add_argument("name", nargs="?", default="walk", metavar="NAME", help="the example (default: walk)")
    demo.add_argument("--video", type=Path, metavar="F.mp4", help="also render a video")
    bake = commands.add_parser("bake", help="bake the current scene of a .blend file")
    bake.add_argument("source", type=Path, metavar="IN.blend")
    bake.set_defaults(video=None)
    for command in (demo, bake):
        command.add_argument("--out", type=Path, required=True, metavar="F.blend", help="where to save the result")
        command.add_argument("--seed", type=_seed, help="another number gives another take (default: the scene's)")
        command.add_argument("--verbose", action="store_true", help="show Blender's own messages, and tracebacks")
    return parser


def _seed(text: str) -> int:
    if not (text.isdecimal() and len(text) <= 10 and int(text) < 2**31):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 to {2**31 - 1}")
    return int(text)


def _run(options: argparse.Namespace) -> None:
    for path, suffix in ((options.out, ".blend"), (options.video, ".mp4")):
        if path is not None:
            check_destination(path)
            if path.suffix.lower() != suffix:
                raise Refusal(f"{path} is to be a {suffix} file. Give a name that ends in {suffix}")
    if options.command == "bake" and not options.source.is_file():
        raise Refusal(f"{options.source} is not a file. Give the path of a .blend file")

    with _blender_silenced(options.verbose):
        try:
            from .addon.blender import batch
        except ImportError as error:
            if (error.name or "").startswith(f"{__package__}."):
                raise
            raise Refusal(f"Blender can't be loaded: {error}. Install what it names; see docs/install.md") from error
        register()
        scene = batch.example(options.name) if options.command == "demo" else batch.load(options.source)
        for warning in _follow("Baking", batch.bake_with_seed(scene, options.seed)):
            _say(f"personae: warning: {warning}")
        batch.save(options.out)
    print(f"Wrote {options.out}", flush=True)
    if options.video:
        frames = scene.frame_end - scene.frame_start + 1
        _follow("Rendering", _render(options.out, options.video, frames, options.verbose))
        print(f"Wrote {options.video}")


def _render(blend: Path, video: Path, frames: int, verbose: bool) -> Work[None]:
    """In a process of its own, since Blender aborts where it finds no graphics driver, and ignores Ctrl+C."""
    with staged(video) as draft:
        for engine in ENGINES:
            command = [sys.executable, "-m", f"{__package__}.addon.blender.video", str(blend), str(draft), engine]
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
                _say("personae: warning: Blender found no graphics driver. Rendering with Cycles, which is slower")
        raise Refusal(f"Blender could not render {video}. Run again with --verbose to see why")


def _follow(label: str, work: Work[Result]) -> Result:
    """Does the work, and shows its progress: in place on a terminal, and by tenths in a log."""
    step, end = (1, "\r") if sys.stderr.isatty() else (10, "\n")
    shown = -1
    with closing(work):
        while True:
            try:
                percent = min(int(next(work) * 100), 99) // step * step
            except StopIteration as stop:
                _say(f"{label} 100%")
                return stop.value
            if percent != shown:
                _say(f"{label} {percent}%", end)
                shown = percent


@contextmanager
def _blender_silenced(verbose: bool) -> Iterator[None]:
    """Blender writes to the descriptor, past `sys.stdout`."""
    if verbose:
        yield
        return
    kept = os.dup(1)
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(kept, 1)
        os.close(kept)


def _say(text: str, end: str = "\n") -> None:
    print(text, end=end, file=sys.stderr, flush=True)
