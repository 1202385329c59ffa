"""A pytest plugin. `--half 1` and `--half 2` share the tests out, so that CI tries two Blenders in one run."""

import zlib

# These meet the differences between Blender's versions, and are in both halves.
IN_BOTH = ("test_output.py", "test_splice.py", "test_released.py", "/shapes/")


def pytest_addoption(parser):
    parser.addoption("--half", type=int, choices=(1, 2), help="run only this half of the tests")


def pytest_collection_modifyitems(config, items):
    half = config.getoption("half")
    if half is None:
        return
    others = {item for item in items
              if zlib.crc32(item.nodeid.encode()) % 2 != half - 1 and not any(part in item.nodeid for part in IN_BOTH)}
    config.hook.pytest_deselected(items=list(others))
    items[:] = [item for item in items if item not in others]
