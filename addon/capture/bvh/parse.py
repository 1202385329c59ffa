"""The text of a BVH file as joints and numbers."""

import codecs
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ...errors import Refusal
from ...files import opened
from ...progress import Work

MOST_BYTES = 200 * 1024**2
MOST_JOINTS = 1000  # with end sites
MOST_DEPTH = 100
MOST_HIERARCHY = 2 * 1024**2  # characters
RATES = 0.5, 2000  # frames a second
LINES_AT_ONCE = 2000
CHANNELS = {f"{axis}{kind}": (kind, index) for kind in ("position", "rotation") for index, axis in enumerate("xyz")}

_MOTION = re.compile(r"(?i)\bMOTION\s++Frames\s*+:?\s*+(\S{0,40}+)\s++Frame\s*+Time\s*+:?[ \t]*+(\S*)")
_KEYWORDS = {"root", "joint", "end", "offset", "channels", "{", "}"}


@dataclass
class Joint:
    name: str  # unique
    parent: int
    is_end: bool = False
    offset: tuple[float, ...] = (0.0, 0.0, 0.0)
    # Each is an axis and its column, in the file's order.
    position: list[tuple[int, int]] = field(default_factory=list)
    rotation: list[tuple[int, int]] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Bvh:
    joints: list[Joint]  # parents come before their children
    values: np.ndarray  # (frames, channels)
    frame_time: float
    notes: list[str]


class Fault(Exception):
    """What is wrong with the file, as a clause about it."""


def read_file(path: Path) -> bytes:
    with opened(path, "Choose a BVH file") as file:
        if path.stat().st_size > MOST_BYTES:
            raise Refusal(f'"{path.name}" is larger than the {MOST_BYTES >> 20} MB that a capture file may be. '
                          "Export it in pieces")
        return file.read()


def parse(data: bytes) -> Work[Bvh]:
    """Yields the share that is done. Raises Fault."""
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    encoding = "utf-16" if wide else "utf-8-sig"
    start = re.search(r"(?i)\bHIERARCHY\b", data[:MOST_HIERARCHY].decode(encoding, "replace"))
    if start is None:
        raise Fault("is not a BVH file: it has no HIERARCHY")
    text = data.decode(encoding, "replace")
    motion = _MOTION.search(text, start.end(), MOST_HIERARCHY)
    if motion is None:
        raise Fault("has no MOTION, followed by Frames and Frame Time")
    joints, columns = _hierarchy(text[:motion.start()].splitlines(), len(text[:start.end()].splitlines()) - 1)
    promised, frame_time = _number(motion[1]), _number(motion[2])
    if not 1 / RATES[1] <= frame_time <= 1 / RATES[0]:
        raise Fault(f'has a Frame Time of "{motion[2][:20]}", where {1 / RATES[1]:g} to {1 / RATES[0]:g} s is expected')
    values = yield from _motion(text[motion.end():], len(text[:motion.end()].splitlines()), columns)
    notes = []
    if len(values) != promised:
        notes.append(f'says that it has "{motion[1][:20]}" frames, and has {len(values):,} whole ones')
    return Bvh(joints, values, frame_time, notes)


def _statements(lines: list[str], first: int) -> Iterator[tuple[int, str, list[str]]]:
    """Each keyword with its line's number and the words after it. A name may have spaces, or be a keyword."""
    number, keyword, words = 0, "", ["x"]
    for index in range(first, len(lines)):
        for word in lines[index].replace("{", " { ").replace("}", " } ").split():
            if word.startswith(("#", "//")):
                break
            naming = keyword in ("root", "joint", "end") and number == index + 1 and word not in "{}"
            if word.lower() in _KEYWORDS and not naming:
                if keyword:
                    yield number, keyword, words
                number, keyword, words = index + 1, word.lower(), []
            else:
                words.append(word)
    if keyword:
        yield number, keyword, words


