"""The `personae` command."""

import argparse
import io
import os
import signal
import sys
import time
import traceback
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

from . import register
from .addon.errors import Refusal
from .addon.files import check_destination, staged
from .farm import cluster, local, many, plan
from .farm.console import blender_silenced, follow, say, warn
from .farm.jobs import Endings, Job
from .farm.receipts import Report, as_json
from .farm.video import render

REFUSED, BROKEN, INTERRUPTED = 1, 3, 130  # argparse ends with 2


def run() -> None:
    """The whole process. The bpy module gets no time to shut down: after a Python driver it hangs or crashes there."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a log's encoding may lack the letters of a path
    code = main()
    if "bpy" in sys.modules:
        with suppress(OSError):
            sys.stdout.flush()
            os.rmdir(sys.modules["bpy"].app.tempdir)
        os._exit(code)
    sys.exit(code)


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        options.sources = plan.expanded(options.sources)
        return _bake_many(options) if _is_many(options) else _bake_one(options)
    except Refusal as refusal:
        say(f"personae: error: {refusal}")
        return REFUSED
    except KeyboardInterrupt:
        say("personae: interrupted")
        return INTERRUPTED
    except Exception as error:  # noqa: BLE001
        if options.verbose:
            say(traceback.format_exc())
        say(f"personae: a fault in Personae ({error!r}). Please report it, with what --verbose prints")
        return BROKEN


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="personae", description="Bake Personae's characters without opening Blender.",
        epilog="Exit codes: 0 done, 1 refused, 2 wrong arguments, 3 a fault in Personae, 130 interrupted.")
    commands = parser.add_subparsers(dest="command", required=True)
    demo = commands.add_parser("demo", help="build an example scene and bake it")
    demo.add_argument("name", nargs="?", default="walk", metavar="NAME", help="the example (default: walk)")
    demo.add_argument("--video", type=Path, metavar="F.mp4", help="also render a video")
    bake = commands.add_parser("bake", help="bake the current scene of each .blend file")
    bake.add_argument("sources", type=Path, nargs="+", metavar="IN.blend")
    bake.add_argument("--takes", type=_count, metavar="N", help="bake each file with N seeds, from --seed or 0 up")
    bake.add_argument("--jobs", type=_count, default=local.processors(), metavar="N",
                      help="how many bakes run at once (default: one for each processor)")
    bake.add_argument("--cluster", metavar="ADDRESS", help="bake on the workers of this Dask scheduler")
    bake.add_argument("--force", action="store_true", help="bake finished results again")
    bake.add_argument("--report", type=Path, metavar="F.json", help="write the report here (for many: else stdout)")
    demo.set_defaults(report=None, sources=[])
    bake.set_defaults(video=None)
    for command in (demo, bake):
        command.add_argument("--out", type=Path, required=True, metavar="F.blend",
                             help="where to save the result; for many, a folder")
        command.add_argument("--seed", type=_seed, help="another number gives another take (default: the scene's)")
        command.add_argument("--verbose", action="store_true", help="show Blender's own messages, and tracebacks")
    return parser


def _seed(text: str) -> int:
    if not (text.isdecimal() and len(text) <= 10 and int(text) <= plan.MOST_SEED):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 to {plan.MOST_SEED}")
    return int(text)


def _count(text: str) -> int:
    if not (text.isdecimal() and len(text) <= 10 and int(text)):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def _is_many(options: argparse.Namespace) -> bool:
    return options.command == "bake" and bool(
        len(options.sources) > 1 or options.takes or options.cluster or not options.out.suffix
        or os.path.isdir(options.out))


def _bake_many(options: argparse.Namespace) -> int:
    def run(left: Sequence[Job]) -> Endings:
        return cluster.run(left, options.cluster, warn) if options.cluster else local.run(left, options.jobs)

    planned, reports = plan.plan(options.sources, options.out, options.seed, options.takes), {}
    if options.report:
        _check_suffix(options.report, ".json")
        if options.report.absolute().parent == options.out.absolute():
            _make_folder(options.out)
        check_destination(options.report)
    with closing(many.bake_all(planned, run, options.force)) as endings:
        for job, report in endings:
            reports[job] = report
            say(f"{len(reports)}/{len(planned)} {job.out}: {report.get('error', report['status'])}")
    _write_report([reports[job] for job in planned], options.report)
    statuses = {report["status"] for report in reports.values()}
    return BROKEN if "failed" in statuses else REFUSED if "refused" in statuses else 0


def _make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(f"The folder {path} can't be made: {error.strerror}. Choose another") from error


def _write_report(reports: list[Report], path: Path | None) -> None:
    if path is None:
        print(as_json(reports), end="")
        return
    with staged(path) as draft:
        draft.write_text(as_json(reports), encoding="utf-8")


def _check_suffix(path: Path, suffix: str) -> None:
    if path.suffix.lower() != suffix:
        raise Refusal(f"{path} is to be a {suffix} file. Give a name that ends in {suffix}")


def _bake_one(options: argparse.Namespace) -> int:
    for path, suffix in ((options.out, ".blend"), (options.video, ".mp4"), (options.report, ".json")):
        if path is not None:
            check_destination(path)
            _check_suffix(path, suffix)
    job, inputs, began = None, {}, time.monotonic()
    if options.command == "bake":
        job = Job(options.sources[0].absolute(), options.out.absolute(), options.seed)
        job.check_source()
        inputs = job.inputs() if options.report else {}

    with blender_silenced(options.verbose):
        try:
            from .addon.blender import batch, blend_file, digest, frames
        except ImportError as error:
            if (error.name or "").startswith(f"{__package__}."):
                raise
            raise Refusal(f"Blender can't be loaded: {error}. Install what it names; see docs/install.md") from error
        register()
        scene = blend_file.load(options.sources[0]) if job else batch.example(options.name)
        linked = job.linked(blend_file.linked_files()) if job and options.report else {}
        warnings = follow("Baking", batch.bake_with_seed(scene, options.seed))
        warnings += blend_file.doubts()
        for warning in warnings:
            warn(warning)
        blend_file.save(options.out, outdated=options.report)
    if job and options.report:
        _write_report([job.report("baked", inputs=inputs, linked=linked, keys=digest.keys_digest(scene),
                                  blender=blend_file.BLENDER, warnings=warnings,
                                  seconds=round(time.monotonic() - began, 1))], options.report)
    print(f"Wrote {options.out}", flush=True)
    if options.video:
        follow("Rendering", render(options.out, options.video, frames.frame_count(scene), options.verbose))
        print(f"Wrote {options.video}")
    return 0
