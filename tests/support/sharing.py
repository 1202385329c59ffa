"""A pytest plugin. Runs that are given the same empty `--share FOLDER` divide the test files among them as they go.

So CI tries two Blenders in the time of one, and they end together. One of them is given `--backwards`, which keeps
most files on the same Blender from run to run.
"""

import itertools
import zlib
from pathlib import Path

# These meet the differences between Blender's versions, and every run has them.
IN_ALL = ("/output/", "/shapes/test_output.py", "test_released.py")


def pytest_addoption(parser):
    parser.addoption("--share", type=Path, metavar="FOLDER", help="skip the files that another run has taken there")
    parser.addoption("--backwards", action="store_true", help="with --share, start from the other end")


def _take(folder, file):
    folder.mkdir(parents=True, exist_ok=True)
    try:
        (folder / file.replace("/", ".")).touch(exist_ok=False)
    except FileExistsError:
        return any(part in file for part in IN_ALL)
    return True


def pytest_runtestloop(session):
    config = session.config
    if config.getoption("share") is None or session.testsfailed:
        return None
    files = {}
    for item in session.items:
        files.setdefault(item.nodeid.partition("::")[0], []).append(item)
    for file in sorted(files, key=lambda file: zlib.crc32(file.encode()), reverse=config.getoption("backwards")):
        if not _take(config.getoption("share"), file):
            config.hook.pytest_deselected(items=files[file])
            continue
        for item, following in itertools.pairwise([*files[file], None]):
            config.hook.pytest_runtest_protocol(item=item, nextitem=following)
    return True
