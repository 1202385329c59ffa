"""Steve can't reach the cake. Whether Leo helps at once, or only once Jane is angry, follows from his personality"""

import math
from dataclasses import replace

import bpy
from bpy.types import Object

from ...mind.feelings import Temperament
from ..feelings.personality import apply_casting, save_casting, set_temperament
from ..mannequin import add_dog
from ..objects import add_object
from ..trees.grow import Spec, grow
from . import troupe
from .cake_set import add_garden
from .specs import node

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
    tree = grow("Cake Story", node("Parallel", *(part(named) for part in (_halley, _steve, _leo, _jane))), True)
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
    barking = node("Repeat", node("bark", target=cake), node("Wait", seconds=1.5), forever=True)
    return node(
        "Sequence", node("bark", target=cake, aim="woof"), _until("fetched", barking),
        node("wag", target=named["Steve"], seconds=4), node("trot", target=named["Begging Spot"]),
        node("face", target=named["Steve"]), node("sit"), node("wag", seconds=20), label="Halley",
        inflictor=named["Halley"])


def _steve(named: Named) -> Spec:
    cake, leo, jane = named["Cake"], named["Leo"], named["Jane"]
    himself = node("Sequence", node("jump"), node("pick_up", target=cake), label="Try Himself")
    asking = node("Parallel", node("Ask", subject="help", target=leo, patience=8),
                  node("talk", target=leo, seconds=8), until="first")
    ask_leo = node("Sequence", node("run", target=leo), asking, label="Ask Leo")
    ask_jane = node(
        "Sequence", node("cry", seconds=1.5), node("run", target=named["Beside Jane"]),
        node("Tell", subject="complaint", target=jane, about=leo), node("talk", target=jane, seconds=2),
        node("point", target=leo, seconds=2), node("Condition", test="message", subject="fetching", mode="until"),
        label="Go to Jane")
    helped = node(
        "Sequence", node("Selector", ask_leo, ask_jane, fall_back=True),
        node("Feel", feeling="sadness", strength=-1.5, cause="Leo is fetching the cake"), node("cheer"),
        node("walk", target=named["Waiting Spot"]), node("face", target=leo),
        node("Condition", test="holds", target=cake, mode="until"), label="Get Help")
    return node(
        "Sequence", node("face", target=named["Halley"], trigger="woof"),
        node("Feel", feeling="surprise", cause="Halley barked at a cake"), node("run", target=cake, distance=0.55),
        node("Selector", himself, helped, fall_back=True), node("walk", target=named["Front"]),
        node("face", target=named["Camera"], aim="party"), node("look_at", target=jane, seconds=4),
        node("look_at", target=leo, seconds=4), node("face", target=named["Camera"]), label="Steve",
        inflictor=named["Steve"])


def _leo(named: Named) -> Spec:
    cake = named["Cake"]
    helping = node(
        "Score", node("nod", times=1), node("Answer", agree=True, aim="fetching"),
        node("walk", target=named["Under the Cake"]), node("pick_up", target=cake, aim="fetched"),
        node("give", target=cake, partner=named["Steve"]), node("face", target=named["Front"]), label="Help", base=0,
        terms=_terms(agreeableness=1.0, openness=0.4, happiness=0.5, sadness=0.55, fear=1.2))
    refusing = node(
        "Score", node("shake_head"), node("Answer", agree=False), label="Refuse", base=0,
        terms=_terms(neuroticism=1.35, disgust=0.7))
    answering = node(
        "Repeat", node("Condition", test="message", subject="help", mode="until"), node("face", target=ASKER),
        node("Selector", helping, refusing, mode="utility", whim=0.06), forever=True)
    joining = node(
        "Sequence", node("Condition", test="feels", feeling="happiness", compare=">", value=0.5),
        node("walk", target=named["Leo's Place"]), node("face", target=named["Steve"]), node("cheer"),
        node("talk", target=named["Steve"], seconds=4), node("face", target=named["Camera"]), node("wave", times=6),
        label="Join In")
    return node("Sequence", _until("party", answering), node("Selector", joining, node("idle")), label="Leo",
                inflictor=named["Leo"])


def _jane(named: Named) -> Spec:
    leo = named["Leo"]
    scolding = node(
        "Sequence", node("scold", target=leo, times=4), node("Ask", subject="help", target=leo, patience=8))
    angry = node(
        "Sequence", node("Condition", test="feels", feeling="anger", compare=">", value=0.6),
        node("walk", target=leo, distance=1.15), node("Selector", scolding, scolding, fall_back=True),
        label="Angry")
    minding = node(
        "Sequence", _until("complaint", node("Repeat", node("phone", seconds=30), forever=True)),
        node("face", target=named["Steve"], seconds=2.5),
        node("Feel", feeling="anger", strength=2.5, cause="Leo would not help Steve"),
        node("Selector", angry, node("shrug"), fall_back=True),
        node("face", target=named["Steve"], trigger="fetched"), node("Wait", seconds=SECONDS), label="Mind Steve")
    return node(
        "Sequence", _until("party", minding), node("face", target=named["Steve"]), node("clap", seconds=2),
        node("walk", target=named["Jane's Place"]), node("face", target=named["Steve"]),
        node("talk", target=named["Steve"], seconds=4), node("face", target=named["Camera"]), node("wave", times=5),
        label="Jane", inflictor=named["Jane"])


def _until(message: str, meanwhile: Spec) -> Spec:
    return node("Parallel", node("Wait", seconds=0, trigger=message, label=f"Until {message}"), meanwhile,
                until="first")


def _terms(**weights: float) -> list[Spec]:
    return [{"source": source, "weight": weight} for source, weight in weights.items()]
