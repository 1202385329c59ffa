"""Props without a scene."""

import numpy as np

from personae.addon.body.rotation import Z, about
from personae.addon.stage.props.paths import prop_path
from personae.addon.world.props.prop import Placement, Prop
from personae.addon.world.targets import Target


def boxed(name, centre, size, kind="portable", yaw=0.0, **details):
    """A target and a prop that keep still."""
    half = np.array(size, float) / 2
    target = Target("solid", np.array([complex(*centre[:2])]), np.array([yaw]), np.array([float(centre[2])]), half[2],
                    complex(*half[:2]))
    return target, Prop(name, kind, Placement(np.array([centre], float), about(Z, [yaw])), half, **details)


def paths(parts, seconds):
    by_name = {part.role.name: part for part in parts}
    return {name: prop_path(thing, by_name, seconds) for name, thing in parts[0].props.things.items()}
