import math
from dataclasses import replace

import numpy as np
import pytest

from personae.addon.mind.feelings import EMOTIONS, Temperament, mood
from personae.addon.mind.feelings.equations import enhanced
from personae.addon.mind.feelings.state import Feelings
from personae.addon.mind.feelings.temperament import FADING

HAPPINESS, SADNESS, ANGER, FEAR, SURPRISE, DISGUST = range(6)


def after(feelings, seconds):
    for tick in range(feelings.tick + 1, feelings.tick + 1 + round(seconds / feelings.tick_seconds)):
        feelings.update(tick)
    return feelings.levels[0].copy()


def started(temperament, **options):
    feelings = Feelings([temperament], **options)
    feelings.update(0)
    return feelings


@pytest.mark.parametrize("k2", [0.01, 1, 50])
def test_a_stimulus_follows_the_papers_f_whatever_k2_is(k2):
    for level, u in np.random.default_rng(1).uniform(0.01, 0.99, (20, 2)) * (1, 5):
        x = k2 - 1 / math.log(level)
        assert enhanced(level, u) == pytest.approx(math.exp(-1 / (x + u - k2)))


def test_mood_is_the_papers_sum():
    levels = np.array([0.9, 0.1, 0.5, 0.2, 0.3, 0.7])
    assert mood(levels) == pytest.approx([math.log(3**-0.1 + 3**-0.5 + 3**-0.7, 3),
                                          math.log(3**-0.9 + 3**-0.8 + 3**-0.3, 3)])


def test_levels_and_moods_stay_inside_whatever_happens():
    chance = np.random.default_rng(2)
    cast = [Temperament(chance.integers(0, 2, 5), chance.integers(0, 2, 6), chance.integers(0, 2, 6),
                        chance.uniform(-2, 2, (2, 6, 5))) for _ in range(8)]
    feelings = Feelings(cast)
    with np.errstate(divide="raise", invalid="raise", over="raise"):
        for tick in range(400):
            feelings.update(tick)
            feelings.feel(tick % 8, chance.choice(EMOTIONS), chance.normal() * 10.0 ** chance.integers(-3, 6), "")
    for record in map(feelings.record, range(8)):
        assert record.shape == (400, 6) and ((record > 0) & (record < 1)).all()
        assert ((mood(record) > 0) & (mood(record) < 1)).all()


@pytest.mark.parametrize("tick_seconds", [1 / 120, 1 / 30, 0.5])
def test_fading_is_in_closed_form_from_the_last_stimulus(tick_seconds):
    feelings = started(Temperament.of(fear=0.4), tick_seconds=tick_seconds)
    after(feelings, 3)
    feelings.feel(0, "fear", 2, "")
    peak = feelings.level(0, "fear")
    assert after(feelings, 10)[FEAR] == pytest.approx(peak * (1 - math.exp(-1 / (FADING[FEAR] * 10))))


def test_a_lasting_cause_does_not_depend_on_the_tick():
    ends = []
    for tick_seconds in (1 / 120, 1 / 30, 1 / 10):
        feelings = started(Temperament.of(happiness=0.7), tick_seconds=tick_seconds)
        for _ in range(round(2 / tick_seconds)):
            feelings.stimulate(np.array([0]), np.eye(6)[[FEAR]] * tick_seconds)
            after(feelings, tick_seconds)
        ends.append(feelings.levels[0])
    assert ends[0][FEAR] == pytest.approx(math.exp(-1 / (2 - 1 / math.log(1e-4))), abs=1e-4)
    assert ends[1] == pytest.approx(ends[0], abs=1e-4) and ends[2] == pytest.approx(ends[0], abs=1e-4)


@pytest.mark.parametrize("source", range(6))
def test_emotions_move_each_other_as_in_the_state_space(source):
    feelings = started(Temperament(start=np.full(6, 0.4)))
    feelings.feel(0, EMOTIONS[source], 1, "")
    active = {HAPPINESS, ANGER, SURPRISE}
    pair = next({*each} for each in ((HAPPINESS, SADNESS), (ANGER, FEAR), (SURPRISE, DISGUST)) if source in each)
    for other, level in enumerate(feelings.levels[0]):
        expected = 0 if other in pair - {source} else 1 if (other in active) == (source in active) else -1
        assert np.sign(level - 0.4) == expected  # a second hop would move the pair's other half


def test_lowering_is_a_factor_that_leaves_the_clock_running():
    plain, lowered = (started(Temperament.of(anger=0.8)) for _ in range(2))
    after(plain, 5), after(lowered, 5)
    lowered.feel(0, "anger", -1, "")
    assert after(lowered, 5)[ANGER] == pytest.approx(after(plain, 5)[ANGER] / math.e)


def test_a_resting_level_can_be_spoiled_and_comes_back():
    feelings = started(Temperament(resting=np.eye(6)[HAPPINESS] * 0.6))
    feelings.feel(0, "fear", 4, "")
    assert after(feelings, 1)[HAPPINESS] < 0.3
    assert 0.55 < after(feelings, 60)[HAPPINESS] <= 0.6


def test_the_matrix_lets_personality_set_u_and_v():
    matrix = np.zeros((2, 6, 5))
    matrix[:, FEAR, 4] = math.log(2), math.log(3)
    feelings = started(replace(Temperament.of(neuroticism=1), matrix=matrix))
    feelings.feel(0, "fear", 1, "")
    peak = math.exp(-1 / (2 - 1 / math.log(1e-4)))
    assert after(feelings, 4)[FEAR] == pytest.approx(peak * (1 - math.exp(-1 / (3 * FADING[FEAR] * 4))))


def test_a_keyed_emotion_ignores_what_happens():
    keyed = np.full((1, 6), np.nan)
    keyed[0, HAPPINESS] = 0.1
    feelings = started(Temperament(resting=np.full(6, 0.5), keyed=keyed))
    feelings.appraise(0, "helped", "")
    assert feelings.levels[0, HAPPINESS] == 0.1 == after(feelings, 1)[HAPPINESS]


def test_an_occasion_that_hardly_stirs_is_left_out_of_the_story():
    feelings = started(Temperament())
    feelings.appraise(0, "success", "a trifle", weight=0.05)
    feelings.appraise(0, "success", "a deed")
    assert [stir.cause for stir in feelings.stirs] == ["a deed"]


def test_the_record_covers_the_ticks_before_anything_happened():
    feelings = started(Temperament())
    after(feelings, 20)
    feelings.feel(0, "anger", 2, "")
    after(feelings, 40)
    record = feelings.record(0)[:, ANGER]
    assert len(record) == 1801 and record[:600].max() < 0.001
    assert record[600] > 0.6 and (np.diff(record[600:]) <= 0).all()
