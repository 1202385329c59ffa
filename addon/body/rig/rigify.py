"""The controls of a rig that Rigify generated. Its mapping names the DEF bones; the controls follow from those."""

import re
from dataclasses import dataclass

import numpy as np

from ..body import Poses
from ..keys.channel import Channel
from ..rotation import Z, rotate, unit
from ..skeleton import INDEX, SIDES
from .bones import Bones
from .mapping import Mapping

Switches = dict[tuple[str, str], float]  # (bone, custom property) -> value

# Legs on IK with poles and no stretch, arms on FK, everything following its parent, and IK relative to the root.
_LEG = {"IK_FK": 0, "IK_Stretch": 0, "pole_vector": 1, "IK_parent": 1, "pole_parent": 1}
_ARM = {"IK_FK": 1, "FK_limb_follow": 0}
_TORSO = {"neck_follow": 1, "head_follow": 1, "torso_parent": 1}
_BODY_CONTROL = re.compile(
    "(root|torso|hips|chest|neck|head|tweak_spine|spine|shoulder|upper_arm|forearm|hand|palm|f|thumb"
    "|thigh|shin|foot|toe)($|[._])")


@dataclass(frozen=True)
class Knee:
    """Blender's IK starts from the rest pose, and on its way to another bend it scales Rigify's leg by up to 4 %, even
    with stretching off. That moves the knee by 2 cm. As Rigify's own snapping does, scale the thigh's control back."""

    joint: str
    control: str
    rest_bend: float  # degrees

    def channel(self, poses: Poses, ik_stretch: float) -> Channel:
        bend = np.degrees(np.arccos(np.clip(rotate(poses.rotations[:, INDEX[self.joint]], Z)[:, 2], -1, 1)))
        # Fitted to the solver for rest bends of 2 to 35 degrees. Its result does not depend on the leg's size.
        rest = max(self.rest_bend, 1)
        overshoot = np.interp(bend, (12, 20, 30, 45, 60, 80, 100, 145), (0, 0.04, 0.12, 0.33, 0.93, 1.4, 1.5, 1.4))
        percent = 0.97 * np.log(np.maximum(bend, 1) / rest) + overshoot * (1 - 0.37 * np.log(rest / 10))
        scale = 1 / (1 - percent / 100 * min((ik_stretch / 0.1) ** 2, 4))
        return Channel(self.control, "scale", np.repeat(scale[:, None], 3, axis=1), 5e-5)


def is_rigify(bones: Bones, mapping: Mapping) -> bool:
    return bones.rigify and bones.constrained and "torso" in bones and mapping["hips"].startswith("DEF-")


def _named(deforming: str, suffix: str = "") -> str:
    """('DEF-thigh.L', '_fk') -> 'thigh_fk.L'."""
    return re.sub(r"((?:[._-][LR])?(?:\.\d+)?)$", rf"{suffix}\1", deforming.removeprefix("DEF-"), count=1)


def with_poles(bones: Bones, mapping: Mapping) -> Mapping:
    """Rigify's IK bends each knee toward its pole, so that is the knee's true direction."""
    poles = {f"knee_pole.{side}": _named(mapping[f"thigh.{side}"], "_ik_target") for side in SIDES}
    return mapping | {slot: bone for slot, bone in poles.items() if bone in bones}


def controls(bones: Bones, mapping: Mapping) -> dict[str, str]:
    """Each control to key, and the joint whose segment it moves with."""
    found = {"torso": "spine" if "spine" in mapping else "hips"}
    for slot, bone in mapping.items():
        joint, _, side = slot.partition(".")
        if joint in ("thigh", "shin") and _named(mapping[f"foot.{side}"], "_ik") in bones:
            continue
        if joint == "knee_pole":
            found[bone] = f"thigh.{side}"
            continue
        first = {"neck": "neck", "head": "head", "foot": _named(bone, "_ik"), "toe": _named(bone, "_ik")}
        names = (first.get(joint), _named(bone, "_fk"), _named(bone), f"tweak_{_named(bone)}")
        if control := next((name for name in names if name in bones), None):
            found[control] = slot
    return found


def followers(bones: Bones, mapping: Mapping) -> dict[str, str]:
    """Bones that Rigify's own constraints move with a joint's segment, and that controls hang from."""
    found: dict[str, str] = {}
    for slot, bone in mapping.items():
        if slot.startswith(("shoulder", "hand.", "foot.")):
            found |= {bone: slot, f"ORG-{_named(bone)}": slot}
    return {bone: joint for bone, joint in found.items() if bone in bones}


def knees(bones: Bones, mapping: Mapping) -> list[Knee]:
    found = []
    for side in SIDES:
        leg = [mapping[f"{joint}.{side}"] for joint in ("thigh", "shin", "foot")]
        thigh, shin = unit(np.diff(bones.heads(leg), axis=0))
        if (control := _named(leg[0], "_ik")) in bones:
            found.append(Knee(f"shin.{side}", control, float(np.degrees(np.arccos(min(thigh @ shin, 1))))))
    return found


def switches(mapping: Mapping) -> Switches:
    owners = {"torso": _TORSO}
    for side in SIDES:
        owners[_named(mapping[f"thigh.{side}"], "_parent")] = _LEG
        owners[_named(mapping[f"upper_arm.{side}"], "_parent")] = _ARM
    return {(bone, name): value for bone, values in owners.items() for name, value in values.items()}


def body_controls(bones: Bones) -> list[str]:
    """Those that would bend the body if they were left posed: not the face's."""
    return [bone for bone in bones.parents if _BODY_CONTROL.match(bone)]
