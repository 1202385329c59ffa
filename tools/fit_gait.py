"""Fit the legs' figures in presets/gait.json to measured joint angles.

    python tools/fit_gait.py FOLDER

FOLDER holds schwartz2008_angles.csv and hamner_running_mean_cycle.csv. Needs `personae` and scipy installed.
Each speed is fitted on three bodies at once, with short, ordinary and long feet, starting from the present figures.
"""

import argparse
import copy
import csv
import json
from pathlib import Path

import numpy as np
from scipy.optimize import least_squares

from personae.addon.body import rotation
from personae.addon.body.body import Body, forward_kinematics
from personae.addon.body.skeleton import INDEX, JOINTS
from personae.addon.motion import gait
from personae.addon.motion.course import Track
from personae.addon.motion.locomotion import plan_locomotion
from personae.addon.motion.pose import pose

WALKS = {"very_slow": 1, "slow": 2, "free": 3, "fast": 4, "very_fast": 5}  # the preset's columns
RUNS = {1: 0.8, 2: 1.0, 3: 1.17, 4: 1.33}  # column 2 was measured; a jog and two sprints scale its angles
RANGES = {
    "lead": (0.1, 0.6), "toe_off": (38, 75), "short_foot_toe_off": (0, 40), "rise_time": (0.07, 0.6),
    "rise_power": (1.9, 3.5), "heel_strike": (4, 20), "settle_time": (0.04, 0.25),
    "load_time": (0.1, 0.7), "load_skew": (0.55, 1.3), "knee": (7.5, 25), "loaded_knee": (2, 50),
    "crouch": (0.002, 0.06), "bounce": (0.02, 0.14),
    **{f"progress{n}": (0.0, 1.12) for n in range(1, 5)},
    **{f"lift{n}": (least, 0.7) for n, least in enumerate((0.035, 0.016, 0.016, 0.03), start=1)},  # or the foot scuffs
    **{f"pitch{n}": (-50, 150) for n in range(1, 5)},
}
SAMPLES = 50


def body_with(ball: float, ankle_height: float, thigh: float) -> Body:
    offsets = np.zeros((len(JOINTS), 3))
    for side, out in (("L", 1), ("R", -1)):
        offsets[INDEX[f"thigh.{side}"]] = 0, 0.09 * out, 0
        offsets[INDEX[f"shin.{side}"]] = 0, 0, -thigh
        offsets[INDEX[f"foot.{side}"]] = 0, 0, thigh - gait.LEG
        offsets[INDEX[f"toe.{side}"]] = ball, 0, 0.02 - ankle_height
    return Body(offsets, ankle_height, 0.06, 0.07, 0.09, 6.0)


BODIES = body_with(0.1, 0.08, 0.47), body_with(0.135, 0.08, 0.425), body_with(0.16, 0.1, 0.41)


