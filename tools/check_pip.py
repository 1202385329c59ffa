"""Installs the last commit with pip, from a wheel and from a git URL, and runs the `personae` command of each."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from environments import ROOT

SHIPPED = ("addon", "operators", "panels", "presets")


def main() -> None:
    expected = _run("git", "-C", ROOT, "ls-tree", "-rz", "--name-only", "HEAD", *SHIPPED).strip("\0").split("\0")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _run("git", "clone", "--quiet", ROOT, folder / "clone")
        _run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, folder / "clone")
        for kind, source in (("wheel", str(next(folder.glob("*.whl")))), ("git URL", f"git+{ROOT.as_uri()}")):
            site, blend = folder / kind, folder / f"{kind}.blend"
            _run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", site, source)
            missing = [path for path in expected if not (site / "personae" / path).is_file()]
            assert not missing, f"the {kind} lacks {missing}"
            assert not (site / "personae/tests").exists()
            os.environ["PYTHONPATH"] = str(site)
            assert str(site) in _run(sys.executable, "-Pc", "import personae; print(personae.__file__)")
            command = next(site.glob("bin/personae*"))
            _run(command, "demo", "--out", blend)
            _run(command, "bake", blend, "--out", blend, "--seed", "1")
            del os.environ["PYTHONPATH"]
            print(f"From a {kind}: all {len(expected)} files are installed, and `personae` bakes")


def _run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, timeout=240)
    if done.returncode:
        sys.exit(f"{done.stdout}{done.stderr}error: failed: {' '.join(map(str, command))}")
    return done.stdout


if __name__ == "__main__":
    main()
