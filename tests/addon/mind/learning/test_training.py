import json
import pickle
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from support.learning import act, goal, lesson, outcomes, wish
from support.takes import point, role

from personae.addon.errors import Refusal
from personae.addon.mind.feelings import Temperament
from personae.addon.mind.learning import brain_file, network
from personae.addon.mind.learning.brain import Verdict
from personae.addon.mind.learning.curve import chart
from personae.addon.mind.learning.episodes import Episodes
from personae.addon.mind.learning.planner import Planner
from personae.addon.mind.learning.practise import practise
from personae.addon.mind.learning.teach import teach
from personae.addon.mind.learning.trial import JUDGING, TRAINING, WATCHING, Progress
from personae.addon.mind.learning.troupe import OWN_INPUTS, State, Team
from personae.addon.mind.learning.wishes import VIEWS
from personae.addon.progress import finish

FETCH = goal(wish("near", "Ball"), limit=8, depth=3)


@pytest.fixture(scope="module")
def fetching():
    return lesson(FETCH, Ball=point(4))


@pytest.fixture(scope="module")
def taught(fetching):
    return {form: finish(teach(fetching, Progress(), decisions=1000, form=form, judged_on=30))
            for form in ("policy", "priority", "neighbours")}


def test_each_form_does_nearly_as_well_as_its_planner_and_far_better_than_chance(taught):
    for brain in taught.values():
        assert brain.verdict.planner >= 0.8 and brain.verdict.brain >= 0.8 * brain.verdict.planner, brain.form
        assert brain.verdict.random < 0.25
    assert [each.shape for each in taught["policy"].arrays[::2]] == [(15, 31), (31, 31), (31, 15)]
    examples = taught["neighbours"].arrays[0]
    assert examples.mean(axis=0) == pytest.approx(0, abs=0.01) and examples.std(axis=0).max() == pytest.approx(1, 0.01)


def test_practice_needs_no_planner_and_carries_over_to_the_stage(fetching, monkeypatch):
    progress, search = Progress(), Planner.priorities

    def only_for_the_verdict(planner, state):
        assert len(progress.curve) == progress.points
        return search(planner, state)

    monkeypatch.setattr(Planner, "priorities", only_for_the_verdict)
    brain = finish(practise(fetching, progress, rounds=14, judged_on=30))
    assert brain.curve[0] < brain.curve[-1] and brain.verdict.brain >= 0.7 > 0.25 > brain.verdict.random
    assert outcomes(act(role(replace(FETCH, brain=brain), at=-3 + 1j), Ball=point(3))) == [True]


def test_the_chart_shows_the_curve_beside_the_verdict(taught):
    brain = taught["policy"]
    drawn = chart("Taught", brain.curve, len(brain.curve), brain.verdict)
    bottom, top, points = drawn.lines[0][0][0].imag, drawn.lines[4][0][0].imag, drawn.lines[-1][0]
    assert (points.imag - bottom) / (top - bottom) == pytest.approx(brain.curve)
    assert f"Planner {brain.verdict.planner:.0%}" in [text for _, text, _ in drawn.words]


@pytest.mark.parametrize(("shares", "words"), [
    ((0.2, 1, 0.9), "Worse than chance"), ((0.01, 0.01, 0), "Out of reach"), ((0.05, 1, 0), "No better"),
    ((1, 1, 0.95), "Too easy"), ((0.95, 1, 0), "Learned well"), ((0.5, 1, 0), "Train for longer")])
def test_a_verdict_says_what_its_figures_show(shares, words):
    assert words in Verdict(100, *shares).words


def test_no_episode_of_a_verdict_is_trained_on_or_counted_twice(fetching):
    places = [Episodes(fetching, 100, np.random.default_rng((0, stream))).state.place[0]
              for stream in (TRAINING, WATCHING, JUDGING)]
    assert len(np.unique(places)) == 300


@pytest.mark.parametrize("method", [partial(practise, rounds=1), partial(teach, decisions=500)])
def test_a_seed_repeats(fetching, method, monkeypatch):
    monkeypatch.setattr("personae.addon.mind.learning.teach.ROUNDS", 1)
    brief = replace(fetching, troupe=replace(fetching.troupe, goals=np.array([replace(FETCH, limit=2, depth=1), None])))
    first, again, other = (brain_file.to_text(finish(method(brief, Progress(), seed, judged_on=2)))
                           for seed in (1, 1, 2))
    assert first == again != other


