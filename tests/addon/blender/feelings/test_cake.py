import runpy
from pathlib import Path
from types import SimpleNamespace

from support.scenes import add_step, bake, character

from personae.addon.blender.feelings import curves
from personae.addon.blender.grow import grow


def test_the_helpers_settings_alone_decide_the_story(scene):
    cake = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[4] / "benchmarks" / "cake.py")))
    first, second = cake.experiments()
    refusal, help_ = cake.directed(first, 0), cake.directed(cake.with_leo_of(first, second), 0)
    assert (cake.outcome(refusal), cake.outcome(help_)) == (cake.REFUSAL, cake.HELP)
    felt = {(first.roles[stir.row].name, stir.emotion, stir.cause) for stir in refusal.feelings.stirs}
    assert felt >= {
        ("Steve", "sadness", "Pick Up failed"), ("Steve", "sadness", "Leo refused"),
        ("Leo", "fear", "Jane was angry and close"), ("Leo", "sadness", "Jane scolded them"),
        ("Leo", "happiness", "Pick Up succeeded"), ("Steve", "happiness", "Leo handed something over")}


def test_a_feel_node_stirs_oneself_or_its_sufferer(scene):
    ann, bob = character(), character("Bob", (9, 0, 0))
    add_step(bob, "idle")
    bob.personae.personality.start.anger = 0.8
    ann.personae.tree = grow("Tree", {"node": "Sequence", "children": [
        {"node": "Feel", "feeling": "happiness", "strength": 4},
        {"node": "Feel", "feeling": "anger", "strength": -1, "target": {"kind": "most", "feeling": "anger"}},
        {"node": "Feel", "feeling": "refused", "target": bob}]})
    bake(3)
    own, other = (dict(zip(curves.NAMES, curves.sample(rig, [2])[0], strict=True)) for rig in (ann, bob))
    assert own["happiness"] > 0.75 and own["sadness"] < 0.01
    assert other["anger"] < 0.5 and other["sadness"] > 0.4
