"""A guide grades how litter is sorted. Bake a recorded game, or press Live and drag the litter into the bins"""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from bpy.types import Collection, Object

from ...body.easing import smoothstep
from ...body.keys.channel import Channel
from ..live.drags import key_run
from ..trees.grow import Spec, grow
from . import troupe
from .guide_set import BIN_HEIGHT, KINDS, Yard, add_sign, add_yard
from .specs import node

# Each level's least share of right answers, and most errors on one kind. Whoever meets none is weak.
LEVELS = {"Optimal": (0.75, 1), "Medium": (0.5, 2), "Regular": (0.25, 3)}
GAME = ("Paper", "Glass", "Metal", "Metal", "Paper", "Paper", "Metal", "Paper", "Metal")  # the recorded one's bins
FIRST_MOVE, MOVE, TURN = 4.0, 1.2, 6.5  # seconds
DWELL = 0.4  # in a bin, so that passing over one is no answer
ITEM = {"kind": "item"}


def build(context: bpy.types.Context) -> None:
    scene = context.scene
    yard = add_yard(scene, round(FIRST_MOVE + TURN * len(GAME)))
    rig = troupe.add_person(context, "Guilly", -0.85, 0.9, 0, shirt=(0.9, 0.35, 0.03), shorts=troupe.KHAKI,
                            skin=troupe.BROWN, hair=troupe.BLACK, wears="curls")
    welcome = add_sign(yard, "Welcome", "Drag each piece of litter\ninto its bin")
    judge, grade, answer = (
        node("Subtree", tree=grow(name, spec), label=name)
        for name, spec in (("Judge", _judge(yard)), ("Grade", _grade()), ("Answer", _answer(yard))))
    game = node(
        "Sequence", _speak(welcome),
        _each(yard.litter, node("Show", target=ITEM), _wait_for_a_bin(yard), judge, grade, answer),
        node("bow"))
    rig.personae.tree = grow("Guide", node(
        "Sequence", *(_each(hidden, node("Show", target=ITEM, visible=False))
                      for hidden in (yard.signs, yard.litter, yard.meter)),
        node("Parallel", game, _grow_the_meter(yard))))
    _record_game(scene, yard, GAME)


def _record_game(scene: bpy.types.Scene, yard: Yard, bins: Sequence[str]) -> None:
    """Keys the litter as Keep would after a game, so that there is something to bake."""
    seconds = np.arange(scene.frame_end) / scene.render.fps
    litter = sorted(yard.litter.all_objects, key=lambda piece: piece.name)
    for turn, (piece, kind) in enumerate(zip(litter, bins, strict=False)):
        share = smoothstep(seconds - FIRST_MOVE - turn * TURN, 0, MOVE)[:, None]
        start, aside = np.array(piece.location), 0.13 * np.exp(2.4j * turn)
        end = np.add(yard.bins[kind].location, (aside.real, aside.imag, BIN_HEIGHT - 0.09))
        path = start + smoothstep(share, 0, 0.85) * (end - start) + np.sin(np.pi * share) * (0, 0, 0.7)
        key_run(piece, [Channel("", "location", path, 1e-3)], scene.frame_start)


def _wait_for_a_bin(yard: Yard) -> Spec:
    inside = {"test": "inside", "of": ITEM, "target": _among("nearest", yard.all_bins)}
    attempt = node("Sequence", node("Condition", mode="until", **inside), node("Wait", seconds=DWELL),
                   node("Condition", **inside))
    until_it_succeeds = node("Invert", node("Repeat", node("Invert", attempt), forever=True))
    return node("Parallel", until_it_succeeds, node("look_at", target=ITEM, seconds=600), until="first")


def _judge(yard: Yard) -> Spec:
    def of_kind(kind: str) -> Spec:
        errors = f"{kind.lower()} errors"
        clue = add_sign(yard, f"{kind} Clue", f"{kind} goes into\nthe {KINDS[kind][0]} bin")
        right = node("Sequence", node("Condition", test="inside", of=ITEM, target=yard.bins[kind]),
                     _count("right"), node("Remember", key="mistake", value=0))
        is_worst = node("Sequence", _recalls(errors, ">", other="most errors"), _count("most errors"))
        wrong = node("Sequence", _count(errors), node("Remember", key="mistake", value=1),
                     node("Remember", key="clue", change="thing", target=clue),
                     node("Invert", is_worst, result="succeed"))
        return node("Sequence", node("Condition", test="is", of=ITEM, target=_among("random", yard.kinds[kind])),
                    node("Selector", right, wrong), label=kind)

    return node("Sequence", _count("sorted"), node("Selector", *map(of_kind, KINDS)))


def _grade() -> Spec:
    levels = [node("Sequence", _recalls("right", ">=", value=share, over="sorted"),
                   _recalls("most errors", "<=", value=errors), node("Remember", key="level", value=level),
                   label=name)
              for level, (name, (share, errors)) in enumerate(LEVELS.items(), start=1)]
    return node("Selector", *levels, node("Remember", key="level", value=len(LEVELS) + 1, label="Weak"))


def _answer(yard: Yard) -> Spec:
    def at(level: int, *steps: Spec) -> Spec:
        return node("Sequence", _recalls("level", "=", value=level), *steps)

    def in_turns(first: Spec, second: Spec) -> Spec:
        return node("Selector", node("Cooldown", first, seconds=3 * TURN), second)

    clue = {"kind": "remembered", "key": "clue"}
    warning = add_sign(yard, "Warning", "Careful! One wrong piece\nspoils the whole bin")
    question = add_sign(yard, "Question", "What is that made of?")
    alert = add_sign(yard, "Meter Alert", "Our tree only grows\nwhen you sort well")
    pleased = _feel("happiness", "a piece went into its bin")
    glad = node("Selector", at(1, node("Selector", node("cheer"), node("clap"), mode="chance")), node("nod"))
    close_up = node("Sequence", node("Show", target=yard.close_up, seconds=1.5), _speak(clue), label="Close-Up")
    meter = node("Parallel", node("Show", target=alert, seconds=3), node("point", target=yard.pot), label="Meter")
    sorry = node(
        "Selector", at(1, node("shake_head")), at(2, node("shake_head", pace=1.4), _speak(clue)),
        at(3, in_turns(_speak(warning, "scold"), node("Sequence", node("shrug"), _speak(question)))),
        at(4, node("shake_head", pace=1.4), in_turns(close_up, meter)))
    return node("Selector", node("Sequence", _recalls("mistake", "=", value=0), pleased, glad),
                node("Sequence", _feel("sadness", "a piece went into the wrong bin"), sorry))


def _grow_the_meter(yard: Yard) -> Spec:
    return _each(yard.meter, node("Remember", key="next part", change="add", value=1.5),
                 _recalls("right", ">=", other="next part", mode="until"), node("Show", target=ITEM))


def _speak(sign: Object | Spec, motion: str = "talk") -> Spec:
    return node("Parallel", node("Show", target=sign, seconds=2.6), node(motion, seconds=2.6))


def _feel(emotion: str, cause: str) -> Spec:
    return node("Feel", feeling=emotion, cause=cause)


def _count(key: str) -> Spec:
    return node("Remember", key=key, change="add", value=1)


def _recalls(key: str, compare: str, **fields: Any) -> Spec:
    return node("Condition", test="memory", key=key, compare=compare, **fields)


def _each(collection: Collection, *children: Spec) -> Spec:
    return node("ForEach", *children, among="collection", collection=collection)


def _among(kind: str, collection: Collection) -> Spec:
    return {"kind": kind, "among": "collection", "collection": collection}
