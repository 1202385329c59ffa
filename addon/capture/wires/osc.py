"""Open Sound Control datagrams, as far as VMC uses them."""

import struct
from collections.abc import Iterator
from functools import lru_cache

BUNDLE = b"#bundle\0"
DEEPEST = 8  # bundles within bundles

_POSE = struct.Struct(">7f")
_NUMBERS = str.maketrans("ifdh", "ifdq")

Message = tuple[bytes, bytes, tuple[float, ...]]  # the address, a leading string if any, and the numbers after it


def messages(data: bytes, depth: int = 0) -> Iterator[Message | None]:
    """None for each part that is malformed."""
    if not data.startswith(BUNDLE):
        yield _message(data)
        return
    at = len(BUNDLE) + 8
    while at < len(data):
        size = int.from_bytes(data[at:at + 4], "big")
        element, at = data[at + 4:at + 4 + size], at + 4 + size
        if at > len(data) or not size or depth >= DEEPEST:
            yield None
            return
        if element.startswith(BUNDLE):
            yield from messages(element, depth + 1)
        else:
            yield _message(element)


def _message(data: bytes) -> Message | None:
    if len(data) < 128 and (named := _named_pose(data[:-_POSE.size])):
        return named[0], named[1], _POSE.unpack_from(data, len(data) - _POSE.size)
    try:
        address = data[:data.index(0)]
        at = len(address) + 4 & ~3
        if not address.startswith(b"/") or data[at:at + 1] != b",":
            return (address, b"", ()) if address.startswith(b"/") and at == len(data) else None
        tags = data[at:data.index(0, at)]
        at += len(tags) + 4 & ~3
        name = b""
        if tags.startswith(b",s"):
            name = data[at:data.index(0, at)]
            at += len(name) + 4 & ~3
        return address, name, _numbers(tags[:18]).unpack_from(data, at)
    except (ValueError, struct.error):
        return None


@lru_cache(512)
def _named_pose(head: bytes) -> tuple[bytes, bytes] | None:
    """Nearly all messages are a name and seven floats, and begin as they did in the last frame."""
    strings = [string for string in head.split(b"\0") if string]
    if head != b"".join(string + bytes(4 - len(string) % 4) for string in strings) or strings[1:-1] != [b",sfffffff"]:
        return None
    return strings[0], strings[2]


@lru_cache(64)
def _numbers(tags: bytes) -> struct.Struct:
    """Up to the first argument that is no number."""
    kinds = tags[1:].removeprefix(b"s").decode("latin-1")
    return struct.Struct(">" + kinds[:len(kinds) - len(kinds.lstrip("ifdh"))].translate(_NUMBERS))
