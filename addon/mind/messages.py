"""Messages between characters. One is heard from the tick after it was sent, so the cast's order decides nothing."""

from collections import defaultdict, deque
from dataclasses import dataclass

import numpy as np

from .surroundings import NOBODY

EVERYONE = -1
KEPT = 1024  # messages on one subject, to everyone or to one character
AGREED, REFUSED = "agreed", "refused"  # the subjects of answers


@dataclass(frozen=True, eq=False)
class Message:
    subject: str
    time: float
    sender: int
    to: int = EVERYONE
    about: int = NOBODY
    echoes: bool = False  # its sender hears it too


class _Channel:
    """All on one subject."""

    def __init__(self, count: int) -> None:
        self.latest = np.full(count, -np.inf)  # for each row, when the last message came that it may not have taken
        self.private: dict[int, deque[Message]] = defaultdict(lambda: deque(maxlen=KEPT))
        self.public: deque[Message] = deque(maxlen=KEPT)
        self.published = 0
        self.read = np.zeros(count, int)  # how many public ones each row is past

    def unread(self, row: int, since: float) -> list[Message]:
        found = [message for message in self.private.get(row, ()) if message.time >= since]
        public = []
        for _, message in zip(range(self.published - self.read[row]), reversed(self.public), strict=False):
            if message.time < since:
                break
            if message.sender != row or message.echoes:
                public.append(message)
        return found + public[::-1]


class Post:
    def __init__(self, count: int) -> None:
        self._channels: dict[str, _Channel] = defaultdict(lambda: _Channel(count))
        self.taken: dict[int, Message] = {}  # the last that each row took

    def send(self, message: Message) -> None:
        channel = self._channels[message.subject]
        if message.to != EVERYONE:
            channel.private[message.to].append(message)
            channel.latest[message.to] = message.time
            return
        own = channel.latest[message.sender]
        channel.public.append(message)
        channel.published += 1
        channel.latest.fill(message.time)
        if message.sender != NOBODY and not message.echoes:
            channel.latest[message.sender] = own

    def may_have(self, rows: np.ndarray | int, subject: str, since: float) -> np.ndarray:
        """False for those who are sure to have none."""
        return self._channels[subject].latest[rows] >= max(since, 0.0)

    def first(self, row: int, subject: str, since: float, before: float, sender: int = NOBODY) -> Message | None:
        """Those sent to it alone come first, and then the oldest."""
        return next((message for message in self._channels[subject].unread(row, since)
                     if message.time < before and sender in (NOBODY, message.sender)), None)

    def take(self, row: int, message: Message) -> None:
        """Earlier messages to everyone on that subject are old news from then on."""
        channel = self._channels[message.subject]
        if message.to == EVERYONE:
            channel.read[row] = channel.published - len(channel.public) + channel.public.index(message) + 1
        else:
            channel.private[row].remove(message)
        channel.latest[row] = max((each.time for each in channel.unread(row, -np.inf)), default=-np.inf)
        self.taken[row] = message

    def drop(self, row: int, subject: str) -> None:
        channel = self._channels[subject]
        channel.private.pop(row, None)
        channel.read[row], channel.latest[row] = channel.published, -np.inf