def _hierarchy(lines: list[str], first: int) -> tuple[list[Joint], int]:
    joints: list[Joint] = []
    inside, names, columns, opening = [-1], set(), 0, False
    for number, keyword, words in _statements(lines, first):
        starts = keyword in ("root", "joint", "end")
        if opening != (keyword == "{") or (len(inside) == 1 and keyword not in ("root", "joint", "{")):
            raise Fault(f'has a brace too many or too few before "{keyword.upper()}" in line {number}')
        opening = starts
        if starts:
            name = f"{joints[inside[-1]].name}_End" if keyword == "end" else " ".join(words).strip("\"'")[:200]
            name = f"{name}~{len(joints)}" if name in names or not name else name
            names.add(name)
            joints.append(Joint(name, inside[-1], keyword == "end"))
            if len(joints) > MOST_JOINTS or len(inside) > MOST_DEPTH:
                raise Fault(f"has more than {MOST_JOINTS:,} joints, or nests them more than {MOST_DEPTH} deep")
        elif keyword == "{":
            inside.append(len(joints) - 1)
        elif keyword == "}":
            inside.pop()
        elif keyword == "offset":
            offset = joints[inside[-1]].offset = tuple(_number(word.rstrip(",")) for word in words)
            if len(offset) != 3 or not all(abs(value) < 1e9 for value in offset):
                raise Fault(f"has an OFFSET that is not three numbers in line {number}")
        else:
            columns += _add_channels(joints[inside[-1]], words, columns, number)
    if opening or len(inside) > 1:
        raise Fault("has a brace that is not closed before MOTION")
    if not columns:
        raise Fault("has no joint with CHANNELS")
    return joints, columns


def _add_channels(joint: Joint, words: list[str], first_column: int, number: int) -> int:
    """Returns how many columns they take. Scales are passed over."""
    kinds = [word.lower().rstrip(",") for word in words[1:]]
    if not words or _number(words[0]) != len(kinds) or not {*kinds} <= {*CHANNELS, "xscale", "yscale", "zscale"}:
        raise Fault(f"has CHANNELS that are miscounted or unknown in line {number}")
    for column, kind in enumerate(kinds, start=first_column):
        if kind in CHANNELS:
            group, axis = CHANNELS[kind]
            getattr(joint, group).append((axis, column))
    if max(len(joint.position), len(joint.rotation)) > 3:
        raise Fault(f"has more than three position or rotation CHANNELS in line {number}")
    return len(kinds)


def _motion(text: str, first_number: int, columns: int) -> Work[np.ndarray]:
    """A frame may be wrapped over lines, and the last may be cut short."""
    if "," in text:
        text = text.replace(",", " " if "." in text else ".")
    lines = text.rstrip("\0\x1a").splitlines()
    blocks, pending = [np.empty((0, columns))], np.empty(0)
    for first in range(0, len(lines), LINES_AT_ONCE):
        some = lines[first:first + LINES_AT_ONCE]
        block = None if len(pending) else _table(some, columns)
        if block is None:
            block, pending = _line_by_line(some, first_number + first, columns, pending)
        blocks.append(block)
        yield (first + len(some)) / len(lines)
    values = np.concatenate(blocks)
    if not len(values):
        raise Fault(f"has no whole frame of {columns} numbers after MOTION")
    return values


def _table(lines: list[str], columns: int) -> np.ndarray | None:
    """The quick way, if each line is a frame."""
    if not any(line.strip() and "#" not in line for line in lines):
        return None
    try:
        table = np.loadtxt([line for line in lines if not line.lstrip().startswith("#")], ndmin=2, comments=None)
    except ValueError:
        return None
    return table if table.shape[1] == columns else None


def _line_by_line(lines: list[str], first_number: int, columns: int, pending: np.ndarray
                  ) -> tuple[np.ndarray, np.ndarray]:
    rows = []
    for number, line in enumerate(lines, start=first_number):
        words = line.split(maxsplit=columns)
        if not words or words[0].startswith(("#", "//")):
            continue
        if len(pending) + len(words) > columns:
            count = len(pending) or len(line.split())
            raise Fault(f"has {count:,} numbers in the frame that ends {'before' if len(pending) else 'in'} line "
                        f"{number}, where its CHANNELS call for {columns}")
        values = [_number(word) for word in words]
        for word, value in zip(words, values, strict=True):
            cut_short = line is lines[-1] and word is words[-1] and word[0] in "+-.0123456789"
            if math.isnan(value) and not cut_short and not re.search(r"(?i)nan|#IND|#INF", word):
                raise Fault(f'has "{word[:20]}" in line {number}, where a number is expected')
        pending = np.concatenate([pending, values])
        if len(pending) == columns:
            rows.append(pending)
            pending = np.empty(0)
    return np.array(rows).reshape(-1, columns), pending


def _number(word: str) -> float:
    """NaN if it is none. Some exporters write their locale's decimal comma."""
    try:
        return float(word.replace(",", "."))
    except ValueError:
        return math.nan
