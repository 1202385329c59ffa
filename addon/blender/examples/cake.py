"""Steve can't reach the cake. Whether Leo helps at once, or only once Jane is angry, follows from his personality"""

import math
from dataclasses import replace
from typing import Any

import bpy
from bpy.types import Object

from ...mind.feelings import Temperament
from ..feelings.personality import apply_casting, save_casting, set_temperament
from ..mannequin import add_dog
from ..objects import add_object
from ..trees.grow import Spec, grow
from . import troupe
from .cake_set import add_garden

SECONDS = 45
ASKER = {"kind": "asker"}
MARKS = {"Beside Jane": (-1.7, -0.15), "Under the Cake": (0.35, 1.3), "Waiting Spot": (-0.65, 0.45),
         "Front": (-0.35, -0.7), "Begging Spot": (-1.4, -0.75), "Jane's Place": (-0.95, 0.3),
         "Leo's Place": (0.85, -0.2)}

Named = dict[str, Object]  # by the name that each has in a file of its own


def _lasting(temperament: Temperament, share: float) -> Temperament:
    return replace(temperament, resting=share * temperament.start)


# The two experiments of Li and others, "BAAP", section 6. Leo is the helper.
_HALLEY = Temperament.of(conscientiousness=0.9)
EXPERIMENTS = {
    "Experiment 1: Leo Is Neurotic": {
        "Leo": _lasting(Temperament.of(neuroticism=0.9, fear=0.5, surprise=0.6, disgust=0.8), 0.3),
        "Jane": Temperament.of(openness=0.85, extraversion=0.85, anger=0.6),
        "Steve": Temperament.of(agreeableness=0.85, surprise=0.7), "Halley": _HALLEY},
    "Experiment 2: Leo Is Agreeable": {
        "Leo": _lasting(Temperament.of(openness=0.85, agreeableness=0.9, happiness=0.8), 0.6),
        "Jane": Temperament.of(extraversion=0.85, anger=0.6),
        "Steve": Temperament.of(agreeableness=0.85, fear=0.6), "Halley": _HALLEY},
}


def build(context: bpy.types.Context) -> None:
    scene = context.scene
    named = {
        "Cake": add_garden(scene, SECONDS),
        "Camera": scene.camera,
        "Halley": add_dog(context, "Halley", (-1.2, 1.6, 0), collar=(0.8, 0.1, 0.1)),
        "Jane": troupe.add_person(context, "Jane", -2.35, 0.6, 40, height=1.68, build=0.35, shirt=(0.5, 0.1, 0.4),
                                  shorts=troupe.WHITE, skin=troupe.PALE, hair=troupe.GINGER, wears="bob"),
        "Steve": troupe.add_person(context, "Steve", -0.2, -0.9, 20, height=1.2, build=0.45, shirt=(0.9, 0.6, 0.05),
                                   shorts=troupe.DENIM, hair=troupe.BLOND),
        "Leo": troupe.add_person(context, "Leo", 2.2, 0.3, -35, height=1.85),
    }
    for name, spot in MARKS.items():
        named[name] = mark = add_object(scene.collection, name)
        mark.location, mark.empty_display_size = (*spot, 0), 0.15
    tree = grow("Cake Story", _node("Parallel", *(part(named) for part in (_halley, _steve, _leo, _jane))), True)
    named["Halley"].rotation_euler.z = math.radians(100)
    for name in ("Halley", "Jane", "Steve", "Leo"):
        named[name].personae.tree = tree
    for label, temperaments in EXPERIMENTS.items():
        for name, temperament in temperaments.items():
            set_temperament(named[name], temperament)
        save_casting(scene, label)
    apply_casting(scene, next(iter(EXPERIMENTS)))


def _halley(named: Named) -> Spec:
    cake = named["Cake"]
    barking = _node("Repeat", _node("bark", target=cake), _node("Wait", seconds=1.5), forever=True)
    return _node(
        "Sequence", _node("bark", target=cake, aim="woof"), _until("fetched", barking),
        _node("wag", target=named["Steve"], seconds=4), _node("trot", target=named["Begging Spot"]),
        _node("face", target=named["Steve"]), _node("sit"), _node("wag", seconds=20), label="Halley",
        inflictor=named["Halley"])


