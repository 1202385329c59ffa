"""Literal bytes are those of the makers' documents and of public drivers. scipy is the judge of rotations."""

import math
import random
import struct

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from support.wires import bird, bone, bundle, clock, osc, rvc, teapot, witmotion

from personae.addon.capture.raw import WIDTHS
from personae.addon.capture.wires.flock import RECORDS, FlockRecords
from personae.addon.capture.wires.glove import GloveRecords
from personae.addon.capture.wires.imu import Rvc, Teapot, WitMotion
from personae.addon.capture.wires.packet import TURN
from personae.addon.capture.wires.text import TextLines
from personae.addon.capture.wires.vmc import BONES, VmcFrames

HIPS = bytes.fromhex("2f564d432f4578742f426f6e652f506f73000000 2c7366666666666666000000 4869707300000000"
                     "00000000 3f800000 00000000 00000000 00000000 00000000 3f800000")


def angles(turn):
    return Rotation.from_quat(turn, scalar_first=True).as_euler("ZYX", degrees=True)


def test_the_flocks_position_example():
    (packet,) = FlockRecords(RECORDS["position"]).feed(bytes.fromhex("C8 08 51 19 59 2A"))
    assert np.divide(packet.values["places", "1"], 0.0254) == pytest.approx((4.816, -14.418, -24.016), abs=1e-3)


@pytest.mark.parametrize("inches", [36, 72, 144])
@pytest.mark.parametrize("name", RECORDS)
def test_every_flock_record_tells_of_the_same_sensor(name, inches):
    record, turn = RECORDS[name], Rotation.from_euler("ZYX", (-130, 25, 70), degrees=True)
    sent = {0: [], 3: [-130 / 180, 25 / 180, 70 / 180], 4: turn.inv().as_quat(scalar_first=True),
            9: turn.as_matrix().ravel()}[record.turn_words]
    words = [round(32768 * share) for share in [0.5, -0.25, 0.125] * record.has_position + list(sent)]
    (packet,) = FlockRecords(record, inches, (1, 3)).feed(bird(*words) + b"\1" + bird(*words) + b"\3")
    assert len(packet.values) == 2 * (record.has_position + 1)
    if record.has_position:
        assert packet.values["places", "2"] == pytest.approx(np.array([0.5, 0.25, -0.125]) * inches * 0.0254)
    expected = (130, -25, 70) if record.turn_words else (0, 0, 0)
    assert angles(packet.values["turns", "2"]) == pytest.approx(expected, abs=0.05)


def test_a_bird_that_misses_a_round_is_counted():
    decoder = FlockRecords(RECORDS["angles"], birds=(1, 2, 3))
    packets = decoder.feed(b"".join(bird(0, 0, 0) + bytes([address]) for address in (1, 2, 3, 1, 2, 1, 3)))
    assert [len(packet.values) for packet in packets] == [3, 2, 2] and decoder.lost == 2


def test_the_teapots_example_and_data_that_looks_like_its_marks():
    tricky = b"$\x02" + bytes.fromhex("2402 0D0A 2402 2447") + b"\0\1\r\n"
    first, second = Teapot().feed(bytes.fromhex("24 02 40 00 00 00 00 00 00 00 00 00 0D 0A") + tricky)
    assert first.values[TURN] == (1, 0, 0, 0) and second.counter == 1
    assert second.values[TURN] == pytest.approx((0.563, 0.204, 0.563, 0.567), abs=0.005)


def test_counters_show_loss_across_their_wrap_and_a_damaged_one_does_not():
    decoder = Teapot()
    decoder.feed(b"".join(map(teapot, (253, 254, 1, 2, 77, 4, 5))))
    assert decoder.lost == 2


def test_the_rvc_datasheets_example():
    data = bytes.fromhex("AA AA DE 01 00 92 FF 25 08 8D FE EC FF D1 03 00 00 00 E7")
    (packet,) = Rvc().feed(b"%Hillcrest Labs 10003608\r\n\xaa" + data + data[:-1] + b"\xe6")
    assert packet.counter == 222 and angles(packet.values[TURN]) == pytest.approx((0.01, -1.10, 20.85))


