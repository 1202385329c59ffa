"""Reading the files that animators bring, and writing files so that a failure leaves what was there."""

import json
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from .errors import Refusal

QUICK_TO_PARSE = 1 << 20  # bytes of JSON
_LFS_POINTER = b"version https://git-lfs"


@contextmanager
def opened(path: Path, remedy: str) -> Iterator[BinaryIO]:
    """Refuses what can hold no data of any kind. `remedy` says what to choose in its place."""
    try:
        mode = path.stat().st_mode
        if not stat.S_ISREG(mode):
            raise Refusal(f'"{path}" is not a file{", but a folder" * stat.S_ISDIR(mode)}. {remedy}')
        with path.open("rb") as file:
            start = file.read(len(_LFS_POINTER))
            if not start:
                raise Refusal(f'"{path.name}" is empty. {remedy}')
            if start == _LFS_POINTER:
                raise Refusal(f'"{path.name}" is only a Git LFS pointer. Fetch the file with `git lfs pull`')
            file.seek(0)
            yield file
    except FileNotFoundError as error:
        raise Refusal(f'"{path}" is not a file that exists. {remedy}') from error
    except OSError as error:
        raise Refusal(f'"{path.name}" can\'t be read ({error.strerror or error}). {remedy}') from error


def has_word(content: bytes | str, word: str) -> bool:
    """In any encoding that JSON has. It tells a large file of another kind, which would take seconds to parse."""
    return word in content if isinstance(content, str) else any(
        word.encode(encoding) in content for encoding in ("utf-8", "utf-16-le", "utf-32-le"))


@dataclass(frozen=True)
class JsonFormat:
    noun: str  # what a file holds
    made_by: str  # the button that writes one
    most_bytes: int

    def read(self, path: Path) -> bytes:
        """No more than shows that it is too large."""
        with opened(path, f"Choose a file made by {self.made_by}") as file:
            return file.read(self.most_bytes + 1)

    def decode(self, content: bytes | str, source: str, **hooks: Any) -> Any:
        """`source` names it in a refusal, and `hooks` go to `json.loads`."""
        if len(content) > self.most_bytes:
            most = f"{self.most_bytes >> 20} MB" if self.most_bytes >> 20 else f"{self.most_bytes >> 10} KB"
            raise Refusal(f'"{source}" is larger than the {most} that a {self.noun} may be. Choose another file')
        try:
            return json.loads(content, **hooks)  # given bytes, json knows UTF-8, -16 and -32, with or without a BOM
        except json.JSONDecodeError as error:
            if not error.doc.lstrip().startswith(("{", "/", "`")):  # or a comment or a code fence before the brace
                raise self.foreign(source) from None
            is_cut = error.pos >= len(error.doc.rstrip()) or error.msg.startswith("Unterminated")
            problem = (f"is not valid JSON: it is cut short at line {error.lineno}. Copy or save it again" if is_cut
                       else f"is not valid JSON at line {error.lineno} ({error.msg}). Correct it there")
        except UnicodeDecodeError:
            problem = f"is not Unicode text. Save it as UTF-8, or choose a file made by {self.made_by}"
        except Refusal as refusal:
            problem = str(refusal)
        except (ValueError, RecursionError):
            raise self.foreign(source) from None
        raise Refusal(f'"{source}" {problem}')

    def table(self, content: bytes | str, source: str, label: str, version: int, **hooks: Any) -> dict[str, Any]:
        """Decodes one whose "format" is `label`, and whose "version" is known."""
        if QUICK_TO_PARSE < len(content) <= self.most_bytes and not has_word(content, label):
            raise self.foreign(source)
        data = self.decode(content, source, **hooks)
        if not isinstance(data, dict) or data.get("format") != label:
            raise self.foreign(source)
        if not is_version(data.get("version")):
            raise Refusal(f'"{source}" has no "version" that is a whole number. Write {version} there, without quotes')
        if data["version"] > version:
            raise Refusal(f'"{source}" is from a newer Personae. Update the add-on')
        return data

    def foreign(self, source: str) -> Refusal:
        return Refusal(f'"{source}" is not a {self.noun}. Choose a file made by {self.made_by}')


def is_version(value: Any) -> bool:
    return type(value) in (int, float) and value >= 1 and value % 1 == 0


def check_destination(path: Path) -> None:
    """Version control makes a file read-only to protect it, and moving another over it would not notice."""
    with _writing(path):
        if path.is_dir():
            raise Refusal(f"{path.absolute()} is a folder. Give the name of a file")
        if not path.parent.is_dir():
            raise Refusal(f"{path} can't be written: its folder does not exist. Make it, or choose another")
        if not os.access(path.parent, os.W_OK):
            raise Refusal(f"{path} can't be written: its folder is read-only. Choose another")
        if path.exists() and not path.stat().st_mode & 0o222:
            raise Refusal(f"{path} can't be written: it is read-only. Unlock it, or choose another name")


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """Where to write in place of `path`. It, and whatever is written beside it, is moved there at the end."""
    import tempfile  # not while the add-on registers

    check_destination(path)
    with _writing(path), tempfile.TemporaryDirectory(prefix=".personae-", dir=path.parent) as folder:
        yield Path(folder, path.name)
        for written in sorted(Path(folder).iterdir(), key=lambda each: each.name == path.name):
            put_in_place(written, path.with_name(written.name))


def put_in_place(draft: Path, path: Path) -> None:
    """Once it is on the disk, so that not even a power cut leaves half a file."""
    if draft.is_file():
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
    draft.replace(path)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refusal(f"{path} can't be written: {error.strerror}. Choose another place") from error
