"""Validates crowd steering against measured people and the RiMEA tests, at full size. Exits with 1 on a miss.

With a folder as its argument, it also draws the figures of docs/crowds.md there, which needs matplotlib.
"""

import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support import crowds

# Persons a square metre, and m/s, in nine runs of a 1.8 m corridor at Jülich (from PedestrianDynamics/PedPy, MIT).
MEASURED = [(0.48, 1.32), (0.53, 1.36), (0.6, 1.32), (1.13, 1.17), (1.6, 0.98), (1.61, 0.99), (2.11, 0.63),
            (2.42, 0.43), (3.1, 0.32)]


class Report:
    def __init__(self) -> None:
        self.misses = 0

    def line(self, text: str, holds: bool, trial: crowds.Trial, must_arrive: bool = True) -> None:
        overlap, (rate, flips) = trial.overlapping(), trial.turning()
        holds = holds and overlap < 0.001 and not trial.through_walls() and (trial.all_arrived or not must_arrive)
        self.misses += not holds
        print(f"{'ok  ' if holds else 'MISS'} {text}; overlap {overlap:.3%}, turning {rate:.0f}°/s, "
              f"{flips:.2f} changes of side a second", flush=True)


def main() -> int:
    report, speeds, shown = Report(), [], {}
    for density, measured in MEASURED:
        speed, trial = crowds.corridor(density, seconds=20)
        speeds.append(speed)
        report.line(f"corridor at {density}/m²: {speed:.2f} m/s, measured {measured}", abs(speed - measured) < 0.25,
                    trial, must_arrive=False)
    for width in (0.8, 1.0, 1.2):
        flow, shown["Bottleneck"] = crowds.bottleneck(width, 60)
        report.line(f"bottleneck of {width} m: {flow:.2f} persons/(m s)", 1.3 < flow < 2.1, shown["Bottleneck"])
    before, after, shown["Counterflow"] = crowds.counterflow()
    report.line(f"counterflow: lane order from {before:.2f} to {after:.2f}", after > 0.5, shown["Counterflow"])
    for name, trial in (("ring", crowds.circle()), ("door from both sides", crowds.doorway()),
                        ("four streams crossing", crowds.crossroads())):
        report.line(f"{name}: all through in {trial.seconds:.0f} s", True, trial)

    seconds = (trial := crowds.rimea_1()).passing(40)[0]
    report.line(f"RiMEA 1: {seconds:.1f} s", 26 < seconds < 34, trial)
    shown["RiMEA 6"] = trial = crowds.rimea_6()
    report.line(f"RiMEA 6: all round the corner in {trial.seconds:.0f} s", True, trial)
    four, two = crowds.rimea_9(4), crowds.rimea_9(2)
    report.line(f"RiMEA 9, four exits: {four.seconds:.0f} s", True, four)
    report.line(f"RiMEA 9, two exits: {two.seconds:.0f} s", 1.8 < two.seconds / four.seconds < 2.2, two)
    first, second, trial = crowds.rimea_12()
    report.line(f"RiMEA 12: {first:.1f}/m² before the corridor, {second:.1f}/m² before the exit",
                first > 2.5 and second < 1.5, trial)
    if len(sys.argv) > 1:
        draw(Path(sys.argv[1]), speeds, shown)
    return int(report.misses > 0)


def draw(folder: Path, speeds: list[float], trials: dict[str, crowds.Trial]) -> None:
    from matplotlib.figure import Figure
    from matplotlib.patches import Circle

    figure = Figure(figsize=(10, 6), layout="constrained")
    axes = figure.subplot_mosaic([["Speed", "Bottleneck", "RiMEA 6"], ["Counterflow"] * 3])
    density, measured = np.transpose(MEASURED)
    axes["Speed"].errorbar(density, measured, 0.25, fmt="o", color="0.5", label="Measured, ± 0.25")
    axes["Speed"].plot(density, speeds, "s-", label="Personae")
    axes["Speed"].set(xlabel="persons/m²", ylabel="m/s", title="Speed and density", ylim=(0, 1.7))
    axes["Speed"].legend()
    views = {"Bottleneck": (-4, 3, -2.5, 2.5), "RiMEA 6": (4, 13, -0.5, 8), "Counterflow": (4, 26, -0.3, 4.3)}
    for name, trial in trials.items():
        plot, step = axes[name], 110
        for wall in trial.walls:
            plot.plot(wall[:, 0], wall[:, 1], "k")
        for track, present in zip(trial.place.T, trial.present.T, strict=True):
            colour = "C0" if track[-1].real > track[0].real else "C1"
            plot.plot(track[step - 36:step + 1].real, track[step - 36:step + 1].imag, colour, lw=0.6)
            if present[step]:
                plot.add_patch(Circle((track[step].real, track[step].imag), crowds.RADIUS, color=colour, alpha=0.6))
        plot.set(aspect=1, title=name, xlim=views[name][:2], ylim=views[name][2:])
    figure.savefig(folder / "steering_crowd.png", dpi=80)


if __name__ == "__main__":
    sys.exit(main())
