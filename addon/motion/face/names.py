"""ARKit's and VRM 1.0's names for the shapes of a face, and the many ways in which files spell them."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache

import numpy as np

_PAIRED = (
    "eyeBlink", "eyeLookDown", "eyeLookIn", "eyeLookOut", "eyeLookUp", "eyeSquint", "eyeWide", "jaw", "mouth",
    "mouthSmile", "mouthFrown", "mouthDimple", "mouthStretch", "mouthPress", "mouthLowerDown", "mouthUpperUp",
    "browDown", "browOuterUp", "cheekSquint", "noseSneer")
ARKIT = (
    *(name + side for name in _PAIRED for side in ("Left", "Right")), "jawForward", "jawOpen", "mouthClose",
    "mouthFunnel", "mouthPucker", "mouthRollLower", "mouthRollUpper", "mouthShrugLower", "mouthShrugUpper",
    "browInnerUp", "cheekPuff", "tongueOut")


def sided(weights: Mapping[str, float]) -> dict[str, float]:
    """The name of a pair stands for both of its sides."""
    return {name + side: weight for name, weight in weights.items()
            for side in (("Left", "Right") if name in _PAIRED else ("",))}


# Each of VRM's shapes in ARKit's. Emotions follow their action units in the Facial Action Coding System.
_RECIPES: dict[str, dict[str, float]] = {
    "happy": {"mouthSmile": 1, "cheekSquint": 0.7, "browOuterUp": 0.3, "jawOpen": 0.15},
    "relaxed": {"mouthSmile": 0.5, "cheekSquint": 0.3},
    "angry": {"browDown": 1, "eyeSquint": 0.6, "mouthPress": 0.7, "mouthFrown": 0.7, "noseSneer": 0.3,
              "mouthUpperUp": 0.3, "eyeBlink": 0.2},
    "sad": {"browInnerUp": 1, "mouthFrown": 1, "browDown": 0.15, "eyeBlink": 0.25, "eyeLookDown": 0.4},
    "surprised": {"browInnerUp": 0.8, "browOuterUp": 1, "eyeWide": 1, "jawOpen": 0.6, "mouthFunnel": 0.6},
    "aa": {"jawOpen": 0.7}, "ih": {"jawOpen": 0.2, "mouthStretch": 0.5}, "ee": {"jawOpen": 0.3, "mouthStretch": 0.7},
    "ou": {"jawOpen": 0.15, "mouthPucker": 0.9}, "oh": {"jawOpen": 0.45, "mouthFunnel": 0.8},
    "blink": {"eyeBlink": 1}, "blinkLeft": {"eyeBlinkLeft": 1}, "blinkRight": {"eyeBlinkRight": 1},
    "lookUp": {"eyeLookUp": 1}, "lookDown": {"eyeLookDown": 1},
    "lookLeft": {"eyeLookOutLeft": 1, "eyeLookInRight": 1}, "lookRight": {"eyeLookInLeft": 1, "eyeLookOutRight": 1},
}
VRM = {name: sided(weights) for name, weights in _RECIPES.items()}
# What shows a shape that a face lacks, and at what weight. The first that it has is taken.
_STAND_INS: dict[str, tuple[dict[str, float], ...]] = {
    "blink": ({"blinkLeft": 1, "blinkRight": 1},), "jawOpen": ({"aa": 1},), "mouthPucker": ({"ou": 1},),
    "mouthFunnel": ({"oh": 0.6}, {"mouthPucker": 0.7}),
    "relaxed": ({"happy": 0.5},), "happy": ({"relaxed": 1},),
    "eyeLookOutLeft": ({"lookLeft": 1},), "eyeLookOutRight": ({"lookRight": 1},),
    "eyeLookUpLeft": ({"lookUp": 1},), "eyeLookDownLeft": ({"lookDown": 1},),
    **{f"eyeBlink{side}": ({f"blink{side}": 1}, {"blink": 0.5}) for side in ("Left", "Right")},
    **{f"cheekSquint{side}": ({f"eyeSquint{side}": 0.7},) for side in ("Left", "Right")},
    **{f"blink{side}": ({"blink": 0.5},) for side in ("Left", "Right")},
    **{f"{shape}{side}": ({shown: weight},) for side in ("Left", "Right") for shape, shown, weight in (
        ("mouthSmile", "happy", 0.4), ("mouthFrown", "sad", 0.4), ("browDown", "angry", 0.4),
        ("eyeWide", "surprised", 0.3), ("mouthStretch", "ih", 0.4))},
}
_VOWELS = {"a": "aa", "i": "ih", "u": "ou", "e": "ee", "o": "oh"}
_SPELLINGS = {name.lower(): name for name in (*ARKIT, *VRM)} | {
    "joy": "happy", "fun": "relaxed", "sorrow": "sad", "surprise": "surprised",  # VRM 0.x
    "eyeclose": "blink", "eyecloseleft": "blinkLeft", "eyecloseright": "blinkRight",  # VRoid
    "eyeblink": "blink", "eyesclosed": "blink", **{f"mth{letter}": name for letter, name in _VOWELS.items()}}
_SIDES = {"l": "left", "r": "right"}
_PARTS = {"brw", "brow", "brows", "eye", "eyes", "mth", "mouth", "ha"}  # "Fcl_BRW_Angry" is no whole angry face
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


@lru_cache(maxsize=4096)
def standard_name(name: str) -> str:
    """The ARKit or VRM 1.0 name that `name` ends in, whatever its case, prefix and separators. Empty for none."""
    name = re.sub(r"\.\d{3}$", "", name)
    if (last := re.split(r"[.:|/]", name)[-1].strip().lower()) in _VOWELS:
        return _VOWELS[last]
    words = [word.lower() for word in _WORD.findall(name)]
    if words:
        words[-1] = _SIDES.get(words[-1], words[-1])
    for start in range(len(words)):
        if found := _SPELLINGS.get("".join(words[start:])):
            return "" if found in VRM and start and words[start - 1] in _PARTS and len(found) > 2 else found
    return ""


@lru_cache(maxsize=64)
def match(names: tuple[str, ...]) -> dict[str, str]:
    """By standard name, the plainest of `names` that means it."""
    return {shape: name for name in sorted(names, key=len, reverse=True) if (shape := standard_name(name))}


def translate(weights: Mapping[str, np.ndarray], available: Collection[str]) -> dict[str, np.ndarray]:
    """The same face in the shapes that are available."""
    given = {shape: np.asarray(weights[name], float) for shape, name in match(tuple(weights)).items()}
    shown: dict[str, np.ndarray] = {}
    for shape, values in given.items():
        for options in ({shape: 1.0}, VRM.get(shape, {}), *_STAND_INS.get(shape, ())):
            if usable := {name: weight for name, weight in options.items() if name in available}:
                for name, weight in usable.items():
                    shown[name] = shown.get(name, 0.0) + weight * values
                break
    # A capture often sends both families, which say the same thing twice.
    twice = any(shape in VRM for shape in given) and any(shape in ARKIT for shape in given)
    outright = {shape: values for shape, values in given.items() if twice and shape in available and values.any()}
    return {name: np.clip(values, 0, 1) for name, values in (shown | outright).items()}