def cycle(body: Body, speed: float, running: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Over a stride from heel strike: thigh, knee and ankle angles, the hips' height, and any lack of reach."""
    ticks = np.arange(180)
    flat = np.zeros(len(ticks))
    track = Track(1 / 30, speed * ticks / 30 + 0j, flat, flat + speed, flat + running, flat, flat)
    plan = plan_locomotion(body, gait.Scale(1, 1), track, 1.0, 0.0, None, seed=0)
    start, end = plan.feet[0].land[2:4]
    times = np.linspace(start, end, SAMPLES, endpoint=False)
    poses = pose(plan, times)
    joints, turns = forward_kinematics(body, poses)
    down = rotation.rotate(turns[:, [INDEX[joint] for joint in ("thigh.L", "shin.L", "foot.L")]], -rotation.Z)
    thigh, shin, foot = np.degrees(np.unwrap(np.arctan2(down[..., 0], -down[..., 2]), axis=0)).T
    lacking = rotation.length(plan.feet[0].at(times).ankle - joints[:, INDEX["foot.L"]])
    return np.array([thigh, thigh - shin, foot - shin]), poses.hips[:, 2], lacking


def fit(kind: str, column: int, measured: np.ndarray, bob: float) -> None:
    tables = gait.styles()
    table = copy.deepcopy(tables[kind])
    speed, stride_time = table["speed"][column], 2 * table["step_time"][column]

    def misfit(figures: np.ndarray) -> np.ndarray:
        tried = {name: values[column] for name, values in table.items()} | dict(zip(RANGES, figures, strict=True))
        tables[kind] = {name: [value] for name, value in tried.items()}
        parts = [10 * (figures - start) / (high - low)]  # keeps neighbouring speeds alike, so that they blend well
        for curve, ends, weight in (
            ("progress", ([0, 0], [1, 1]), 22), ("lift", ([0, 0], [0, 0]), 15),
            ("pitch", ([tried["toe_off"]], [-tried["heel_strike"]]), 0.08),
        ):  # a wiggle between the samples would not show in the angles
            parts.append(weight * np.diff([*ends[0], *(tried[f"{curve}{n}"] for n in range(1, 5)), *ends[1]], 3))
        for body in BODIES:
            angles, height, lacking = cycle(body, speed, kind == "run")
            error = angles - measured
            error -= error.mean(axis=1, keepdims=True) * [[0.8], [0.3], [0.7]]  # markers leave offsets uncertain
            bends = np.diff(np.c_[error, error[:, :2]], 2) * (2.5 if kind == "walk" else 1.5)
            jolt = np.diff(np.r_[height, height[:2]], 2) * (SAMPLES / stride_time) ** 2
            parts += [
                (error * [[1.4], [1], [0.8]]).ravel(),
                (bends * [[1.2], [1], [0.5]]).ravel(),
                0.3 * jolt * (kind == "walk"),
            ]
            parts.append(1500 * lacking)
            parts.append(
                [
                    1200 * (np.ptp(height) - bob),
                    500 * (height.max() - gait.LEG - body.ankle_height + 0.015 * (kind == "run")),
                ]
            )
        return np.concatenate(parts)

    low, high = np.array(list(RANGES.values())).T
    start = np.clip([table[name][column] for name in RANGES], low + 1e-6, high - 1e-6)
    # Each figure is scaled to lie between 1 and 2, so that one size of trial step suits them all.
    scaled = least_squares(lambda x: misfit(low + (x - 1) * (high - low)), 1 + (start - low) / (high - low),
                           bounds=(1, 2), diff_step=2e-3, max_nfev=20).x
    found = low + (scaled - 1) * (high - low)
    misfit(found)
    errors = [np.std(cycle(body, speed, kind == "run")[0] - measured, axis=1).round(1).tolist() for body in BODIES]
    print(f"{kind} at {speed} m/s: RMS of thigh, knee and ankle in degrees, for each body: {errors}")
    for name, value in zip(RANGES, found, strict=True):
        table[name][column] = round(float(value), 3)
    tables[kind] = table


def read(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder

    rows = read(folder / "schwartz2008_angles.csv")
    for pace, column in WALKS.items():
        hip, knee, ankle, tilt = (
            np.array([float(row["mean_deg"]) for row in rows if (row["angle"], row["speed"]) == (name, pace)][:SAMPLES])
            for name in ("Hip Flex/Extension", "Knee Flex/Extension", "Ankle Dorsi/Plantarflexion",
                         "Pelvic Ant/Posterior Tilt"))
        fit(
            "walk",
            column,
            np.array([hip - tilt, knee, ankle]),
            bob=0.008 + 0.019 * gait.styles()["walk"]["speed"][column],
        )

    rows = read(folder / "hamner_running_mean_cycle.csv")[:SAMPLES]
    hip, knee, ankle, tilt, height = (
        np.array([float(row[name]) for row in rows])
        for name in ("hip_flexion_r", "knee_angle_r", "ankle_angle_r", "pelvis_tilt", "pelvis_ty"))
    for column, size in RUNS.items():
        duties = gait.styles()["run"]["duty"]
        retimed = np.interp(
            np.arange(SAMPLES), [0, SAMPLES * duties[column], SAMPLES], [0, SAMPLES * duties[2], SAMPLES]
        )
        scaled = [10 + size * (hip + tilt - 10), 13 + size * (-knee - 13), ankle * min(size, 1)]
        measured = np.array([np.interp(retimed, np.arange(SAMPLES), angle, period=SAMPLES) for angle in scaled])
        fit("run", column, measured, bob=float(np.ptp(height)) * min(0.95, 2.1 - 1.1 * size))

    preset = json.loads(gait.PRESET.read_text(encoding="utf-8")) | gait.styles()
    lines = [
        f' "{key}": ' + (json.dumps(value) if key not in gait.styles() else
                         "{\n" + ",\n".join(f'  "{name}": {json.dumps(row)}' for name, row in value.items()) + "\n }")
        for key, value in preset.items()
    ]
    gait.PRESET.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
