"""A recording under way: a log for each character, and its journal."""

from collections.abc import Mapping
from pathlib import Path

from .captured import LONGEST_RECORDING
from .feed import Feed
from .journal import Header, Journal
from .log import Log

JOURNAL_EVERY = 0.5  # seconds
OVERRUN = 0.15  # seconds in which the last samples arrive. The take is cut to its length


class Recording:
    """Its time runs from the first packet, unless `since` is set."""

    def __init__(
        self, feeds: Mapping[str, Feed], headers: Mapping[str, Header], folder: Path, seconds: float
    ) -> None:
        self.headers, self.seconds = headers, seconds or LONGEST_RECORDING
        self.since: float | None = None
        self.logs = {character: Log() for character in headers}
        self.journals: dict[str, Journal] = {}
        self.notes: list[str] = []
        self._feeds, self._folder, self._written_at = feeds, folder, 0.0
        self._lost_before = {character: feeds[character].lost for character in headers}
        for character, log in self.logs.items():
            feeds[character].logs.append(log)
            try:
                self.journals[character] = Journal(folder, headers[character], log)
            except OSError as error:
                self._warn(error)

    def advance(self, now: float) -> None:
        if self.since is None and any(log.streams for log in self.logs.values()):
            self.since = now
        if now - self._written_at >= JOURNAL_EVERY:
            self._written_at = now
            self._write()

    def elapsed(self, now: float) -> float:
        return 0.0 if self.since is None else now - self.since

    def is_over(self, now: float) -> bool:
        return self.elapsed(now) >= self.seconds + OVERRUN

    def lost(self, character: str) -> int:
        return self._feeds[character].lost - self._lost_before[character]

    def end(self) -> None:
        """The journals stay on disk."""
        self._write()
        for character, log in self.logs.items():
            self._feeds[character].logs.remove(log)
        for journal in self.journals.values():
            journal.close()

    def _write(self) -> None:
        for journal in () if self.notes else self.journals.values():
            try:
                journal.write()
            except OSError as error:
                self._warn(error)

    def _warn(self, error: OSError) -> None:
        self.notes = [f"No journal can be kept in {self._folder}: {error.strerror}. "
                      "Recording goes on, but would not survive a crash"]
