"""The designer's picture, as lines and words: a strip of key poses, and each joint's x and y through the stride."""


import numpy as np

from ...chart import GREY, WHITE, Chart
from .design import PARTS, Design

KEY_POSES = 8
WIDTH, HEIGHT = 760, 400  # of the picture, with y up
PLOTS = ("ABC", "DEF", "GHI", "JKL")  # as in the paper's figures 7 to 10
NAMES = {"A": "neck", "B": "elbow L", "C": "hand L", "D": "elbow R", "E": "hand R", "F": "knee R", "G": "ankle R",
         "H": "toe R", "I": "knee L", "J": "ankle L", "K": "toe L", "L": "head"}

SIDE_COLORS = {"left": (0.25, 0.65, 1.0), "right": (1.0, 0.4, 0.3)}
TRACK_COLORS = ((1.0, 0.8, 0.2), (0.4, 0.9, 0.5), (0.85, 0.55, 1.0))


def chart(design: Design) -> Chart:
    drawn = Chart()
    _strip(design, drawn)
    phase = np.linspace(0, 1, 49)
    joints = design.joints(phase)
    for column, letters in enumerate(PLOTS):
        left = 38 + column * 182
        for axis, bottom, values in (("x", 118, np.real), ("y", 18, np.imag)):
            tracks = values(np.array([joints[letter] for letter in letters]))
            low, high = 10 * np.floor(tracks.min() / 10 - 0.01), 10 * np.ceil(tracks.max() / 10 + 0.01)
            drawn.lines.append((left + 1j * bottom + np.array([88j, 0, 146]), GREY))
            drawn.words.extend((complex(left - 30, bottom + up), text, WHITE)
                               for up, text in ((0, f"{low:.0f}"), (40, axis), (80, f"{high:.0f}")))
            drawn.lines.extend((left + 146 * phase + 1j * (bottom + 88 * (track - low) / (high - low)), color)
                               for track, color in zip(tracks, TRACK_COLORS, strict=True))
        drawn.words.extend((complex(left - 20 + 58 * number, 216), f"{letter} {NAMES[letter]}", TRACK_COLORS[number])
                           for number, letter in enumerate(letters))
        drawn.words.extend((complex(left + across, 5), text, GREY)
                           for across, text in ((0, "0"), (112, f"{design.seconds:.2f} s")))
    return drawn


def _strip(design: Design, drawn: Chart) -> None:
    phase, floor, cell = np.arange(KEY_POSES) / KEY_POSES, 254, (WIDTH - 40) / KEY_POSES
    joints = design.joints(phase)
    points = np.array(list(joints.values()))
    leg = design.parts["left_thigh"].length + design.parts["left_calf"].length
    touching = -points.imag.min(axis=0)
    lift = 1j * np.maximum(design.hip_height(phase, touching, leg), touching)
    scale = min(130 / (points + lift).imag.max(), 0.6 * cell / max(np.abs(points.real).max(), 1e-9))
    drawn.lines.append((np.array([8, WIDTH - 8]) + 1j * floor, GREY))
    for key in range(KEY_POSES):
        origin = 20 + (key + 0.5) * cell + 1j * floor
        for name in sorted(PARTS, key=lambda name: name.startswith("right")):  # the near side on top
            ends = origin + scale * (lift[key] + np.array([joints[letter][key] for letter in PARTS[name].joints]))
            if name == "head":
                ends = ends.mean() + (ends[0] - ends[1]) / 2 * np.exp(2j * np.pi * np.linspace(0, 1, 13))
            drawn.lines.append((ends, SIDE_COLORS.get(name.partition("_")[0], WHITE)))
        label = {0: "start", KEY_POSES // 2: "end"}.get(key, f"{phase[key]:.0%}")
        drawn.words.append((origin - 12 - 14j, label, WHITE if label.isalpha() else GREY))
