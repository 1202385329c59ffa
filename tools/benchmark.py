"""Runs the benchmarks that are named, or else all, each in a Blender of its own. Exits with 1 if any misses."""

import subprocess
import sys

from environments import ROOT


def main() -> int:
    scripts = {path.stem: path for path in sorted((ROOT / "benchmarks").glob("[!_]*.py"))}
    names = sys.argv[1:] or list(scripts)
    if unknown := [name for name in names if name not in scripts]:
        print(f"There is no benchmark {unknown[0]!r}. Choose among: {', '.join(scripts)}", file=sys.stderr)
        return 2
    missed = []
    for name in names:
        print(f"== {name}", flush=True)
        if subprocess.call([sys.executable, scripts[name]]):
            missed.append(name)
    print(f"== Missed: {', '.join(missed)}" if missed else "== All targets are met")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