def test_openness_sets_how_often_a_lesser_move_is_taken(fetching, taught):
    episodes = Episodes(fetching, 2000, np.random.default_rng(0))
    inputs, seeds, brain = episodes.team.inputs(episodes.state)[0], np.arange(2000), taught["priority"]
    best, some, most = (brain.choose(inputs, np.full(2000, chance), seeds) for chance in (0, 0.2, 1))
    assert 0 < (some != best).mean() < (most != best).mean() < 0.8
    assert brain.choose(inputs[7:9], np.ones(2), seeds[7:9]).tolist() == most[7:9].tolist()

    def end(openness, seed):
        ann = role(replace(FETCH, brain=brain, chance=1), at=-4 + 0j, temperament=Temperament.of(openness=openness))
        return act(ann, seconds=1, seed=seed, boxes=(), Ball=point(9j)).movers.place[0]

    assert end(0, 1) == end(0, 2) and end(1, 1) != end(1, 2)


def test_inputs_are_relative_to_the_character():
    wishes = [wish(kind, "A", "B", place="C" if kind == "drive" else None) for kind in VIEWS if kind != "hide"]
    found = lesson(goal(*wishes), boxes=(), A=point(1j), B=point(2), C=point(3 + 3j))
    team, marks = Team(found.troupe, found.troupe.goals[0], np.array([0]), found.marks), found.marks
    inputs, signs = team.inputs(marks)
    assert inputs.shape == (1, OWN_INPUTS + sum(VIEWS[each.kind].width for each in wishes))
    turned = State(marks.place * np.exp(0.7j) + 2, marks.heading + 0.7, marks.speed)
    assert team.inputs(turned)[0] == pytest.approx(inputs, abs=1e-4)
    mirrored = State(marks.place.conj(), -marks.heading, marks.speed)
    assert team.inputs(mirrored)[0] == pytest.approx(inputs * signs, abs=1e-4)


def test_backpropagation_agrees_with_finite_differences():
    rng = np.random.default_rng(0)
    layers, inputs = [each.astype(float) for each in network.new_layers([3, 7, 5, 2], rng)], rng.normal(size=(9, 3))
    found = network.activations(layers, inputs)
    for layer, gradient in zip(layers, network.gradients(layers, found, found[-1]), strict=True):
        layer.flat[1] += 1e-6
        change = ((network.activations(layers, inputs)[-1] ** 2).sum() - (found[-1] ** 2).sum()) / 2 / 9
        layer.flat[1] -= 1e-6
        assert change / 1e-6 == pytest.approx(gradient.flat[1], abs=1e-5)


def test_keeping_away_is_measured_to_each_ones_own_side():
    found = lesson(goal(wish("away", "Post", "Barn")), boxes=(), Post=point(-2), Barn=point(9))
    troupe = replace(found.troupe, girth=np.array([0, 0, 4.0]))
    assert Team(troupe, troupe.goals[0], np.array([0]), found.marks).views(found.marks)[0].met().all()


def test_wishes_that_are_met_from_the_start_are_refused():
    with pytest.raises(Refusal, match=r"Ann.*shorter distances"):
        finish(teach(lesson(goal(wish("near", "Ball", distance=50)), Ball=point(4)), Progress()))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_gives_the_same_brain_however_it_was_saved(taught, tmp_path, encoding):
    inputs = np.random.default_rng(0).normal(size=(20, 15)).astype(np.float32)
    for brain in taught.values():
        brain_file.save(brain, path := tmp_path / "brain.json")
        path.write_text(json.dumps(json.loads(path.read_text(), parse_int=float), indent=2), encoding, newline="\r\n")
        loaded = brain_file.load(path)
        assert np.array_equal(loaded.priorities(inputs), brain.priorities(inputs)) and loaded.verdict == brain.verdict


def test_a_damaged_file_is_refused(taught, tmp_path):
    good, path = json.loads(brain_file.to_text(taught["policy"])), tmp_path / "brain.json"
    cases = [(pickle.dumps(good), "not Unicode"), (b"[" * 100_000, "not a brain"), (b"[]", "not a brain"),
             ({**good, "version": 2}, "newer"), ({**good, "wishes": ["hide"]}, "need 17 inputs"),
             ({**good, "arrays": good["arrays"][::-1]}, "do not fit"),
             ({**good, "mean": {**good["mean"], "data": "/" * 80}}, "no usable number")]
    cases += [({**good, key: value}, "brain") for key in good.keys() - {"practised", "verdict"}
              for value in (None, -1.5, "x", [[1]], {"x": 1})]
    for content, words in cases:
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        with pytest.raises(Refusal, match=words):
            brain_file.load(path)
