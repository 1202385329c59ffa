"""A short way to write the deeper trees."""

from typing import Any

from ..trees.grow import Spec


def node(kind: str, *children: Spec, **fields: Any) -> Spec:
    return {"node": kind, "children": children, **fields}
