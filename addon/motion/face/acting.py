"""A face over time, from what a character feels and does. No state: any window of times gives the same weights."""

import math
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from ...body.easing import smoothstep
from .. import signals
from ..chance import chance
from ..cue import Cue
from ..manner import EMOTIONS, Felt
from .names import ARKIT, VRM, sided, translate

Weights = dict[str, np.ndarray]

# Each emotion as ARKit shapes, and for a face that has only VRM's few.
_IN_ARKIT = VRM | {
    "afraid": sided({"browInnerUp": 1, "browOuterUp": 0.3, "browDown": 0.15, "eyeWide": 0.9, "mouthStretch": 0.9,
                     "mouthFrown": 0.25, "jawOpen": 0.2}),
    "disgusted": sided({"noseSneer": 1, "browDownLeft": 0.7, "browOuterUpRight": 0.35, "browInnerUp": 0.35,
                        "eyeSquint": 0.9, "mouthFrown": 0.6, "mouthUpperUpLeft": 1, "mouthUpperUpRight": 0.2})}
_IN_VRM = {name: {name: 1.0} for name in VRM} | {
    "afraid": {"surprised": 0.55, "sad": 0.45}, "disgusted": {"angry": 0.55, "sad": 0.3}}
_LOOKS = dict(zip(EMOTIONS, ("happy", "sad", "angry", "afraid", "surprised", "disgusted"), strict=True))

# What a motion does to the face, throughout ("") and in a phase. "speech" and "chewing" keep the mouth moving.
ACTED: dict[str, dict[str, dict[str, float]]] = {
    "talk": {"": {"speech": 1}, "pause": {"speech": -1}},
    "scold": {"": {"speech": 1.2, "angry": 0.8}},
    "phone": {"talk": {"speech": 0.9}, "talk on": {"speech": 0.9}},
    "eat": {"raise": {"aa": 0.8}, **{name: {"chewing": 1} for name in ("lower", "chew", "chew on")}},
    "drink": {name: {"ou": 0.8, "blink": 0.4 * (name == "swallow")} for name in ("tip", "swallow")},
    "cheer": {"": {"happy": 1, "aa": 0.4}, "up": {"aa": 0.5}},
    "cry": {"": {"sad": 1, "blink": 0.8, "ih": 0.5}, "sob": {"aa": 0.4}, "sob again": {"aa": 0.4}, "gasp": {"aa": 0.6}},
    "cower": {"": {"afraid": 1}, "flinch": {"blink": 1}},
    "dodge": {"": {"afraid": 0.7}},
    "clap": {"": {"happy": 0.6}},
    "wave": {"": {"relaxed": 0.8}},
    "handshake": {"": {"relaxed": 0.7}},
    "shrug": {"": {"sad": 0.45}},
    **{name: {"": {"angry": 0.4}} for name in ("push", "pull")},
}
SPEAKING = {"": {"speech": 1.0}}  # for any other motion that needs the mouth

EASE, PHASE_EASE = 0.3, 0.14  # seconds
SYLLABLES, CHEWS = 4.2, 2.2  # a second
BLINK_EVERY = 3.6  # seconds on average: about 17 a minute. Fear and talk add more
CLOSING, SHUT, OPENING = 0.07, 0.05, 0.16  # shut for more than a frame at 24 fps
_VOWELS = ("aa", "ih", "oh", "ee", "aa", "ou")


