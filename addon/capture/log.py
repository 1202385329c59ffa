"""One performer's packets as they came, in arrays that only grow, and the raw take that they make."""

from array import array
from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from .clock import sample_times
from .raw import SENSORS, WIDTHS, RawTake, RawTrack
from .wires.packet import Key, Packet

Stream = tuple[int, str]  # the port's number among the performer's, and the packets' stream

TIMING: Key = ("", "")  # the column with a row for each packet: arrival, counter, clock and rate
FEWEST_PACKETS = 3  # fewer are a damaged id, and no sensor


class Log:
    def __init__(self) -> None:
        # A row of any column but TIMING is the packet's number in its stream, and then the values.
        self.streams: dict[Stream, dict[Key, array]] = {}

    def column(self, stream: Stream, key: Key) -> array:
        return self.streams.setdefault(stream, {}).setdefault(key, array("d" if key == TIMING else "f"))

    def add(self, stream: Stream, packet: Packet, arrival: float) -> None:
        timing = self.column(stream, TIMING)
        number, columns = len(timing) // 4, self.streams[stream]
        timing.extend((arrival - packet.held, packet.counter, packet.clock, packet.rate))
        for key, values in packet.values.items():
            (columns.get(key) or self.column(stream, key)).extend((number, *values))

    @property
    def began(self) -> float:
        """When its first packet came."""
        return min(columns[TIMING][0] for columns in self.streams.values())

    def raw(self, kind: str) -> RawTake:
        """Its times start at zero."""
        timings = {stream: _rows(self.column(stream, TIMING), 4) for stream in self.streams}
        busiest = max(map(len, timings.values()), default=0)
        times = {stream: sample_times(*timing.T) for stream, timing in timings.items()
                 if len(timing) >= max(min(FEWEST_PACKETS, busiest), busiest / 500, 1)}
        start = min((each.min() for each in times.values()), default=0.0)
        names = track_names({stream: self.streams[stream] for stream in times}, kind)
        pieces: dict[Key, list[RawTrack]] = {}
        for (stream, key), name in names.items():
            rows = _rows(self.streams[stream][key], 1 + WIDTHS[key[0]])
            rows = rows[(rows[:, 0] >= 0) & (rows[:, 0] < len(times[stream]))]  # a journal may end inside a packet
            if len(rows):
                track = RawTrack(times[stream][rows[:, 0].astype(int)] - start, rows[:, 1:])
                pieces.setdefault((key[0], name), []).append(track)
        groups: dict[str, dict[str, RawTrack]] = {group: {} for group in WIDTHS}
        for (group, name), tracks in pieces.items():
            groups[group][name] = _joined(tracks)
        return RawTake(kind, calibration="", **groups)


def track_names(streams: Mapping[Stream, Iterable[Key]], kind: str) -> dict[tuple[Stream, Key], str]:
    """A sensor without an id has its port's number. One whose id an earlier port has too is `port:id`."""
    names: dict[tuple[Stream, Key], str] = {}
    owners: dict[str, Stream] = {}
    for stream in sorted(streams):
        port, sensor = stream
        for key in streams[stream]:
            if key == TIMING:
                continue
            name = key[1] or sensor or str(port)
            if kind == SENSORS and key[0] != "glove" and owners.setdefault(name, stream) != stream:
                name = f"{port}:{name}"
            names[stream, key] = name
    return names


def first_seconds(raw: RawTake, seconds: float) -> RawTake:
    """The sample that follows stands for the last moment."""
    def cut(tracks: Mapping[str, RawTrack]) -> dict[str, RawTrack]:
        ends = {name: np.searchsorted(track.times, seconds) + 1 for name, track in tracks.items()}
        return {name: RawTrack(np.minimum(track.times[:ends[name]], seconds + 1e-4), track.values[:ends[name]])
                for name, track in tracks.items()}

    return replace(raw, turns=cut(raw.turns), places=cut(raw.places), shapes=cut(raw.shapes), glove=cut(raw.glove))


def _rows(column: array, width: int) -> np.ndarray:
    return np.array(column)[:len(column) // width * width].reshape(-1, width)


def _joined(tracks: list[RawTrack]) -> RawTrack:
    if len(tracks) == 1 and (np.diff(tracks[0].times) > 0).all():
        return tracks[0]
    times, order = np.unique(np.concatenate([track.times for track in tracks]), return_index=True)
    return RawTrack(times, np.concatenate([track.values for track in tracks])[order])
