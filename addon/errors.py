import re

_UNSHOWABLE = re.compile(r"[\0\ud800-\udfff]")  # a file or its name can hold these, and Blender can't report them


class Refusal(Exception):
    """Something the animator can put right. The message names the object, the cause and the remedy."""

    def __str__(self) -> str:
        return _UNSHOWABLE.sub("\ufffd", super().__str__())
