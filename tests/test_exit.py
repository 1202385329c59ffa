import subprocess
import sys

SCRIPT = """
import bpy, personae
personae.register()
personae.unregister()
personae.register()
bpy.ops.personae.add_character()
bpy.ops.personae.add_step(motion="idle")
"""


def test_python_ends_cleanly_with_the_add_on_registered():
    assert subprocess.run([sys.executable, "-c", SCRIPT], timeout=60).returncode == 0
