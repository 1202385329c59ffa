"""The sources that can be recorded. One is a `Device` in SOURCES: its menu entry, tooltip and settings follow."""

from .device import Device, Options
from .flock import Flock
from .glove import CyberGlove
from .imu import AnyImu, RvcImu, TeapotImu, TextImu, WitMotionImu
from .vmc import Vmc

__all__ = ["SIMULATED_SOURCE", "SOURCES", "Device", "Options"]

SIMULATED_SOURCE = "simulated"  # stands in for any of the others

# Add at the end, since a .blend stores the place in this order.
SOURCES: dict[str, type[Device]] = {
    device.source: device for device in (Vmc, AnyImu, TextImu, TeapotImu, RvcImu, WitMotionImu, Flock, CyberGlove)}
