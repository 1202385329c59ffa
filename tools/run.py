"""Runs a task of this checkout, after setting up all it needs in .venvs. Any Python from 3.6 on can start it."""

import argparse
import os
import subprocess
import sys
from typing import List

from environments import PYTHONS, ROOT, SetupError, environment

# Each task's description, the extra of pyproject.toml that it needs, and Python's arguments.
TASKS = {
    "demo": ("bake the walk example to out/demo.blend and out/demo.mp4", None, ["-m", "personae", "demo"]),
    "test": ("run the tests", "test", ["-m", "pytest"]),
    "lint": ("run ruff, mypy and import-linter", "lint", [str(ROOT / "tools/lint.py")]),
    "build": ("build the four extension zips into dist", None, [str(ROOT / "tools/build.py")]),
    "benchmark": ("run the named benchmarks, or all, beside their peers", "peers", [str(ROOT / "tools/benchmark.py")]),
    "check-zip": ("install the built zip into a clean profile, and bake", None, [str(ROOT / "tools/check_zip.py")]),
    "check-pip": ("install with pip from a wheel and from git, and bake", None, [str(ROOT / "tools/check_pip.py")]),
}


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False,
        epilog="tasks (further arguments are passed on):\n" + "\n".join(
            "  {:<11} {}".format(name, task[0]) for name, task in TASKS.items()))
    parser.add_argument("task", choices=list(TASKS), metavar="TASK")
    parser.add_argument("--bpy", choices=sorted(PYTHONS), help="the Blender version (default: 4.5 or 5.2)")
    options, further = parser.parse_known_args()
    _, extra, arguments = TASKS[options.task]
    try:
        python = environment(options.bpy, extra)
        if options.task == "demo":
            further = _with_demo_files(further)
        folder = ROOT if options.task == "test" else None
        return subprocess.call([str(python), *arguments, *further], cwd=folder)
    except SetupError as error:
        print("error: {}".format(error), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _with_demo_files(arguments: List[str]) -> List[str]:
    if any(argument.startswith("--out") for argument in arguments):
        return arguments
    os.makedirs(ROOT / "out", exist_ok=True)
    return ["--out", str(ROOT / "out/demo.blend"), "--video", str(ROOT / "out/demo.mp4"), *arguments]


if __name__ == "__main__":
    sys.exit(main())
