"""World facts. Each is an entry of the shared memory, under its own words: "Ann has Dish"."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace


@dataclass(frozen=True, order=True)
class Fact:
    """In an event, `subject` and `object` name its roles. Once those are filled, they name objects."""

    words: str
    subject: str = ""
    object: str = ""
    true: bool = True

    @property
    def key(self) -> str:
        return " ".join(filter(None, (self.subject, self.words, self.object)))

    @property
    def opposite(self) -> "Fact":
        return replace(self, true=not self.true)

    def filled(self, cast: Mapping[str, str]) -> "Fact":
        return Fact(self.words, cast.get(self.subject, ""), cast.get(self.object, ""), self.true)

    def __str__(self) -> str:
        return f'"{self.key}"' if self.true else f'not "{self.key}"'


IsTrue = Callable[[Fact], bool]


def listed(facts: Iterable[Fact]) -> str:
    return " and ".join(map(str, sorted(facts)))
