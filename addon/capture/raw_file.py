"""A raw take as bytes: a line of JSON that lists its tracks, and then their numbers."""

import json

import numpy as np

from ..errors import Refusal
from .raw import SENSORS, VMC, WIDTHS, RawTake, RawTrack

VERSION = 1
TIME, VALUE = np.dtype("<f8"), np.dtype("<f4")


def pack(raw: RawTake) -> bytes:
    tracks, numbers = [], []
    previous = None
    for group in WIDTHS:
        for name, track in getattr(raw, group).items():
            same_times = previous is not None and np.array_equal(track.times, previous)
            tracks.append([group, name, len(track.times), same_times])
            numbers += [] if same_times else [np.asarray(track.times, TIME).tobytes()]
            with np.errstate(over="ignore"):
                numbers.append(np.asarray(track.values, VALUE).tobytes())
            previous = track.times
    header = {"version": VERSION, "kind": raw.kind, "calibration": raw.calibration, "tracks": tracks}
    return b"".join([json.dumps(header).encode(), b"\n", *numbers])


def unpack(data: bytes) -> RawTake:
    try:
        start = data.index(b"\n") + 1
        header = json.loads(data[:start])
        if header["version"] > VERSION:
            raise Refusal("The raw take is from a newer Personae. Update the add-on")
        groups: dict[str, dict[str, RawTrack]] = {group: {} for group in WIDTHS}
        times = np.empty(0)
        for group, name, count, same_times in header["tracks"]:
            if not same_times:
                times = np.frombuffer(data, TIME, count, start)
                start += times.nbytes
            values = np.frombuffer(data, VALUE, count * WIDTHS[group], start)
            start += values.nbytes
            groups[group][str(name)] = RawTrack(times, values.reshape(len(times), WIDTHS[group]))
        if header["kind"] not in (SENSORS, VMC):
            raise ValueError(header["kind"])
        return RawTake(header["kind"], calibration=str(header["calibration"]), **groups)
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
        raise Refusal("The raw take is damaged, so it can't be converted again. Its keys are unharmed") from error
