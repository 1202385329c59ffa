"""The segments that can wear a sensor, by their joints."""

from ...body.skeleton import SIDES

WEARABLE = ("hips", "spine", "chest", "upper_chest", "head", *(
    f"{joint}.{side}" for joint in ("shoulder", "upper_arm", "forearm", "hand", "thigh", "shin", "foot")
    for side in SIDES))
_PLACES = {"hips": "pelvis", "spine": "lower back", "chest": "middle back", "upper_chest": "upper back"}


def worn_on(joint: str) -> str:
    """In the performer's words: `Left Upper Arm`."""
    name, _, side = joint.partition(".")
    return ({"L": "left ", "R": "right ", "": ""}[side] + _PLACES.get(name, name).replace("_", " ")).title()
