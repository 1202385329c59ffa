"""When packets were measured. They are read in bursts, so their arrival only says that it was no later.

The device's clock, or else its counter, or else their order, says how far apart they are. The packets that waited
least then tie that to our own clock, which all devices share.
"""

import numpy as np

from .wires.packet import COUNTER_WRAP

USUAL_RATE = 60.0  # where nothing tells the rate, as when all came at once
BREAK = 1.0  # seconds by which a device's clock or counter must be off for it to have been reset
SHORTEST_GAP = 0.06  # seconds of silence that count as loss, where nothing else shows it
DRIFT_BLOCK = 15.0  # seconds over which a device's own time is trusted
RATE_BLOCK = 1.5  # the same for a rate that we have measured


def sample_times(arrival: np.ndarray, count: np.ndarray, clock: np.ndarray, rate: np.ndarray) -> np.ndarray:
    """For the packets of one stream, as they came. The arguments are those of `Packet`, with NaN for none."""
    if len(arrival) < 2:
        return arrival.copy()
    counted = bool(np.isfinite(count).all())
    ticks = _unwrapped(count) if counted else np.arange(len(arrival), dtype=float)
    own = _own_time(clock, ticks)
    trusted = own is not None or bool(np.isfinite(rate[-1]))
    if own is None:
        own = ticks * (1 / rate[-1] if trusted else _period(ticks, arrival))
        gap = BREAK if counted else max(SHORTEST_GAP, 2.5 * own[-1] / ticks[-1])
    else:
        gap = BREAK
    own = _with_gaps(_without_jumps(own, arrival), arrival, gap)
    return own + _offset(own, arrival, DRIFT_BLOCK if trusted else RATE_BLOCK)


def _unwrapped(count: np.ndarray) -> np.ndarray:
    steps = np.maximum(np.diff(count) % COUNTER_WRAP, 1)
    damaged = np.flatnonzero(steps[:-1] + steps[1:] >= COUNTER_WRAP + 1)
    steps[damaged] = steps[damaged + 1] = 1
    return np.r_[0, np.cumsum(steps)]


def _own_time(clock: np.ndarray, ticks: np.ndarray) -> np.ndarray | None:
    """None for a clock that hardly runs, such as a date in a 32-bit float. Some senders tell it only now and then."""
    told = np.flatnonzero(np.isfinite(clock))
    if len(told) < 2 or np.mean(np.diff(clock[told]) > 0) < 0.7:
        return None
    told = told[np.r_[True, np.diff(clock[told]) != 0]]
    period = np.median(np.diff(clock[told]) / np.diff(ticks[told]))
    if period > BREAK:  # it doesn't count seconds
        return None
    return period * ticks + np.interp(ticks, ticks[told], clock[told] - clock[told[0]] - period * ticks[told])


def _period(ticks: np.ndarray, arrival: np.ndarray) -> float:
    """From the last packet of each burst, which has waited least."""
    ends = np.flatnonzero(np.r_[np.diff(arrival) > 0, True])
    if len(ends) < 2 or arrival[-1] - arrival[0] < 0.05:
        return 1 / USUAL_RATE
    apart = int(np.clip(len(ends) / (arrival[-1] - arrival[0]), 1, max(len(ends) // 5, 1)))  # up to a second
    first, last = ends[:-apart], ends[apart:]
    return float(np.median((arrival[last] - arrival[first]) / (ticks[last] - ticks[first])))


def _without_jumps(own: np.ndarray, arrival: np.ndarray) -> np.ndarray:
    """A small step back is a datagram that was overtaken, and stays."""
    steps, waited = np.diff(own), np.diff(arrival)
    usual = np.median(steps)
    jumps = (steps < -10 * usual) | (steps > waited + usual + BREAK)
    return np.r_[0, np.cumsum(np.where(jumps, usual, steps))]


def _with_gaps(own: np.ndarray, arrival: np.ndarray, gap: float) -> np.ndarray:
    """After a stall the packets catch up. Where they stay late, some were lost."""
    least_wait = np.minimum.accumulate((arrival - 0.99 * own)[::-1])[::-1]
    steps = np.diff(least_wait)
    return own + np.r_[0, np.cumsum(np.where(steps > gap, steps, 0))]


def _offset(own: np.ndarray, arrival: np.ndarray, block: float) -> np.ndarray | float:
    """Our time less the device's. It drifts, so it is found anew in each block of seconds, which no burst straddles."""
    wait, blocks = arrival - own, int((arrival[-1] - arrival[0]) / block)
    if blocks < 2:
        return float(wait.min())
    starts = np.unique(np.searchsorted(arrival, np.linspace(arrival[0], arrival[-1], blocks, endpoint=False)))
    middles = np.add.reduceat(own, starts) / np.diff(np.r_[starts, len(own)])
    drift = own * np.polyfit(middles, np.minimum.reduceat(wait, starts), 1)[0] if len(starts) > 2 else 0.0
    return drift + np.interp(own, middles, np.minimum.reduceat(wait - drift, starts))
