"""What is recorded from, and how: `Scene.personae.recording`."""

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ...capture.captured import LONGEST_RECORDING
from ...capture.devices import SIMULATED_SOURCE, SOURCES, Options
from ...capture.devices.flock import MOST_BIRDS
from ...capture.wires.flock import HEMISPHERES, RECORDS
from ..cast import is_character

FORMAT_VERSION = 1

REAL_SOURCES = [(name, each.label, each.description, number) for number, (name, each) in enumerate(SOURCES.items())]
ALL_SOURCES = [*REAL_SOURCES, (SIMULATED_SOURCE, "Simulated Performer", "Try it all without hardware", 1000)]


class CaptureSource(bpy.types.PropertyGroup):
    def _forget_address(self, _context: bpy.types.Context) -> None:
        """A serial port is no use to VMC, nor its address to the others."""
        is_for_vmc = ":" in self.address and "://" not in self.address
        if self.source in SOURCES and SOURCES[self.source].is_serial == is_for_vmc:
            self.address = SOURCES[self.source].default_address

    source: EnumProperty(
        name="Source", description="The kind of device", items=ALL_SOURCES, options=set(), update=_forget_address)
    address: StringProperty(
        name="Address", default=SOURCES["vmc"].default_address,
        description="A serial port's name, or for VMC the address and port to listen on: 127.0.0.1 hears this computer "
                    "only, and 0.0.0.0 your network too. Part several with commas")
    imitates: EnumProperty(
        name="Wears", description="The device whose wire format it speaks", items=REAL_SOURCES, options=set())
    character: PointerProperty(
        name="Character", description="Who follows this source. Empty for the active character",
        type=bpy.types.Object, poll=lambda _self, obj: is_character(obj))
    baud: IntProperty(
        name="Baud Rate", description="Bits a second, as set on the device. With 0 an IMU's is searched for, and any "
                                      "other device's is 115200", min=0, max=4_000_000, options=set())
    rate: FloatProperty(
        name="Rate (Hz)", description="Samples a second, for a device that has no clock. With 0 it is measured",
        min=0, max=2000, precision=1, options=set())
    birds: IntProperty(
        name="Birds", description="How many have sensors. With 0 the flock is asked", min=0, max=MOST_BIRDS,
        options=set())
    record: EnumProperty(
        name="Record", description="What each bird sends. Longer records need a higher baud rate", options=set(),
        items=[(name, name.replace("_", " and ").capitalize(), f"{2 * record.words} bytes a bird")
               for name, record in RECORDS.items()])
    inches: EnumProperty(
        name="Range", description="The farthest position that a bird can report", options=set(),
        items=[("0", "As Set", "Ask the flock"), ("36", "36 in", "0.9 m"), ("72", "72 in", "1.8 m"),
               ("144", "144 in", "3.7 m, with an extended-range transmitter")])
    hemisphere: EnumProperty(
        name="Hemisphere", description="The side of the transmitter on which the performer stays", options=set(),
        items=[(name, name.title(), f"The {name} half of the field") for name in HEMISPHERES])
    polled: BoolProperty(
        name="Point Mode", options=set(),
        description="Ask for each record, in place of a stream. It is slower, and pauses while Blender is busy")
    side: EnumProperty(
        name="Hand", description="The hand that wears the glove", options=set(),
        items=[("R", "Right", "The right hand"), ("L", "Left", "The left hand")])
    gain: FloatProperty(
        name="Gain", description="Degrees of bend for each step of a sensor. Raise it if a fist doesn't close",
        default=Options.gain, min=0.1, max=3, options=set())


class RecordingSettings(bpy.types.PropertyGroup):
    version: IntProperty(options={"HIDDEN"})  # 0 until something has been connected
    first: PointerProperty(type=CaptureSource)
    more: CollectionProperty(type=CaptureSource)
    follow: BoolProperty(
        name="Follow", description="Show the performer on the rig. Turn it off to see the rig's own animation",
        default=True, options=set())
    countdown: IntProperty(
        name="Countdown (s)", description="Seconds to get into place before calibrating or recording", default=3,
        min=0, max=60, options=set())
    seconds: FloatProperty(
        name="Duration", description="Stop by itself after this many seconds. At zero it goes on until you stop it",
        unit="TIME_ABSOLUTE", min=0, max=LONGEST_RECORDING, step=100, precision=1, options=set())
    in_range: BoolProperty(
        name="Play the Scene", options=set(),
        description="Record over the frame range, or the preview range if that is on, while the scene plays")

    @property
    def sources(self) -> list[CaptureSource]:
        return [self.first, *self.more]


CLASSES = (CaptureSource, RecordingSettings)
ON_SCENE = {"recording": RecordingSettings}
