"""Installs this machine's zip into a clean Blender profile, bakes with it, and plays the result without it.

It also opens the samples that Blender 4.2 saved, and bakes them again.
Each stage is a process of its own, as each would be a start of Blender.
"""

import importlib
import json
import math
import os
import platform
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

from build import zip_path

MODULE = "bl_ext.user_default.personae"
SAMPLES = Path(__file__).resolve().parents[1] / "tests" / "support" / "stored.py"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for stage, profile in ((install, "profile"), (bake, "profile"), (play, "empty")):
            Path(folder, profile).mkdir(exist_ok=True)
            variables = os.environ | {"BLENDER_USER_RESOURCES": str(Path(folder, profile))}
            done = subprocess.run([sys.executable, Path(__file__).resolve(), stage.__name__], cwd=folder, env=variables,
                                  capture_output=True, text=True, timeout=240)
            if done.returncode or "Traceback" in done.stdout + done.stderr:
                sys.exit(f"{done.stdout}{done.stderr}error: the zip failed to {stage.__name__} ({done.returncode})")
    print(done.stdout.strip().splitlines()[-1])


def install() -> None:
    import bpy

    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")
    path = zip_path(f"{system}-{'arm64' if platform.machine() == 'arm64' else 'x64'}")
    assert path.exists(), f"{path} is missing: run `python tools/run.py build` first"
    bpy.ops.extensions.package_install_files(filepath=str(path), repo="user_default", enable_on_install=True)
    assert MODULE in bpy.context.preferences.addons
    assert "scipy" not in sys.modules, "registering imported scipy"


def bake() -> None:
    import bpy

    bpy.ops.preferences.addon_enable(module=MODULE)  # the bpy module starts without reading preferences
    assert bpy.ops.personae.add_example(name="walk") == bpy.ops.personae.bake() == {"FINISHED"}
    assert "personae" not in sys.modules, "the zip imported the checkout"
    for name in (MODULE, "scipy.spatial", "serial"):
        origin = Path(importlib.import_module(name).__file__ or "").resolve()
        assert origin.is_relative_to(Path("profile").resolve()), f"{name} came from {origin}, and not from the zip"
    Path("joints.json").write_text(json.dumps(_joints()))
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("baked.blend").resolve()))
    _bake_samples()


def _bake_samples() -> None:
    import bpy
    import numpy as np

    stored = runpy.run_path(str(SAMPLES))
    for name, walker in (("cast-2.blend", "Ann"), ("street-2.blend", "Keyed 001")):
        saved = stored["open_sample"](name)
        found, seen = stored["settings"](), stored["played"]()
        lost = [path for path, value in saved["settings"].items() if found.get(path) != value]
        assert not lost, f"{name} lost {lost}"
        for obj, frames in saved["played"].items():
            assert np.allclose(seen[obj], frames, atol=1e-3), f'"{obj}" of {name} plays differently'
        assert bpy.ops.personae.clear_bake() == bpy.ops.personae.bake() == {"FINISHED"}
        assert np.allclose(stored["played"]()[walker], seen[walker], atol=0.3), f"{name} bakes differently"


def play() -> None:
    import bpy

    bpy.ops.wm.open_mainfile(filepath=str(Path("baked.blend").resolve()), use_scripts=False)
    assert not hasattr(bpy.types.Object, "personae")
    baked, played = json.loads(Path("joints.json").read_text()), _joints()
    assert max(math.dist(*pair) for frames in zip(baked, played, strict=True)
               for pair in zip(*frames, strict=True)) < 1e-5, "it plays differently without the add-on"
    travel = max(math.dist(played[0][0], joints[0]) for joints in played)
    assert travel > 2, f"the character went only {travel:.2f} m"
    print(f"\nBlender {bpy.app.version_string}: the zip installs and bakes; without it, the file walks {travel:.1f} m")


def _joints() -> list[list[tuple[float, ...]]]:
    import bpy

    scene, frames = bpy.context.scene, []
    rigs = [obj for obj in scene.objects if obj.type == "ARMATURE"]
    for frame in range(scene.frame_start, scene.frame_end + 1, 20):
        scene.frame_set(frame)
        frames.append([tuple(rig.matrix_world @ bone.head) for rig in rigs for bone in rig.pose.bones])
    return frames


if __name__ == "__main__":
    if len(sys.argv) == 1:
        main()
    else:
        {"install": install, "bake": bake, "play": play}[sys.argv[1]]()
        sys.stdout.flush()
        os._exit(0)  # some bpy modules crash on their way out once Blender's own extensions add-on has run
