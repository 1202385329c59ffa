"""The shot that the lifecycle's tests share."""

import bpy
import pytest

import personae


@pytest.fixture(scope="session")
def saved_shot(tmp_path_factory):
    """The folder with shot.blend, which is unbaked, and the files that it imports."""
    from support.lifecycle import shot

    folder = tmp_path_factory.mktemp("shot")
    personae.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    shot.build(folder)
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "shot.blend"))
    return folder


@pytest.fixture
def whole_shot(saved_shot, tmp_path, monkeypatch):
    """Opens it, with Blender's user folders out of harm's way."""
    from personae.addon.blender.live import running
    from personae.addon.blender.recording import connection

    for kind in ("SCRIPTS", "DATAFILES"):
        (tmp_path / kind).mkdir()
        monkeypatch.setenv(f"BLENDER_USER_{kind}", str(tmp_path / kind))
    personae.register()
    bpy.ops.wm.open_mainfile(filepath=str(saved_shot / "shot.blend"), load_ui=False)
    yield saved_shot
    running.discard()
    connection.disconnect()
