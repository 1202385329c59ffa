"""Bellies on two bones, without Blender."""

import numpy as np
import pytest
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from personae.addon.muscle.bellies import Bellies, line_lengths, volume
from personae.addon.muscle.compression import Compression
from personae.addon.muscle.muscle import Belly, Muscle, Point
from personae.addon.muscle.simulation import Animation, simulate
from personae.addon.muscle.springs import ANCHOR, Springs
from personae.addon.muscle.tissue import LEAST, MOST, Tissue

BONES = {"upper": 0, "lower": 1}
BED = Point("upper", (0, 0, 0.15))
FLEXOR = Belly((Point("upper", (0.03, 0, 0.3)), Point("lower", (0.03, 0, -0.05))), BED, (0.1, 0.2), 0.09, 0.09)
EXTENSOR = Belly((Point("upper", (-0.03, 0, 0.3)), Point("upper", (-0.03, 0, 0)), Point("lower", (-0.03, 0, 0)),
                  Point("lower", (-0.02, 0, -0.04))), BED, (0.1, 0.2), 0.07, 0.06)


def bellies(tone=1, **grid):
    return Bellies([Muscle("flexor", (FLEXOR,), tone=tone), Muscle("extensor", (EXTENSOR,), tone=tone)], BONES, **grid)


def take(degrees, places=(0, 0, 0), scale=1.0, rate=24, tension=0.0):
    moves = np.tile(np.eye(4), (len(degrees), 2, 1, 1))
    moves[:, 1, :3, :3] = Rotation.from_rotvec(np.outer(np.radians(degrees), (0, -1, 0))).as_matrix()
    moves[:, :, :3, 3] = np.reshape(places, (-1, 1, 3))
    moves[:, :, :3] *= scale
    return Animation(moves, np.full((len(degrees), 2), tension), rate)


def run(animation, tissue=None, field="jiggle", made=None):
    blocks = simulate(made or bellies(), animation, tissue or Tissue(), 1.0)
    return np.concatenate([getattr(block, field) for block in blocks])


def stop(frames=60, rate=24, **options):
    """Moves at 2 m/s, and stops dead after a quarter of a second."""
    places = np.outer(np.minimum(np.arange(frames) / rate, 0.25), (0, 2, 0))
    return take(np.zeros(frames), places, rate=rate, **options)


def test_volume_is_that_of_the_hull():
    posed = bellies().pose(take([0]).moves)
    hull = ConvexHull(np.vstack([posed.rings[0, 0].reshape(-1, 3), posed.centres[0, 0]]))
    assert volume(posed.centres, posed.rings)[0, 0] == pytest.approx(hull.volume, rel=1e-6)


def test_tendons_keep_their_length_and_the_extensor_lengthens_round_the_joint():
    angles = np.linspace(0, 130, 14)
    posed = bellies().pose(take(angles).moves)
    assert np.ptp(posed.stations[..., 0], axis=0).max() < 1e-9
    lengths = line_lengths(posed.lines)
    assert np.ptp(lengths - posed.stations[..., -1], axis=0).max() < 1e-9
    assert lengths[:, 1] - lengths[0, 1] == pytest.approx(0.06 * np.sin(np.radians(angles / 2)))
    assert posed.swell[-1, 0] > 1.15 > 1 > posed.swell[-1, 1]


def test_tension_swells_a_belly_on_a_still_joint():
    slack, tense = (bellies().pose(take([30]).moves, np.full((1, 2), level)) for level in (0, 1))
    assert (tense.swell > 1.08 * slack.swell).all()
    assert volume(tense.centres, tense.rings) == pytest.approx(volume(slack.centres, slack.rings), rel=0.01)


def test_without_springs_between_them_masses_ring_as_damped_oscillators():
    made = bellies()
    springs, rate = Springs(made, Tissue(0, 0, 0, 0, 1, 0.1), 1.0), 60
    springs.shift[:, 1] = 0.002  # sideways, which leaves the volume alone
    posed = made.pose(take([0]).moves)
    seen = [springs.step(1 / rate, np.zeros((2, 5, 6, 3)), posed.swell[0], posed.stations[0], np.zeros(2))[0, 2, 0, 1]
            for _ in range(30)]
    omega, t = np.sqrt(ANCHOR / (made.girth[0] / 0.03)), np.arange(1, 31) / rate
    ringing = omega * np.sqrt(1 - 0.1**2)
    exact = 0.002 * np.exp(-0.1 * omega * t) * (np.cos(ringing * t) + 0.1 * omega / ringing * np.sin(ringing * t))
    assert seen == pytest.approx(exact, abs=1e-5)


def test_a_stop_makes_it_jiggle_settle_and_sleep():
    jiggle, awake = run(stop())[:, 0, 2, 0, 1], run(stop(), field="awake")
    assert 0.004 < jiggle.max() < 0.03 and jiggle.min() < -0.001
    assert np.abs(jiggle[36:]).max() < 1e-4
    assert not awake[:5].any() and awake[7].all() and not awake[-1].any()
    assert not jiggle[-1]


@pytest.mark.parametrize("field", Tissue._fields)
def test_each_parameter_tells(field):
    changed = Tissue()._replace(**{field: 4 * getattr(Tissue(), field)})
    assert np.abs(run(stop(16), changed) - run(stop(16))).max() > 2e-5


@pytest.mark.parametrize("scale", [0.01, 100, -1])
def test_scale_does_not_matter(scale):
    assert run(stop(16, scale=scale)) / scale == pytest.approx(run(stop(16)), abs=2e-5)


def test_a_teleport_is_not_felt():
    assert not run(take(np.zeros(12), np.outer(np.arange(12) > 5, (500, 0, 0)))).any()


@pytest.mark.parametrize("seed", range(12))
def test_no_setting_blows_it_up_or_loses_volume(seed):
    chance = np.random.default_rng(seed)
    tissue = Tissue(*np.where(chance.random(6) < 0.5, LEAST, MOST).tolist())
    rate = (6, 24, 60, 240)[seed % 4]
    made = bellies(tone=(0.04, 1, 25)[seed % 3], slices=int(chance.integers(3, 9)), points=int(chance.integers(4, 9)))
    animation = take(chance.uniform(0, 140, 8).cumsum() / 8 % 140, chance.normal(0, 40 / rate**2, (8, 3)), rate=rate,
                     tension=seed % 2)
    (block,) = simulate(made, animation, tissue, 1.0)
    assert np.abs(block.jiggle).max() < 1.5 * made.girth.max()
    assert volume(block.centres, block.rings) / made.volumes == pytest.approx(1, abs=0.05)


def test_compression_in_blocks_matches_a_whole_decomposition():
    chance = np.random.default_rng(0)
    frames = (chance.normal(size=(150, 80)) * 0.8 ** np.arange(80)) @ chance.normal(size=(80, 300))
    compression = Compression(300)
    for start in range(0, 150, 32):
        compression.add(frames[start:start + 32])
    lost = ((frames - compression.values(10) @ compression.shapes[:10]) ** 2).sum()
    assert lost == pytest.approx((np.linalg.svd(frames, compute_uv=False)[10:] ** 2).sum(), rel=0.01)
    assert compression.errors()[10] == pytest.approx(lost, rel=0.01)
