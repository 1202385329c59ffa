"""Times feelings and their appraisal for 1,000 characters who stand 1.5 m apart.

The targets for a tick: 0.05 ms for a calm cast, and 2 ms when all of them feel and stir each other. Exits with 1 on a
miss.
"""

import sys
import time
from dataclasses import replace
from functools import partial

import bpy
import numpy as np

import personae
from personae.addon.blender.read.stage import read_stage
from personae.addon.mind.feelings import Temperament
from personae.addon.mind.feelings.presets import shipped, varied
from personae.addon.progress import finish
from personae.addon.stage.director import Director
from personae.addon.stage.minds.appraisal import Appraisal
from personae.addon.stage.stage import Role, Stage

CHARACTERS, TICKS, APART = 1000, 600, 1.5


def milliseconds_a_tick(role: Role, temperaments: list[Temperament]) -> float:
    roles = [
        replace(role, name=str(row), temperament=temperament,
                mark=replace(role.mark, position=(APART * (row % 32), APART * (row // 32), 0.0), heading=row))
        for row, temperament in enumerate(temperaments)]
    director = Director(Stage(roles, 1.0, systems=(partial(Appraisal, {}),)))
    director.world.update(0)
    began = time.process_time()
    for tick in range(TICKS):
        director.feelings.update(tick)
        director.systems[0].sense(tick)
    return 1000 * (time.process_time() - began) / TICKS


def main() -> int:
    import scipy.spatial  # noqa: F401  # its half second is no tick's

    personae.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.personae.add_character()
    bpy.ops.personae.add_step(motion="idle")
    role = finish(read_stage(bpy.context.scene)).stage.roles[0]
    chance, presets = np.random.default_rng(0), list(shipped().values())
    mixed = [replace(varied(presets[row % len(presets)].temperament, 0.2, 0, str(row)), start=chance.random(6) ** 3)
             for row in range(CHARACTERS)]
    misses = 0
    for label, temperaments, target in (("Calm", [Temperament()] * CHARACTERS, 0.05), ("Stirred", mixed, 2.0)):
        taken = milliseconds_a_tick(role, temperaments)
        misses += taken > target
        print(f"{label}: {taken:.3f} ms a tick for {CHARACTERS:,} characters (target {target})")
    return int(misses > 0)


if __name__ == "__main__":
    sys.exit(main())
