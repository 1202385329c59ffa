"""Builds and validates one extension zip for each platform, with Blender's own tool."""

import importlib.util
import json
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from environments import ROOT

# numpy is Blender's own, and is never bundled.
REQUIREMENTS = {"3.11": ["scipy==1.15.3", "pyserial==3.5"], "3.13": ["scipy==1.17.1"]}
WHEEL_TAGS = {
    "windows-x64": ["win_amd64"],
    "macos-arm64": ["macosx_12_0_arm64"],
    "macos-x64": ["macosx_10_14_x86_64"],
    "linux-x64": ["manylinux_2_28_x86_64", "manylinux2014_x86_64"],
}
MANIFEST = (ROOT / "blender_manifest.toml").read_text(encoding="utf-8")


def zip_path(platform: str) -> Path:
    return ROOT / "dist" / f"personae-{tomllib.loads(MANIFEST)['version']}-{platform.replace('-', '_')}.zip"


def main() -> None:
    _extension_tool("validate", ROOT)
    (ROOT / "dist").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        plain, source = Path(folder, "plain.zip"), Path(folder, "source")
        _extension_tool("build", "--source-dir", ROOT, "--output-filepath", plain)
        shutil.unpack_archive(plain, source)
        platforms = tomllib.loads(MANIFEST)["platforms"]
        for platform in platforms:
            _download(platform, source / "wheels")
        wheels = sorted(f"./wheels/{wheel.name}" for wheel in (source / "wheels").iterdir())
        (source / "blender_manifest.toml").write_text(
            MANIFEST.replace("\nplatforms =", f"\nwheels = {json.dumps(wheels, indent=2)}\nplatforms ="), "utf-8")
        _extension_tool("build", "--source-dir", source, "--output-dir", ROOT / "dist", "--split-platforms")
    for path in map(zip_path, platforms):
        _extension_tool("validate", path)
        print(f"Built and validated {path} ({path.stat().st_size / 1e6:.0f} MB)")


def _download(platform: str, folder: Path) -> None:
    print(f"Downloading wheels for {platform}", flush=True)
    for python, requirements in REQUIREMENTS.items():
        _python("-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:", "--dest", folder,
                "--python-version", python, *(f"--platform={tag}" for tag in WHEEL_TAGS[platform]), *requirements)


def _extension_tool(*arguments: str | Path) -> None:
    bpy = importlib.util.find_spec("bpy")
    if bpy is None or bpy.origin is None:
        sys.exit("error: bpy is not installed. Use `python tools/run.py build`")
    _python(next(Path(bpy.origin).parent.glob("*/scripts/addons_core/bl_pkg/cli/blender_ext.py")), *arguments)


def _python(*arguments: str | Path) -> None:
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{done.stdout}{done.stderr}error: the build stopped at: {' '.join(map(str, arguments))}")


if __name__ == "__main__":
    main()