def test_the_witmotion_examples():
    (packet,) = WitMotion().feed(bytes.fromhex("55 52 00 00 04 00 03 00 00 00 AE 55 53 00 00 00 00 3C F0 E4 27 DF"))
    assert angles(packet.values[TURN]) == pytest.approx((-22.17, 0, 0), abs=0.005)


def test_witmotion_gives_one_packet_a_round_with_its_time():
    rounds = [witmotion(0x50, 0, 0x0100, 0x0302, 10 * n) + witmotion(0x53, 0, 0, 0, 0)
              + witmotion(0x59, 16384, 16384, 16384, 16384) for n in range(4)]
    packets = WitMotion().feed(b"".join(rounds))
    assert [packet.clock for packet in packets] == pytest.approx([3723, 3723.01, 3723.02, 3723.03])
    assert packets[-1].values[TURN] == (0.5, 0.5, 0.5, 0.5)


@pytest.mark.parametrize(("line", "sensor"), [
    ("quat\t0.80\t0.00\t-0.60\t0.00", ""), ("Quaternion: 0.8000, 0.0000, -0.6000, 0.0000", ""),
    ("qW: 0.8000 qX: 0.0000 qY: -0.6000 qZ: 0.0000\t\tCALIBRATION: Sys=0 Gyro=3 Accel=0 Mag=0", ""),
    ("0.00,-0.60,0.00,0.80,0.05,", ""), ("0.8,0,-.6,0", ""), ("  8e-1 0 -0.6 0 ", ""), ("3,0.8,0,-0.6,0", "3"),
    ("03: 0.8; 0; -0.6; 0;", "3"), ("0 quat 0.8 0 -0.6 0", "0"), ("quat\t12\t0.8\t0\t-0.6\t0", "12"),
    ("id=4 w=0.8 x=0 y=-0.6 z=0", "4"), ("calf.L,0.8,0,-0.6,0", "calf.L"), ("\ufeff0.8,0,-0.6,0", "")])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_text_lines(line, sensor, end):
    (packet,) = TextLines().feed((line + end).encode())
    assert packet.stream == sensor and packet.values[TURN] == pytest.approx((0.8, 0, -0.6, 0))


@pytest.mark.parametrize("line", [
    "Calibration: 0, 1, 0, 0", "Orientation: 0.6, 0.8, 0.0", "Output in form i, j, k, real, accuracy", "nan,0,0,1",
    "quat\tovf\t0\t0\t0", "1e999,0,0,0", "0,0,0,0", "3,3,3,3", "1" * 100_000], ids=lambda line: line[:20])
def test_other_lines_are_no_quaternions(line):
    assert TextLines().feed(line.encode() + b"\r\n") == []


@pytest.mark.parametrize(("sensors", "knuckle"), [(22, 7), (18, 6)])
def test_a_glove_bends_from_its_first_hand(sensors, knuckle):
    flat = [ord("S")] * sensors  # a value may equal the mark
    bent = [value + 40 * (at == knuckle + 1) for at, value in enumerate(flat)]
    _, packet = GloveRecords("L", 0.5).feed(b"S" + bytes(flat) + b"\0S" + bytes(bent) + b"\0")
    moved = {name: angle for (_, name), (angle,) in packet.values.items() if angle}
    assert moved == pytest.approx({"middle2.L/flex": 20} | ({"middle3.L/flex": 40 / 3} if sensors == 18 else {}))


def test_the_vmc_example():
    frames = VmcFrames()
    assert frames.feed(HIPS) == [] and len(set(BONES)) == 55
    assert frames.feed(HIPS)[0].values == {("turns", "Hips"): (1, 0, 0, 0), ("places", "Hips"): (0, 1, 0)}