def _steve(named: Named) -> Spec:
    cake, leo, jane = named["Cake"], named["Leo"], named["Jane"]
    himself = _node("Sequence", _node("jump"), _node("pick_up", target=cake), label="Try Himself")
    asking = _node("Parallel", _node("Ask", subject="help", target=leo, patience=8),
                   _node("talk", target=leo, seconds=8), until="first")
    ask_leo = _node("Sequence", _node("run", target=leo), asking, label="Ask Leo")
    ask_jane = _node(
        "Sequence", _node("cry", seconds=1.5), _node("run", target=named["Beside Jane"]),
        _node("Tell", subject="complaint", target=jane, about=leo), _node("talk", target=jane, seconds=2),
        _node("point", target=leo, seconds=2), _node("Condition", test="message", subject="fetching", mode="until"),
        label="Go to Jane")
    helped = _node(
        "Sequence", _node("Selector", ask_leo, ask_jane, fall_back=True),
        _node("Feel", feeling="sadness", strength=-1.5, cause="Leo is fetching the cake"), _node("cheer"),
        _node("walk", target=named["Waiting Spot"]), _node("face", target=leo),
        _node("Condition", test="holds", target=cake, mode="until"), label="Get Help")
    return _node(
        "Sequence", _node("face", target=named["Halley"], trigger="woof"),
        _node("Feel", feeling="surprise", cause="Halley barked at a cake"), _node("run", target=cake, distance=0.55),
        _node("Selector", himself, helped, fall_back=True), _node("walk", target=named["Front"]),
        _node("face", target=named["Camera"], aim="party"), _node("look_at", target=jane, seconds=4),
        _node("look_at", target=leo, seconds=4), _node("face", target=named["Camera"]), label="Steve",
        inflictor=named["Steve"])


def _leo(named: Named) -> Spec:
    cake = named["Cake"]
    helping = _node(
        "Score", _node("nod", times=1), _node("Answer", agree=True, aim="fetching"),
        _node("walk", target=named["Under the Cake"]), _node("pick_up", target=cake, aim="fetched"),
        _node("give", target=cake, partner=named["Steve"]), _node("face", target=named["Front"]), label="Help", base=0,
        terms=_terms(agreeableness=1.0, openness=0.4, happiness=0.5, sadness=0.55, fear=1.2))
    refusing = _node(
        "Score", _node("shake_head"), _node("Answer", agree=False), label="Refuse", base=0,
        terms=_terms(neuroticism=1.35, disgust=0.7))
    answering = _node(
        "Repeat", _node("Condition", test="message", subject="help", mode="until"), _node("face", target=ASKER),
        _node("Selector", helping, refusing, mode="utility", whim=0.06), forever=True)
    joining = _node(
        "Sequence", _node("Condition", test="feels", feeling="happiness", compare=">", value=0.5),
        _node("walk", target=named["Leo's Place"]), _node("face", target=named["Steve"]), _node("cheer"),
        _node("talk", target=named["Steve"], seconds=4), _node("face", target=named["Camera"]), _node("wave", times=6),
        label="Join In")
    return _node("Sequence", _until("party", answering), _node("Selector", joining, _node("idle")), label="Leo",
                 inflictor=named["Leo"])


def _jane(named: Named) -> Spec:
    leo = named["Leo"]
    scolding = _node(
        "Sequence", _node("scold", target=leo, times=4), _node("Ask", subject="help", target=leo, patience=8))
    angry = _node(
        "Sequence", _node("Condition", test="feels", feeling="anger", compare=">", value=0.6),
        _node("walk", target=leo, distance=1.15), _node("Selector", scolding, scolding, fall_back=True),
        label="Angry")
    minding = _node(
        "Sequence", _until("complaint", _node("Repeat", _node("phone", seconds=30), forever=True)),
        _node("face", target=named["Steve"], seconds=2.5),
        _node("Feel", feeling="anger", strength=2.5, cause="Leo would not help Steve"),
        _node("Selector", angry, _node("shrug"), fall_back=True),
        _node("face", target=named["Steve"], trigger="fetched"), _node("Wait", seconds=SECONDS), label="Mind Steve")
    return _node(
        "Sequence", _until("party", minding), _node("face", target=named["Steve"]), _node("clap", seconds=2),
        _node("walk", target=named["Jane's Place"]), _node("face", target=named["Steve"]),
        _node("talk", target=named["Steve"], seconds=4), _node("face", target=named["Camera"]), _node("wave", times=5),
        label="Jane", inflictor=named["Jane"])


def _node(kind: str, *children: Spec, **fields: Any) -> Spec:
    return {"node": kind, **fields, "children": list(children)}


def _until(message: str, meanwhile: Spec) -> Spec:
    return _node("Parallel", _node("Wait", seconds=0, trigger=message, label=f"Until {message}"), meanwhile,
                 until="first")


def _terms(**weights: float) -> list[Spec]:
    return [{"source": source, "weight": weight} for source, weight in weights.items()]