def face_weights(
    felt: Felt, cues: Sequence[Cue], seed: int, seconds: np.ndarray, available: Collection[str]
) -> Weights:
    """For the available shapes that move at all, by their standard names. `seconds` must ascend."""
    looks = _felt_looks(felt, seconds)
    acted = _acted(cues, seconds)
    speech, chewing, shut = (acted.pop(name, 0 * seconds) for name in ("speech", "chewing", "blink"))
    # A cheer or a sob takes the face from what is felt.
    taken = np.max([0 * seconds, *(acted[name] for name in _LOOKS.values() if name in acted)], axis=0)
    looks = {name: weight * (1 - np.minimum(taken, 1)) for name, weight in looks.items()}
    for name, weight in (*acted.items(), *_mouthed(speech, chewing, seed, seconds)):
        looks[name] = looks.get(name, 0.0) + weight
    blink = np.clip(np.maximum(_blinks(seed, seconds, looks.get("afraid", 0.0) + 0.5 * speech), shut), 0, 1)

    in_arkit = any(name in ARKIT and name.startswith(("brow", "mouthSmile")) for name in available)
    weights: Weights = {}
    for look, weight in looks.items():
        for name, share in (_IN_ARKIT if in_arkit else _IN_VRM)[look].items():
            weights[name] = weights.get(name, 0.0) + share * weight
    weights = translate(weights, available)
    for name in weights:
        if name.startswith(("eyeWide", "eyeSquint")):
            weights[name] = weights[name] * (1 - blink)
    # VRM's happy face often shuts the eyes itself, and a blink on top would push the lids through the cheeks.
    blink = blink * (1 - weights.get("happy", 0.0))
    for name, weight in translate({"blink": blink}, available).items():
        weights[name] = weight + (1 - weight) * weights.get(name, 0.0)
    return {name: weight for name, weight in weights.items() if weight.any()}


def _felt_looks(felt: Felt, seconds: np.ndarray) -> Weights:
    if felt.is_neutral:
        return {}
    times = np.arange(math.floor((seconds[0] - 1) * signals.RATE), seconds[-1] * signals.RATE + 2) / signals.RATE
    showing = np.minimum(1.15 * felt.showing(times, haste=2), 1)  # the face is ahead of the body
    return {look: np.interp(seconds, times, column)
            for look, column in zip(_LOOKS.values(), showing.T, strict=True) if column.any()}


def _acted(cues: Sequence[Cue], seconds: np.ndarray) -> Weights:
    acted: Weights = {}

    def add(looks: dict[str, float], start: float, end: float, ease: float) -> None:
        if start < seconds[-1] and end + ease > seconds[0]:
            span = slice(*np.searchsorted(seconds, (start, end + ease)))
            entered, left = (smoothstep(seconds[span] - time, 0, ease) for time in (start, min(end, 1e9)))
            for name, weight in looks.items():
                if name not in acted:
                    acted[name] = np.zeros(len(seconds))
                acted[name][span] += weight * (entered - left)

    for cue in cues:
        score = ACTED.get(cue.motion, SPEAKING if cue.parts.get("mouth") == "essential" and cue.phases else {})
        if score:
            add(score.get("", {}), cue.start, cue.end, EASE)
            for name, start, end in cue.phases:
                if name and name in score and start < cue.end:
                    add(score[name], start, min(end, cue.end), PHASE_EASE)
    return {name: np.maximum(weight, 0) for name, weight in acted.items()}


def _mouthed(
    speech: np.ndarray, chewing: np.ndarray, seed: int, seconds: np.ndarray
) -> Iterator[tuple[str, np.ndarray]]:
    if chewing.any():
        yield "ou", chewing * 0.3
        yield "aa", chewing * 0.22 * np.sin(np.pi * CHEWS * seconds) ** 2
    if speech.any():
        clock = SYLLABLES * seconds + 0.35 * np.sin(3.1 * seconds + seed % 11)
        stress, vowel = chance(seed + 2, np.floor(clock)), chance(seed + 3, np.floor(clock)) * len(_VOWELS)
        opening = speech * np.sin(np.pi * clock) ** 2 * (0.4 + 0.5 * stress) * (stress > 0.1)
        for number, name in enumerate(_VOWELS):
            yield name, opening * (vowel.astype(int) == number)


def _blinks(seed: int, seconds: np.ndarray, nerves: np.ndarray) -> np.ndarray:
    """Once at a chance moment of each period, and once more where there are nerves."""
    def series(seed: int, period: float) -> np.ndarray:
        slot, within = np.divmod(seconds + period * (seed % 97) / 97, period)
        since = within - chance(seed, slot) * (period - 0.6)
        return smoothstep(since, 0, CLOSING) - smoothstep(since - CLOSING - SHUT, 0, OPENING)

    blinks = series(seed + 4, BLINK_EVERY)
    if nerves.any():
        blinks = np.maximum(blinks, series(seed + 5, 0.8 * BLINK_EVERY) * smoothstep(nerves, 0.2, 0.4))
    return blinks
