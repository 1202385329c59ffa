"""Runs ruff, mypy and import-linter."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from environments import ROOT


def main() -> int:
    programs, config = Path(sys.executable).parent, ROOT / "pyproject.toml"
    with tempfile.TemporaryDirectory() as folder:
        # The checkout is the package, so mypy must reach it under the package's name.
        shutil.copytree(ROOT, Path(folder, "personae"), ignore=_not_source)
        shutil.copytree(ROOT / "tools", Path(folder, "tools"), ignore=_not_source)
        checks: list[tuple[list[str | Path], str | Path]] = [
            ([programs / "ruff", "check", "."], ROOT),
            ([programs / "mypy", "--config-file", config, "personae", "tools"], folder),
            ([programs / "lint-imports", config, "--no-cache", "--no-logo"], folder),
        ]
        failures = [subprocess.call(command, cwd=place) for command, place in checks]
    return int(any(failures))


def _not_source(folder: str, names: list[str]) -> list[str]:
    return [name for name in names if not name.endswith(".py") and not os.path.exists(f"{folder}/{name}/__init__.py")]


if __name__ == "__main__":
    sys.exit(main())
