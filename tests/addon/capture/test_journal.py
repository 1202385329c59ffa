import random

import numpy as np
import pytest

from personae.addon.capture import journal
from personae.addon.capture.journal import Header, Journal, read_journal
from personae.addon.capture.log import Log
from personae.addon.capture.raw import SENSORS
from personae.addon.capture.wires.packet import TURN, Packet
from personae.addon.errors import Refusal

HEADING = Header('Zoë "1"', SENSORS, "{}", -4)


def write(folder):
    log = Log()
    writer = Journal(folder, HEADING, log)
    for n in range(100):
        log.add((1, "7"), Packet({TURN: (1, 0, 0, n / 128), ("places", ""): (n, 0, 0)}, counter=n, rate=100), n / 100)
        if n % 10 == 9:
            writer.write()
    writer.close()
    return writer.path


def test_a_journal_cut_anywhere_gives_what_came_before(tmp_path):
    path = write(tmp_path)
    data, counts = path.read_bytes(), []
    for end in [*range(400, len(data), 97), len(data)]:
        path.write_bytes(data[:end])
        header, log = read_journal(path)
        if track := log.raw(SENSORS).turns.get("7"):
            counts.append(len(track.times))
            assert header == HEADING and track.values[:, 3] * 128 == pytest.approx(np.arange(counts[-1]))
            assert track.times == pytest.approx(np.arange(counts[-1]) / 100)
    assert sorted(set(counts)) == list(range(10, 101, 10))


def test_a_fuzzed_journal_is_refused_or_read_up_to_the_damage(tmp_path):
    path, chance, outcomes = write(tmp_path), random.Random(3), set()
    data = path.read_bytes()
    for _ in range(200):
        at = int(len(data) * chance.random() ** 3)
        path.write_bytes(data[:at] + chance.randbytes(chance.randrange(1, 9)) + data[at + 4:])
        try:
            track = read_journal(path)[1].raw(SENSORS).turns.get("7")
        except Refusal:
            outcomes.add("refused")
            continue
        if track:
            outcomes.add("read")
            assert track.values[:, 3] * 128 == pytest.approx(np.arange(len(track.times)))
    assert outcomes == {"refused", "read"}


def test_a_newer_journal_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(journal, "VERSION", 2)
        path = write(tmp_path)
    with pytest.raises(Refusal, match="newer Personae"):
        read_journal(path)


def test_sensors_are_named_by_id_or_port_and_a_damaged_id_is_none():
    log = Log()
    for stream, count in {(3, "1"): 9, (1, "1"): 9, (2, ""): 9, (1, "hips"): 9, (1, "nion"): 1}.items():
        for n in range(count):
            log.add(stream, Packet({TURN: (1, 0, 0, 0)}), n / 50)
    assert set(log.raw(SENSORS).turns) == {"1", "2", "3:1", "hips"}
