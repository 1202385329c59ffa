"""A pytest plugin. Once Rigify has run, the bpy 4.2 module crashes on its way out and 4.5 hangs, so skip that part."""

import atexit
import os
import sys

_status = []


def pytest_sessionfinish(exitstatus):
    _status.append(int(exitstatus))


@atexit.register  # early, so that it runs after the others
def _end():
    if _status:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(_status[-1])
