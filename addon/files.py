"""Writing files so that a failure leaves what was there."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import Refusal


def check_destination(path: Path) -> None:
    if path.is_dir():
        raise Refusal(f"{path} is a folder. Give the name of a file")
    if not path.parent.is_dir():
        raise Refusal(f"{path} can't be written: its folder does not exist. Make it, or choose another")


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """Where to write in place of `path`. It, and whatever is written beside it, is moved there at the end."""
    check_destination(path)
    try:
        with tempfile.TemporaryDirectory(prefix=".personae-", dir=path.parent) as folder:
            yield Path(folder, path.name)
            for written in Path(folder).iterdir():
                written.replace(path.with_name(written.name))
    except OSError as error:
        raise Refusal(f"{path} can't be written: {error.strerror}. Choose another place") from error