@pytest.mark.parametrize("time_first", [False, True])
@pytest.mark.parametrize("packing", ["loose", "bundle", "nested", "halves"])
def test_vmc_frames_however_they_are_packed(packing, time_first):
    frames, packets = VmcFrames(), []
    for n in range(4):
        body = [osc("/VMC/Ext/Root/Pos", "root", *[0.0] * 6, *[1.0] * 7), bone("Hips", n), bone("Head", n),
                osc("/VMC/Ext/Blend/Val", "笑い", n / 4), osc("/VMC/Ext/Blend/Apply")]
        parts = [clock(n), *body] if time_first else [*body, clock(n)]
        for datagram in {"loose": parts, "bundle": [bundle(*parts)], "halves": [bundle(*parts[:3]), bundle(*parts[3:])],
                         "nested": [bundle(parts[0], bundle(*parts[1:]))]}[packing]:
            packets += frames.feed(datagram)
    packets += frames.flush()
    assert [packet.clock for packet in packets] == [0, 1, 2, 3]
    for n, packet in enumerate(packets):
        assert angles(packet.values["turns", "Head"])[0] == pytest.approx(n, abs=1e-4)
        assert packet.values["shapes", "笑い"] == (n / 4,) and ("turns", "root") in packet.values


def test_vmc_drops_what_is_wrong_and_keeps_the_rest():
    deep = bone("Neck")
    for _ in range(2000):
        deep = bundle(deep)
    wrong = [osc("/VMC/Ext/Bone/Pos", "Spine", 0.0), osc("/VMC/Ext/Bone/Pos", "Chest", *"abcdefg"), bone("Tail"),
             bone("Jaw", math.nan), bone("LeftEye", place=(math.inf, 0, 0)), osc("/other", 1), deep,
             osc("/VMC/Ext/Blend/Val", "A", math.nan), osc("/VMC/Ext/Blend/Apply"), clock(math.nan)]
    (packet,) = VmcFrames().feed(bundle(*wrong, bone("Head"), clock(1)) + struct.pack(">i", -4))
    assert {name for _, name in packet.values} == {"Head"}


STREAMS = {
    "teapot": (Teapot, teapot), "rvc": (Rvc, rvc), "witmotion": (WitMotion, lambda n: witmotion(0x53, n, 0, 0, 0)),
    "text": (TextLines, lambda n: b"%d,0.5,0.5,-0.5,0.5\r\n" % n),
    "glove": (GloveRecords, lambda n: b"S" + bytes([n + 1] * 22) + b"\0"),
    "vmc": (VmcFrames, lambda n: bundle(bone("Head", n), osc("/VMC/Ext/Blend/Val", "A", 1.0),
                                        osc("/VMC/Ext/Blend/Apply"), clock(n))),
    **{f"flock {name}": (lambda name=name: FlockRecords(RECORDS[name], birds=(1,)),
                         lambda n, words=words: bird(*words) + b"\1")
       for name, words in {"position_angles": [9] * 6, "quaternion": [16384] * 4,
                           "matrix": [32767, 0, 0, 0] * 2 + [32767]}.items()}}


@pytest.mark.parametrize("name", [name for name in STREAMS if name != "vmc"])
def test_where_a_stream_is_split_makes_no_difference(name):
    make, record = STREAMS[name]
    data, decoder, chance = b"".join(map(record, range(50))), make(), random.Random(1)
    cuts = [0, *sorted(chance.sample(range(len(data)), 200)), len(data)]
    packets = [packet for at in range(len(cuts) - 1) for packet in decoder.feed(data[cuts[at]:cuts[at + 1]])]
    assert len(packets) == 50 and repr(packets) == repr(make().feed(data)) and decoder.junk == decoder.lost == 0


@pytest.mark.parametrize("name", STREAMS)
def test_fuzzed_bytes_give_only_sound_values_and_the_stream_recovers(name):
    make, record = STREAMS[name]
    decoder, chance = make(), random.Random(2)
    for n in range(1500):
        data = bytearray(record(n % 200))
        for _ in range(chance.randrange(3)):
            at = chance.randrange(len(data) + 1)
            data[at:at + chance.choice((0, 1, 1, 4))] = chance.choice(
                (b"", chance.randbytes(1), chance.randbytes(40), b"\x7f\xc0\0\0", b"\xff" * 4, b"\0", b"e99"))
        for packet in decoder.feed(bytes(data)):
            for (group, _), values in packet.values.items():
                assert len(values) == WIDTHS[group] and all(map(math.isfinite, values))
                assert group != "turns" or math.hypot(*values) == pytest.approx(1)
    decoder.feed(chance.randbytes(20_000))
    decoder.feed(bytes([0x81, *[0x31] * 20_000]))
    assert len(decoder._rest) <= 256
    assert len([packet for n in range(10) for packet in decoder.feed(record(n))]) >= 8
