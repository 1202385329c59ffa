"""What the animator can choose of the clean-up."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Cleanup:
    smoothing: float = 0.04  # seconds: wobbles with a shorter period than this are removed, those twice as slow kept
    longest_gap: float = 0.5  # seconds of lost samples that are bridged. Through a longer gap the pose holds
    joint_limits: bool = False
    lock_feet: bool = True
    clear_arms: bool = True  # hanging arms keep outside a broader character's trunk
    thinning: float = 2.0  # times the error that a bake's keys may have. At zero, every frame is keyed
