import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

TOOLS = Path(__file__).resolve().parents[2] / "tools"

pytestmark = pytest.mark.skipif(os.name == "nt", reason="stands in for Pythons with shell scripts")


@pytest.fixture
def bare(tmp_path, monkeypatch):
    """A machine with no other Python."""
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("PYENV_ROOT", str(tmp_path / "pyenv"))
    return tmp_path


def program(path, output):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\necho {output}\n")
    path.chmod(0o755)


@pytest.mark.parametrize("place", ["bin/python3.7", "pyenv/versions/3.7.2/bin/python", "launched/python"])
def test_a_fitting_python_is_found(bare, place):
    program(bare / "bin/python3", "3.7 False")  # 32 bits
    program(bare / "bin/py", bare / "launched/python")
    program(bare / place, "3.7 True")
    assert runpy.run_path(str(TOOLS / "environments.py"))["find_python"]("3.7") == str(bare / place)


def test_without_a_fitting_python_it_says_what_to_install(bare):
    shutil.copytree(TOOLS, bare / "tools")
    shutil.copy(TOOLS.parent / "pyproject.toml", bare)
    bpy, python = ("5.2", "3.13") if sys.version_info.minor == 11 else ("4.5", "3.11")
    done = subprocess.run([sys.executable, bare / "tools/run.py", "demo", "--bpy", bpy], capture_output=True, text=True)
    assert (done.returncode, f"pyenv install {python}" in done.stderr, "Traceback" in done.stderr) == (1, True, False)
