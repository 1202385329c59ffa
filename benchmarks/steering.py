"""Times crowd steering against JuPedSim's collision-free speed model at 1/24 s, in one run and on one scene.

The target: at 1,000 and 10,000 agents, at least as many simulated seconds a second. The settings are those that
benchmarks/crowd_trials.py validates. Exits with 1 on a miss. Needs `pip install jupedsim`.
"""

import sys
import time

import jupedsim
import numpy as np
import scipy.spatial  # noqa: F401  (its import is not to be timed)
import shapely

from personae.addon.world.avoidance.crowd import Crowd
from personae.addon.world.avoidance.tracks import Recorder

SECONDS = {1000: 10, 10_000: 3}
SPACING = 1.0  # metres, so one person to a square metre
RUN_OUT = 30.0
PEER_STEP = 1 / 24


def hall(count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The corners of a hall, and the places and sides of people in its middle who head for either end."""
    chance, across = np.random.default_rng(0), int(np.ceil(np.sqrt(count)))
    places = (np.c_[np.divmod(np.arange(count), across)] + 0.5) * SPACING + chance.uniform(-0.2, 0.2, (count, 2))
    far = across * SPACING
    corners = np.array([(-RUN_OUT, 0), (far + RUN_OUT, 0), (far + RUN_OUT, far), (-RUN_OUT, far)])
    return corners, places, chance.integers(2, size=count)


def ours(count: int) -> float:
    corners, places, side = hall(count)
    rim, points = np.c_[corners, np.zeros(4)], np.c_[places, np.zeros(count)]
    crowd = Crowd(points, np.stack([rim, np.roll(rim, -1, axis=0)], axis=1))
    crowd.send(np.arange(count), np.c_[corners[side, 0], points[:, 1:]], leave=True)
    start = time.process_time()
    Recorder(crowd).run(SECONDS[count]).tracks()
    return SECONDS[count] / (time.process_time() - start)


def peers(count: int) -> float:
    corners, places, side = hall(count)
    simulation = jupedsim.Simulation(
        model=jupedsim.CollisionFreeSpeedModel(), geometry=shapely.Polygon(corners), dt=PEER_STEP)
    exits = [simulation.add_exit_stage(shapely.box(x, 0, x + 1, corners[2, 1])) for x in (-RUN_OUT, corners[1, 0] - 1)]
    journeys = [simulation.add_journey(jupedsim.JourneyDescription([each])) for each in exits]
    for place, end in zip(places.tolist(), side, strict=True):
        simulation.add_agent(jupedsim.CollisionFreeSpeedModelAgentParameters(  # Blender 4's numpy gets JuPedSim 1.2
            position=tuple(place), journey_id=journeys[end], stage_id=exits[end], v0=1.34))
    start = time.process_time()
    simulation.iterate(round(SECONDS[count] / PEER_STEP))
    return SECONDS[count] / (time.process_time() - start)


def main() -> int:
    misses = 0
    for count in SECONDS:
        own, peer = ours(count), peers(count)
        print(f"{count:,} agents, simulated seconds a second: {own:.1f}; JuPedSim {jupedsim.__version__}: {peer:.1f}")
        misses += own < peer
    return int(misses > 0)


if __name__ == "__main__":
    sys.exit(main())
