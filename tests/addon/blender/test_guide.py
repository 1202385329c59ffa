import bpy
import numpy as np
import pytest
from support import scenes, trees

from personae.addon.blender.examples.guide import build
from personae.addon.blender.live import running
from personae.addon.blender.read.stage import read_stage
from personae.addon.progress import finish
from personae.addon.stage.director import Director
from personae.addon.stage.showing import Showings

BINS = {"P": "Paper Bin", "G": "Glass Bin", "M": "Metal Bin"}  # the litter comes as P G M G P G M G G


def play(bins):
    """The guide's level after each answer, and the signs and cameras that it showed."""
    scene = bpy.context.scene
    build(bpy.context)
    scene.frame_end, scene.render.fps = 10 + 7 * len(bins), 1
    for turn, piece in enumerate(sorted(bpy.data.collections["Litter"].all_objects, key=lambda obj: obj.name)):
        piece.animation_data_clear()
        if turn < len(bins):
            piece.keyframe_insert("location", frame=4 + 7 * turn)
            piece.location.xy = bpy.data.objects[BINS[bins[turn]]].location.xy
            piece.keyframe_insert("location", frame=5 + 7 * turn)
    director, levels = Director(finish(read_stage(scene)).stage), []
    for turn in range(len(bins)):
        while director.tick < 30 * (10 + 7 * turn):
            director.step()
        levels.append(int(director.minds.memory.get(0, "level")))
    aids = {obj.name for obj in bpy.data.collections["Signs"].objects} - {"Welcome"} | {"Close-Up"}
    shown = sorted((change.time, name) for name, changes in director.system(Showings).changes.items()
                   for change in changes if change.visible and name in aids)
    return levels, [name for _, name in shown]


@pytest.mark.parametrize(("bins", "levels", "aids"), [
    ("PGMM", [1, 1, 1, 1], []),  # 3 of 4 is still optimal, and gets body language alone
    ("PPPP", [1, 2, 3, 3], ["Glass Clue", "Warning", "Question"]),  # 50, 33 and 25 %
    ("GM", [4, 4], ["Close-Up", "Paper Clue", "Meter Alert"]),
    ("PGMMPPMPM", [1, 1, 1, 1, 1, 2, 2, 3, 4], ["Glass Clue", "Warning", "Close-Up", "Glass Clue"]),  # four on glass
])
def test_levels_and_strategies_are_the_papers(scene, bins, levels, aids):
    assert play(bins) == (levels, aids)


@pytest.fixture
def showing(scene):
    """A character that hides a sign, shows it for a second, and then cuts to a camera for one."""
    rig, sign = scenes.character(), scenes.block("Sign", (3, 0, 1), (1, 1, 1))
    sign.delta_scale = 2, 2, 2
    scene.camera, close = (trees.new_object(name, bpy.data.cameras.new(name)) for name in ("Wide", "Close"))
    root = trees.new_tree()
    steps = trees.add(root, "Sequence")
    trees.add(steps, "Show", target=sign, visible=False)
    trees.add(steps, "Wait", seconds=0.5)
    trees.add(steps, "Show", target=sign, seconds=1)
    trees.add(steps, "Show", target=close, seconds=1)
    rig.personae.tree, scene.frame_end = root.id_data, 70
    return lambda: (round(sign.dimensions.x, 2), scene.camera.name)


SEEN = [(0, "Wide"), (2, "Wide"), (0, "Close"), (0, "Wide")]
FRAMES = (5, 28, 52, 68)


def test_show_is_keyed_and_cleared(scene, showing):
    for _ in range(2):
        scenes.bake()
        assert [showing() for _ in scenes.each_frame(FRAMES)] == SEEN
    scene.frame_set(52)
    bpy.ops.personae.clear_bake()
    assert (showing(), len(scene.timeline_markers)) == ((2, "Wide"), 0)


def test_show_acts_live_and_is_put_back(scene, showing):
    bpy.ops.personae.live()
    seen = []
    for frames in np.diff((1, *FRAMES)):
        bpy.ops.personae.step_live(frames=frames)
        seen.append(showing())
    running.discard()
    assert (seen, showing()) == (SEEN, (2, "Wide"))
