"""Reads a type and labels from a name, such as "Main Street", "sidewalk_03.001", "TR01" or "Parcel 4 (park)"."""

import re

from .place import plain
from .prototypes import Prototypes

BRACKETED = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
WORD = re.compile(r"[^\W\d_]+\d*")
HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
# These tell one place from another of its type, and may follow the type's word.
ASIDES = {"north", "south", "east", "west", "ne", "nw", "se", "sw", "left", "right", "upper", "lower", "front", "back",
          "int", "geo", "mesh", "grp"}


def read_name(name: str, prototypes: Prototypes) -> tuple[str, tuple[str, ...]]:
    """The type, which is empty if there is none, and the labels.

    The type is the last word that counts, so a "Street lamp" is no street and a "Park bench" no park.
    """
    labels = [plain(word) for group in BRACKETED.findall(name) for word in group.split(",") if plain(word)]
    tokens = WORD.findall(HUMP.sub(" ", BRACKETED.sub(" ", name)).casefold())
    words = [token.rstrip("0123456789") for token in tokens]
    for end in range(len(words), 0, -1):
        for start in range(max(end - 3, 0), end):
            phrase = " ".join(words[start:end])
            if word := next((each for each in (phrase, phrase.removesuffix("s")) if each in prototypes.words), ""):
                return prototypes.words[word], tuple(labels + [word] * (word in prototypes.labels))
        last = words[end - 1]
        is_code = len(last) == 1 or (len(last) == 2 and last != tokens[end - 1])
        if not (is_code or last in ASIDES):
            break
    return "", ()
