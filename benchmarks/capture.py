"""Records 16 birds at 120 Hz over a pseudo-terminal, and 55 VMC bones at 60 Hz over UDP, across a 250 ms stall.

The targets: no sample is lost, a tick at 60 a second takes under 4 ms to read, journal and pose, and ten minutes
become an action in under 3 s. Beside them stands what a socket with the default buffer loses. Exits with 1 on a miss.
"""

import math
import os
import socket
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress

import bpy
import numpy as np

import personae
from personae.addon.blender.recording.studio import Studio
from personae.addon.blender.recording.tasks import record_at_once
from personae.addon.blender.takes.make import make_take
from personae.addon.capture.converter.layouts import layouts
from personae.addon.capture.log import TIMING, Log
from personae.addon.capture.session import Input
from personae.addon.capture.simulated import encoders, gear
from personae.addon.capture.simulated.flock import Birds
from personae.addon.capture.wires import vmc
from personae.addon.capture.wires.flock import RECORDS, FlockRecords
from personae.addon.capture.wires.packet import Decoder
from personae.addon.progress import finish

SECONDS, STALL_AT, STALL, TICKS = 6, 3.0, 0.25, 60
MOST_TICK, MOST_KEYING, LONG_TAKE = 0.004, 3.0, 600


def acted(worn: gear.Gear, rate: int) -> list[bytes]:
    """The simulated performer's whole routine."""
    worn.performer.hold(0.0, "")
    counts = np.arange(19 * rate)
    return worn.encode(worn.performer.poses(counts / rate), counts)


def loose(bundle: bytes) -> list[bytes]:
    """A datagram to a message, which fills a buffer soonest, and with the three bones that no body joint has."""
    messages = [encoders.osc_message(vmc.BONE, bone, *[0.0] * 6, 1.0) for bone in ("Jaw", "LeftEye", "RightEye")]
    at = 16
    while at < len(bundle):
        size = int.from_bytes(bundle[at:at + 4], "big")
        messages.append(bundle[at + 4:at + 4 + size])
        at += 4 + size
    return messages


def live(source: str, address: str, rate: int, send: Callable[[Studio, int], None], tracks: int) -> bool:
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.personae.add_character(name="Ann")
    studio = Studio(bpy.context.scene, [Input("Ann", source, address)])
    studio.task = record_at_once(studio, 2 * SECONDS)
    studio.advance_task()
    send(studio, 0)
    start, sent, costs, reading, evaluating = time.monotonic(), 1, [], [], []
    for tick in range(1, (SECONDS + 1) * TICKS):
        time.sleep(max(start + tick / TICKS - time.monotonic(), 0))
        while sent < min(tick * rate / TICKS, SECONDS * rate):
            send(studio, sent)
            sent += 1
        if STALL_AT < tick / TICKS <= STALL_AT + STALL:
            continue
        before = time.process_time()
        studio.drain()
        read = time.process_time()
        studio.show()
        posed = time.process_time()
        bpy.context.view_layer.update()
        if 1 < tick / TICKS <= SECONDS:
            costs.append(posed - before)
            reading.append(read - before)
            evaluating.append(time.process_time() - posed)
    raw = studio.recording.logs["Ann"].raw(studio.session.feeds["Ann"].kind)
    studio.close()
    kept = sum(len(track.times) for name, track in raw.turns.items() if name != "root")
    print(f"{source}: {tracks * sent - kept} of {tracks * sent:,} samples lost")
    print(f"{source}: a tick takes {1e3 * np.mean(costs):.2f} ms, 95 % under {1e3 * np.percentile(costs, 95):.2f} "
          f"(at most {1e3 * MOST_TICK:.0f}), the longest {1e3 * max(costs):.1f}. "
          f"Of it {1e3 * np.mean(reading):.2f} is reading. "
          f"Blender then deforms the skin in {1e3 * np.mean(evaluating):.1f} ms")
    return kept == tracks * sent and np.percentile(costs, 95) < MOST_TICK


def keyed(kind: str, decoder: Decoder, samples: list[bytes], rate: int) -> bool:
    log, decoded = Log(), [decoder.feed(sample) for sample in samples]
    for n in range(LONG_TAKE * rate):
        for packet in decoded[n % len(decoded)]:
            timed = packet if math.isnan(packet.clock) else packet._replace(clock=n / rate)
            log.add((1, packet.stream), timed, math.ceil(n * TICKS / rate) / TICKS)
    assert all(len(columns[TIMING]) == 4 * LONG_TAKE * rate for columns in log.streams.values())
    before = time.process_time()
    finish(make_take(bpy.data.objects["Ann"], bpy.context.scene, log.raw(kind)))
    seconds = time.process_time() - before
    print(f"{kind}: ten minutes become an action in {seconds:.2f} s (at most {MOST_KEYING:.0f})")
    return seconds < MOST_KEYING


def sensors() -> bool:
    birds, (far, near), samples = Birds(layouts()["sixteen"].joints), os.openpty(), []
    os.set_blocking(far, False)

    def send(studio: Studio, n: int) -> None:
        while not birds.sending:
            studio.drain()
            time.sleep(0.01)
            with suppress(BlockingIOError):
                os.write(far, birds.hear(os.read(far, 999)))
        if not samples:
            samples.extend(acted(birds, 120))
        with suppress(BlockingIOError):  # as on a wire, what finds no room is lost
            os.write(far, samples[n])

    met = live("flock", os.ttyname(near), 120, send, 16)
    return met & keyed("sensors", FlockRecords(RECORDS["position_angles"], 144, tuple(range(1, 17))), samples, 120)


def bones() -> bool:
    frames = [loose(bundle) for bundle in acted(gear.Tracker({}), 60)]
    with socket.socket(type=socket.SOCK_DGRAM) as sender, socket.socket(type=socket.SOCK_DGRAM) as plain:
        plain.bind(("127.0.0.1", 0))
        plain.setblocking(False)
        stalled = [message for frame in frames[:round(STALL * 60)] for message in frame]
        for message in stalled:
            sender.sendto(message, plain.getsockname())
        with suppress(BlockingIOError):
            while plain.recv(999):
                stalled.pop()
        print(f"a socket with the default buffer loses {len(stalled)} messages in the stall")

        def send(studio: Studio, n: int) -> None:
            for message in frames[n]:
                sender.sendto(message, studio.session.feeds["Ann"].ports[0].bound)

        met = live("vmc", "127.0.0.1:0", 60, send, 55)
    return met & keyed("vmc", vmc.VmcFrames(), list(map(encoders.osc_bundle, frames)), 60)


def main() -> int:
    personae.register()
    print(f"Blender {bpy.app.version_string}")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["BLENDER_USER_DATAFILES"] = folder  # for the journals
        return int(not (bones() & (sensors() if hasattr(os, "openpty") else True)))


if __name__ == "__main__":
    sys.exit(main())
