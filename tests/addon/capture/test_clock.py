import numpy as np
import pytest

from personae.addon.capture.clock import sample_times


def polled(true, stalls=(), every=1 / 60):
    """When samples are read by a poll that wavers, and stalls at (start, seconds)."""
    polls = np.cumsum(np.random.default_rng(0).uniform(0.5, 1.5, int(2 * (true[-1] + 5) / every)) * every)
    for start, seconds in stalls:
        polls = polls[(polls < start) | (polls > start + seconds)]
    return 500 + polls[np.searchsorted(polls, true)]


def error(true, arrival, count=np.nan, clock=np.nan, rate=np.nan):
    times = sample_times(*np.broadcast_arrays(arrival, count, clock, rate))
    return np.abs(times - 500 - true).max()


@pytest.mark.parametrize("told", ["nothing", "count", "clock", "rate", "a stuck clock", "a rare clock", "milliseconds"])
@pytest.mark.parametrize("every", [1 / 60, 0.1])
def test_bursts_and_stalls_leave_no_trace(told, every):
    ticks = np.arange(960)
    true = ticks / 120
    given = {"nothing": {}, "count": {"count": ticks % 256}, "clock": {"clock": 7000 + true}, "rate": {"rate": 120},
             "a stuck clock": {"clock": np.float32(1.8e9 + true).astype(float)},
             "milliseconds": {"clock": 1000 * true},
             "a rare clock": {"clock": np.where(ticks % 30, np.nan, true)}}[told]
    assert error(true, polled(true, [(2, 0.25), (4, 2)], every), **given) < 1 / 120


@pytest.mark.parametrize("told", ["nothing", "count", "clock"])
@pytest.mark.parametrize("lost", [20, 300])
def test_lost_samples_leave_a_gap(told, lost):
    ticks = np.r_[:400, 400 + lost:1200]
    true = ticks / 100
    given = {"nothing": {}, "count": {"count": ticks % 256}, "clock": {"clock": true}}[told]
    assert error(true, polled(true), **given) < (0.003 if told == "clock" else 0.025)


def test_a_counter_places_single_losses_and_survives_damage():
    ticks = np.flatnonzero(np.random.default_rng(1).random(1000) > 0.1)
    count = (ticks % 256).astype(float)
    count[np.flatnonzero(np.diff(ticks, 2) == 0)[100] + 1] += 90
    assert error(ticks / 100, polled(ticks / 100), count=count % 256) < 0.004


def test_a_senders_clock_may_be_uneven_and_restart():
    true = np.cumsum(np.random.default_rng(2).uniform(0.02, 0.05, 300))
    assert error(true, polled(true), clock=true) < 0.002
    assert error(true, polled(true), clock=np.where(true > 5, true - 5, true + 900)) < 0.02


def test_devices_stay_together_though_a_clock_runs_fast():
    true = np.arange(60_000) / 101
    assert error(true, polled(true), count=np.arange(60_000) % 256, rate=100) < 0.02


def test_all_at_once_they_keep_the_devices_own_spacing():
    times = sample_times(np.full(200, 9.0), np.arange(200.0), np.full(200, np.nan), np.full(200, 100.0))
    assert np.diff(times) == pytest.approx(0.01) and times[-1] == pytest.approx(9)


def test_fuzzed_counters_and_clocks_give_times_of_a_sane_length():
    chance = np.random.default_rng(5)
    for _ in range(300):
        true = np.arange(chance.integers(1, 200)) / 50
        count, clock = (np.where(chance.random(len(true)) < chance.random() ** 3, chance.choice(junk, len(true)), sound)
                        for junk, sound in ((np.arange(256), np.arange(len(true))), ([np.nan, 0, -1e9, 1e9, 2], true)))
        times = sample_times(polled(true), count, clock, np.full(len(true), np.nan))
        assert np.isfinite(times).all() and np.ptp(times) < 5 * true[-1] + 5
