"""Reading the JSON that animators bring, and writing files so that a failure leaves what was there."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .errors import Refusal


@dataclass(frozen=True)
class JsonFormat:
    noun: str  # what a file holds
    made_by: str  # the button that writes one
    most_bytes: int

    def read(self, path: Path) -> bytes:
        """No more than shows that it is too large."""
        try:
            if not path.is_file():
                raise self.foreign(path.name, "file")
            with path.open("rb") as file:
                return file.read(self.most_bytes + 1)
        except OSError as error:
            raise Refusal(f'"{path.name}" can\'t be read ({error.strerror}). Choose another file') from error

    def decode(self, content: bytes | str, source: str, **hooks: Any) -> Any:
        """`source` names it in a refusal, and `hooks` go to `json.loads`."""
        if len(content) > self.most_bytes:
            raise Refusal(f'"{source}" is larger than the {self.most_bytes // 1024} KB that a {self.noun} may be. '
                          "Choose another file")
        try:
            return json.loads(content, **hooks)  # given bytes, json knows UTF-8, -16 and -32, with or without a BOM
        except json.JSONDecodeError as error:
            problem = f"is not valid JSON at line {error.lineno} ({error.msg}). Correct it there"
        except UnicodeDecodeError:
            problem = "is not Unicode text. Save it as UTF-8"
        except Refusal as refusal:
            problem = str(refusal)
        except (ValueError, RecursionError):
            raise self.foreign(source) from None
        raise Refusal(f'"{source}" {problem}')

    def table(self, content: bytes | str, source: str, label: str, version: int, **hooks: Any) -> dict[str, Any]:
        """Decodes one whose "format" is `label`, and whose "version" is known."""
        data = self.decode(content, source, **hooks)
        if not isinstance(data, dict) or data.get("format") != label or type(data.get("version")) not in (int, float):
            raise self.foreign(source)
        if not data["version"] <= version:
            raise Refusal(f'"{source}" is from a newer Personae. Update the add-on')
        return data

    def foreign(self, source: str, noun: str = "") -> Refusal:
        return Refusal(f'"{source}" is not a {noun or self.noun}. Choose a file made by {self.made_by}')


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
