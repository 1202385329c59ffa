"""The trees that a click adds. Each is a file in presets/trees, whose `tree` is a spec for `grow`."""

import cmath
import json
import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Object, Scene

from ...errors import Refusal
from ..objects import add_collection
from ..units import metres_per_unit
from . import steps
from .grow import Spec

FOLDER = Path(__file__).resolve().parents[3] / "presets" / "trees"
READY_VERSION = 1
ROUND = 3.0  # metres from the character to the posts that are made for it


@dataclass(frozen=True)
class ReadyTree:
    label: str
    description: str
    tree: Spec  # "$target" stands for the target, and "$posts" for a collection of all targets
    kinds: tuple[str, ...] = ("human", "dog")
    interrupts: bool = False  # what the character does already, in place of following it
    version: int = READY_VERSION


@cache
def shipped() -> dict[str, ReadyTree]:
    return {path.stem: ReadyTree(**json.loads(path.read_text("utf-8"))) for path in sorted(FOLDER.glob("*.json"))}


def add_ready_tree(rig: Object, scene: Scene, name: str, targets: list[Object]) -> None:
    """Without a target it is about the nearest person, or makes posts of its own."""
    if name not in shipped():
        raise Refusal(f'There is no ready tree "{name}". Choose one of: {", ".join(shipped())}')
    ready, kind = shipped()[name], rig.personae.rig.kind
    if kind not in ready.kinds:
        raise Refusal(f'"{rig.name}" is a {kind}, which has not the motions for {ready.label}. Choose another')
    text = json.dumps(ready.tree)
    if "$target" in text and len(targets) > 1:
        raise Refusal(f"{ready.label} takes one target, and {len(targets)} are selected. Select one, or none")
    steps.editable_tree(rig)  # before anything is made
    stand_ins: dict[str, Any] = {"$target": targets[0] if targets else {"kind": "nearest"}}
    if "$posts" in text:
        stand_ins["$posts"] = _posts(rig, scene, targets)
    steps.add_branch(rig, _filled(ready.tree, stand_ins), ready.interrupts)
    if ready.interrupts:
        rig.personae.tree.nodes.active.inputs[0].links[0].from_node.keeps_watch = True


def _filled(value: Any, stand_ins: dict[str, Any]) -> Any:
    if isinstance(value, dict):
        return {name: _filled(each, stand_ins) for name, each in value.items()}
    if isinstance(value, list):
        return [_filled(each, stand_ins) for each in value]
    return stand_ins.get(value, value)


def _posts(rig: Object, scene: Scene, targets: list[Object]) -> bpy.types.Collection:
    posts = add_collection(scene.collection, f"{rig.name} Posts")
    for obj in targets or [_post(rig, scene, number) for number in range(4)]:
        posts.objects.link(obj)
    return posts


def _post(rig: Object, scene: Scene, number: int) -> Object:
    post = bpy.data.objects.new(f"{rig.name} Post {number + 1}", None)
    offset = cmath.rect(ROUND / metres_per_unit(scene), (number - 0.5) * math.pi / 2)
    x, y, z = rig.matrix_world.translation
    post.location, post.empty_display_size = (x + offset.real, y + offset.imag, z), abs(offset) / 10
    return post
