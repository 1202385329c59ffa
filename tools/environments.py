"""Finds a Python that bpy is built for, and sets up a virtual environment in .venvs. Runs on Python 3.6 and later."""

import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Iterator, List, Optional

ROOT = Path(__file__).resolve().parents[1]
PYTHONS = {"4.2": "3.11", "4.5": "3.11", "5.2": "3.13", "5.3": "3.13"}  # by bpy version
DEFAULTS = ("4.5", "5.2")
NUMPY = {"4.2": "numpy==1.24.*"}  # as in Blender 4.2, whose bpy package asks for any
DEBIAN_PACKAGES = {
    "libGL.so.1": "libgl1", "libICE.so.6": "libice6", "libSM.so.6": "libsm6", "libX11.so.6": "libx11-6",
    "libXext.so.6": "libxext6", "libXfixes.so.3": "libxfixes3", "libXi.so.6": "libxi6", "libgomp.so.1": "libgomp1",
    "libXrender.so.1": "libxrender1", "libXxf86vm.so.1": "libxxf86vm1", "libxkbcommon.so.0": "libxkbcommon0",
}


class SetupError(Exception):
    """The message says what to install or do."""


def environment(bpy: Optional[str], extra: Optional[str] = None) -> Path:
    """The Python of an environment that has bpy, this checkout as `personae`, and an extra from pyproject.toml."""
    bpy = bpy or _default_bpy()
    folder = ROOT / ".venvs" / ("bpy-" + bpy)
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    wanted = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = folder / "installed-{}-{}".format(extra or "base", wanted[:12])
    if not _output([str(python), "-m", "pip", "--version"]):
        _create(folder, bpy)
    if not (stamp.exists() if extra else any(folder.glob("installed-*-" + wanted[:12]))):  # any extra holds the base
        print("Setting up {}. The first time, this downloads about 400 MB".format(folder), flush=True)
        requirements = ["bpy=={}.*".format(bpy), NUMPY.get(bpy, "numpy"), "-e", ".[{}]".format(extra) if extra else "."]
        if subprocess.call([str(python), "-m", "pip", "install", "--quiet", "--no-compile", *requirements], cwd=ROOT):
            raise SetupError("pip could not install bpy {}; its reason is above. Check the network and the free disk "
                             "space, and that bpy {} is built for this system".format(bpy, bpy))
        _check_libraries(python, folder)
        stamp.touch()
    return python


def _default_bpy() -> str:
    """One that is set up already, else the one for this Python, else any that has its Python here."""
    intel_mac = sys.platform == "darwin" and platform.machine() == "x86_64"  # Blender 5 is not built for these
    choices = sorted(DEFAULTS[:1] if intel_mac else DEFAULTS, key=lambda bpy: (
        not (ROOT / ".venvs" / ("bpy-" + bpy)).exists(), PYTHONS[bpy] != "{}.{}".format(*sys.version_info)))
    for bpy in choices:
        if find_python(PYTHONS[bpy]):
            return bpy
    raise SetupError(_no_python(sorted(PYTHONS[bpy] for bpy in choices)))


def _no_python(versions: List[str]) -> str:
    return ("Blender's bpy module needs a 64-bit Python {0}, and none was found (this is {1}). Install one from "
            "python.org, or with `pyenv install {2}`, `winget install Python.Python.{2}` or `brew install python@{2}`, "
            "and run this again".format(" or ".join(versions), platform.python_version(), versions[0]))


def find_python(version: str) -> Optional[str]:
    probe = "import sys; print('%d.%d' % sys.version_info[:2], sys.maxsize > 2**32)"
    return next((path for path in _candidates(version) if _output([path, "-c", probe]) == version + " True"), None)


def _candidates(version: str) -> Iterator[str]:
    yield sys.executable
    for name in ("python" + version, "python3", "python"):
        yield shutil.which(name) or name
    yield _output(["py", "-" + version, "-c", "import sys; print(sys.executable)"])
    pyenv = Path(os.environ.get("PYENV_ROOT") or _output(["pyenv", "root"]) or Path.home() / ".pyenv")
    for pattern in ("versions/{}.*/bin/python", "versions/{}.*/python.exe", "pyenv-win/versions/{}.*/python.exe"):
        yield from map(str, sorted(pyenv.glob(pattern.format(version))))


def _output(command: List[str]) -> str:
    """What it prints; nothing if it fails or is not there."""
    try:
        return subprocess.check_output(command, stderr=subprocess.DEVNULL, timeout=60).decode(errors="replace").strip()
    except (OSError, subprocess.SubprocessError):
        return ""


def _create(folder: Path, bpy: str) -> None:
    base = find_python(PYTHONS[bpy])
    if base is None:
        raise SetupError(_no_python([PYTHONS[bpy]]))
    if subprocess.call([base, "-m", "venv", "--clear", str(folder)]):
        raise SetupError("{} could not make {}. On Debian or Ubuntu: sudo apt install python{}-venv".format(
            base, folder, PYTHONS[bpy]))


def _check_libraries(python: Path, folder: Path) -> None:
    attempt = subprocess.run([str(python), "-c", "import bpy, os; os._exit(0)"], stderr=subprocess.PIPE, timeout=300)
    if attempt.returncode == 0:
        return
    listing = _output(["ldd", *map(str, folder.glob("lib/*/site-packages/bpy/__init__*.so"))])
    missing = sorted(set(re.findall(r"(\S+) => not found", listing)))
    if missing:
        packages = " ".join(DEBIAN_PACKAGES.get(library, library) for library in missing)
        raise SetupError("Blender needs system libraries that are missing: {}. On Debian or Ubuntu: "
                         "sudo apt install {} libegl1 libgl1-mesa-dri".format(", ".join(missing), packages))
    raise SetupError("bpy is installed but does not load:\n" + attempt.stderr.decode(errors="replace")[-500:])
