import numpy as np
import pytest
from support.takes import perform, role, step

from personae.addon.motion.assemblies.file import shipped
from personae.addon.motion.face.acting import ACTED, face_weights
from personae.addon.motion.face.names import ARKIT, VRM
from personae.addon.motion.manner import EMOTIONS, Felt

FRAMES = np.arange(24 * 120) / 24


def felt(emotion=""):
    return Felt(np.full(5, 0.5), np.array([[0.8 * (name == emotion) for name in EMOTIONS]]), 1 / 30)


def blinks(weights):
    return np.flatnonzero(np.diff((weights["eyeBlinkLeft"] > 0.99).astype(int)) > 0)


def test_blinks_are_whole_uneven_seeded_and_more_frequent_in_fear():
    calm, other, afraid = (blinks(face_weights(felt(emotion), [], seed, FRAMES, ARKIT))
                           for emotion, seed in (("", 1), ("", 2), ("fear", 1)))
    assert 2 * 12 <= len(calm) <= 2 * 20 and len(afraid) > 1.5 * len(calm)
    assert np.diff(calm).std() > 12 and len(set(calm) & set(other)) < 4


@pytest.mark.parametrize("available", [ARKIT, VRM])
def test_each_emotion_has_a_face_of_its_own_in_either_family(available):
    faces = [face_weights(felt(emotion), [], 1, FRAMES[:200], available) for emotion in ("", *EMOTIONS)]
    rows = np.array([[np.median(face.get(name, 0)) for name in available] for face in faces])
    assert (np.abs(rows[:, None] - rows).max(axis=2) + np.eye(len(rows))).min() > 0.3


@pytest.mark.parametrize("motion", ["talk", "eat", "cheer", "cry", "scold"])
def test_the_mouth_moves_for_as_long_as_the_motion_and_any_window_is_the_same(motion):
    cues, seconds = perform(role(step(motion)), seconds=8).part.actor.cues, FRAMES[:24 * 8]
    weights = face_weights(felt("anger"), cues, 3, seconds, ARKIT)
    assert np.abs(np.diff(weights["jawOpen"])).sum() > 1.5 and weights["jawOpen"][-1] == 0
    window = face_weights(felt("anger"), cues, 3, seconds[40:47], ARKIT)
    assert all(np.allclose(window.get(name, 0), values[40:47]) for name, values in weights.items())


def test_scores_name_real_motions_and_phases():
    for motion, score in ACTED.items():
        assert set(score) <= {"", *(phase.name for phase in shipped()[motion].phases)}
