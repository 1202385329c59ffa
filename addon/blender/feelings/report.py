"""The baked feelings as a plot and as a table."""

import csv
from pathlib import Path

import numpy as np
from bpy.types import Object, Scene

from ...chart import Chart
from ...errors import Refusal
from ...files import staged
from ...mind.feelings import EMOTIONS, MOODS
from ...mind.feelings.plot import COLORS, Pane, plot, svg
from ..cast import cast
from ..frames import frame_count, frame_rate, frame_shown
from . import curves

MOST_POINTS = 400  # of a plotted line
FORMULA = ("=", "+", "-", "@", "\t", "\r")  # a spreadsheet would run a cell that starts so


def with_feelings(scene: Scene) -> list[Object]:
    rigs = [rig for rig in cast(scene) if curves.curves_of(rig)]
    if not rigs:
        raise Refusal(f'No character in "{scene.name}" has baked feelings. Press Bake first')
    return rigs


def chart(scene: Scene, active: Object | None, with_playhead: bool = False) -> Chart:
    """Every character's moods, or the emotions of `active`, as the scene's setting says."""
    rigs, count = with_feelings(scene), frame_count(scene)
    frames = np.linspace(scene.frame_start, scene.frame_end, min(max(count, 2), MOST_POINTS)).round().tolist()
    if scene.personae.feelings.plotted == "EMOTIONS":
        rig = active if active is not None and active in rigs else rigs[0]
        lines = list(zip(curves.NAMES, curves.sample(rig, frames).T, strict=True))
        panes = [Pane(f"{rig.name}: {kind} emotions and mood", lines[number::2]) for number, kind in enumerate(MOODS)]
    else:
        shown = sorted(rigs, key=lambda rig: rig != active and not rig.select_get())[:len(COLORS)]
        moods = {rig.name: curves.sample(rig, frames, len(EMOTIONS)) for rig in rigs if rig in shown}
        more = f" ({len(shown)} of {len(rigs)} characters; select those to see)" * (len(rigs) > len(shown))
        panes = [Pane(f"{kind.title()} mood{more}", [(name, both[:, number]) for name, both in moods.items()])
                 for number, kind in enumerate(MOODS)]
    now = (frame_shown(scene) - scene.frame_start) / frame_rate(scene)
    return plot(panes, (count - 1) / frame_rate(scene), now if with_playhead else None)


def save_plot(scene: Scene, active: Object | None, path: Path) -> None:
    text = svg(chart(scene, active))
    with staged(path) as draft:
        draft.write_text(text, encoding="utf-8")


def export_csv(scene: Scene, path: Path) -> None:
    """A row for each character and frame."""
    rigs, frames, rate = with_feelings(scene), range(scene.frame_start, scene.frame_end + 1), frame_rate(scene)
    with staged(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["character", "frame", "seconds", *(name.replace(" ", "_") for name in curves.NAMES)])
        for rig in rigs:
            name = f"'{rig.name}" if rig.name.lstrip(" ").startswith(FORMULA) else rig.name
            writer.writerows(
                [name, frame, f"{(frame - frames[0]) / rate:.4f}", *(f"{level:.4f}" for level in levels)]
                for frame, levels in zip(frames, curves.sample(rig, frames).tolist(), strict=True))
