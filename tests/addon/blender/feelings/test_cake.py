import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from support.framing import sizes
from support.scenes import add_step, bake, character

from personae.addon.blender.feelings import curves
from personae.addon.blender.trees.grow import grow
from personae.addon.body.rotation import Z
from personae.addon.progress import finish
from personae.addon.stage.props.paths import prop_path
from personae.addon.world.steering import TICK


def test_the_helpers_settings_alone_decide_the_story(scene):
    cake = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[4] / "benchmarks" / "cake.py")))
    first, second = cake.experiments()
    refusal, help_ = cake.directed(first, 0), cake.directed(cake.with_leo_of(first, second), 0)
    assert (cake.outcome(refusal), cake.outcome(help_)) == (cake.REFUSAL, cake.HELP)
    assert sizes("Steve", "Jane", "Leo", director=refusal).min() > 0.28
    help_.end_at(help_.tick * TICK)
    finish(help_.run())
    parts = {actor.role.name: help_.part(actor) for actor in help_.actors if actor.role.name in ("Leo", "Steve")}
    held = prop_path(help_.props.things["Cake"], parts, np.arange(0, help_.tick - 1, 2) * TICK)
    tilts = np.degrees(np.arccos(held.direction(Z)[:, 2].clip(max=1)))
    assert tilts.max() < 8 and tilts[-1] < 5  # from the shelf to Steve's hands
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
