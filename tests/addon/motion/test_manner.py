"""Feelings in the body, measured on the joints of directed takes."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from support.clips import clip_step, keyed, recorded, sink
from support.takes import perform, point, role, step

from personae.addon.body import rotation
from personae.addon.body.skeleton import INDEX
from personae.addon.mind import feelings
from personae.addon.mind.feelings import Temperament
from personae.addon.motion import manner
from personae.addon.motion.pose import pose

STEADY = slice(90, 180)


def feeling(emotion, level=0.75):
    return Temperament(resting=np.array([level * (name == emotion) for name in feelings.EMOTIONS]))


def act(temperament, *steps, seconds=6.0, targets=None, **options):
    return perform(role(*steps, temperament=temperament, **options), seconds=seconds, targets=targets)


@cache
def walk(emotion="", speed=0.0):
    return act(feeling(emotion), step("walk", speed=speed))


def at(take, joint):
    return take.joints[:, INDEX[joint]]


def pitch(take, joint="head"):
    """Degrees above the level."""
    return np.degrees(np.arcsin(rotation.rotate(take.turns[:, INDEX[joint]], rotation.X)[:, 2]))


def test_the_table_has_the_model_s_columns():
    assert manner.EMOTIONS == feelings.EMOTIONS
    assert {len(row) for row in manner.FIGURES.values()} == {len(feelings.EMOTIONS) + len(feelings.TRAITS)}


def test_a_faint_feeling_changes_nothing():
    faint = act(feeling("happiness", 0.14), step("walk"))
    assert np.array_equal(faint.poses.rotations, walk().poses.rotations)


def test_happiness_is_quicker_taller_and_swings_more_than_sadness():
    happy, sad = walk("happiness"), walk("sadness")
    assert happy.speed[STEADY].mean() > 1.08 * walk().speed[STEADY].mean() > 1.3 * sad.speed[STEADY].mean()
    assert pitch(happy)[STEADY].mean() > pitch(sad)[STEADY].mean() + 25
    swings = [np.ptp((at(take, "hand.L") - at(take, "hips"))[STEADY, 0]) for take in (happy, sad)]
    assert swings[0] > 3 * swings[1]


def test_happiness_does_not_fling_the_arms_in_a_turn():
    def widest(emotion):
        take = act(feeling(emotion), step("turn", angle=3.1), seconds=3)
        arm = rotation.unit(at(take, "forearm.R") - at(take, "upper_arm.R"))
        return np.degrees(np.arccos(-arm[:, 2])).max()

    assert widest("happiness") < widest("") + 6


def test_every_emotion_has_a_silhouette_of_its_own():
    def silhouette(take):
        joints = np.stack([at(take, name) - at(take, "hips") for name in ("head", "hand.L", "forearm.L")])
        return joints[:, STEADY].mean(axis=1)

    shapes = [silhouette(walk(emotion)) for emotion in ("", *feelings.EMOTIONS)]
    for index, one in enumerate(shapes):
        assert all(rotation.length(one - other).max() > 0.05 for other in shapes[:index])


def test_a_set_speed_and_a_pin_win_and_fear_takes_shorter_steps():
    assert walk("sadness", 1.2).speed[STEADY].mean() == pytest.approx(1.2, abs=0.02)
    steps = [len(walk(emotion, 1.2).part.locomotion.footsteps) for emotion in ("fear", "")]
    assert steps[0] > 1.1 * steps[1]
    pinned = act(feeling("sadness"), step("walk", "Goal", end=4.5), targets={"Goal": point(5)})
    assert abs(pinned.hips[135] - 5) < 0.1


def test_fear_darts_anger_stares_and_disgust_looks_away():
    turned = {emotion: np.degrees(act(feeling(emotion), step("idle", seconds=6)).facing("head"))
              for emotion in ("", "fear", "anger", "disgust")}
    travel = {emotion: np.abs(np.diff(each)).sum() for emotion, each in turned.items()}
    assert travel["fear"] > 3 * travel[""] > 4.5 * travel["anger"]
    assert abs(turned["disgust"].mean()) > 20


def test_traits_show_without_any_emotion():
    outgoing, shy = (act(Temperament.of(extraversion=level), step("walk")) for level in (1, 0))
    assert outgoing.speed[STEADY].mean() > 1.1 * shy.speed[STEADY].mean()
    assert pitch(outgoing).mean() > pitch(shy).mean() + 5


def test_the_afraid_stop_further_from_a_person_than_the_angry():
    def gap(emotion, **settings):
        walker, _ = perform(role(step("walk", "Bob", **settings), temperament=feeling(emotion)),
                            role(step("idle"), name="Bob", at=4 + 0j), seconds=6)
        return 4 - walker.hips[-1].real

    assert gap("fear") > 1.4 * gap("") > 1.55 * gap("anger")
    assert gap("fear", distance=0.9) == pytest.approx(0.9, abs=0.08)


def test_gestures_are_smaller_and_slower_when_sad():
    def talk(emotion, **settings):
        take = act(feeling(emotion), step("talk", seconds=4, **settings), seconds=4)
        reach = rotation.length(at(take, "hand.R") - at(take, "spine"))[30:100].max()
        return reach, rotation.length(np.diff(at(take, "hand.R"), axis=0))[30:100].sum()

    happy, sad = talk("happiness"), talk("sadness")
    assert happy[0] > sad[0] + 0.06 and happy[1] > 1.8 * sad[1]


def test_a_sudden_feeling_shows_smoothly_and_not_before_it_is_felt():
    keys = np.zeros((400, 6))
    keys[90:, feelings.EMOTIONS.index("sadness")] = 1
    take = act(Temperament(keyed=keys), step("idle", seconds=6))
    calm = act(Temperament(), step("idle", seconds=6))
    assert np.allclose(take.joints[:80], calm.joints[:80], atol=1e-3)
    assert pitch(take)[-1] < pitch(calm)[-1] - 25 and np.abs(np.diff(pitch(take))).max() < 2
    late = replace(take, poses=pose(take.part.locomotion, take.times[100:107]))
    assert np.allclose(late.poses.rotations, take.poses.rotations[100:107])


@pytest.mark.parametrize("emotion", feelings.EMOTIONS)
def test_feet_hold_and_a_reaching_hand_arrives(emotion):
    sole = walk(emotion).sole("L")
    planted = (sole[1:, :, 2] < 0.0005) & (sole[:-1, :, 2] < 0.0005)
    slip = np.where(planted, rotation.length(np.diff(sole[..., :2], axis=0)), np.inf).min(axis=1)[planted.any(axis=1)]
    assert len(slip) > 60 and np.percentile(slip, 95) * 30 < 0.03 and sink(walk(emotion)) < 0.5
    calm, moved = (act(feeling(each, 1), step("reach", "It", side="right"), seconds=2.5,
                       targets={"It": replace(point(0.62 - 0.2j), height=np.array([1.3]))}) for each in ("", emotion))
    furthest = at(calm, "hand.R")[:, 0].argmax()
    assert rotation.length(at(calm, "hand.R") - at(moved, "hand.R"))[furthest] < 0.01


def test_feelings_show_over_a_clip():
    clips = keyed(recorded("Stroll", walk(), 60, 150))
    happy, sad = (act(feeling(each), clip_step("Stroll"), seconds=2, clips=clips) for each in ("happiness", "sadness"))
    assert (pitch(happy) - pitch(sad))[15:].min() > 25
    assert (pitch(happy, "upper_chest") - pitch(sad, "upper_chest")).min() > 20
    assert np.allclose(at(happy, "foot.L")[15:], at(sad, "foot.L")[15:], atol=1e-3)


@pytest.mark.parametrize("levels", [{"fear": 0.28, "surprise": 0.25, "disgust": 0.62}, {"fear": 0.36},
                                    {"fear": 0.5, "surprise": 0.6, "disgust": 0.8}, {"disgust": 0.45}])
def test_hands_hang_or_come_right_up_and_never_beg(levels):
    take = perform(role(step("idle"), temperament=Temperament(resting=Temperament.of(**levels).start)), seconds=1)
    forearm = take.joints[-1, INDEX["hand.R"]] - take.joints[-1, INDEX["forearm.R"]]
    assert not -40 < np.degrees(np.arcsin(forearm[2] / np.linalg.norm(forearm))) < 10
