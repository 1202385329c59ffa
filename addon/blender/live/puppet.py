"""Sets a rig's bones to a reel's poses, over whatever its animation has just made of them."""

import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ...body.rig.fit import Fit
from ...body.rig.turns import rotation_path
from ...stage.live.reel import Reel
from ..output import pose_values


class Puppet:
    def __init__(self, rig: Object, fit: Fit, reel: Reel) -> None:
        self.rig, self._fit, self.reel = rig, fit, reel
        self._basis = rig.matrix_basis.copy()
        self._rows = {bone.name: row for row, bone in enumerate(rig.pose.bones)}
        posed = [(bone, path, False) for bone, mode in fit.modes.items() for path in ("location", rotation_path(mode))]
        posed += [(knee.control, "scale", False) for knee in fit.knees]
        posed += [(drive.bone, "scale", False) for drive in fit.drives if drive.carrier is None]
        self.before = pose_values.read(rig, [*posed, *((each.bone, each.path, each.custom) for each in fit.fixed)])
        self._columns: dict[str, np.ndarray] = {}  # (frames, bones, components) by property
        self._switches: list[tuple[str, str, np.ndarray]] = []  # custom properties of bones
        # A drift moves the bones that hang from nothing but the object.
        placed = (Matrix(fit.matrix.tolist()) @ rig.data.bones[drive.bone].matrix_local
                  for drive in fit.drives if drive.carrier is None)
        names = (drive.bone for drive in fit.drives if drive.carrier is None)
        self._roots = [(name, rest, rest.inverted()) for name, rest in zip(names, placed, strict=True)]

    def load(self) -> None:
        """After each refill of the reel."""
        assert self.reel.poses is not None
        bones, channels = self.rig.pose.bones, self._fit.channels(self.reel.poses)
        self._columns, self._switches = {}, []
        for channel in channels:
            if channel.custom:
                self._switches.append((channel.bone, channel.path, channel.values))
                continue
            if channel.path not in self._columns:
                present = np.empty((len(bones), channel.values.shape[1]), np.float32)
                bones.foreach_get(channel.path, present.ravel())
                self._columns[channel.path] = np.tile(present, (len(self.reel.poses.hips), 1, 1))
            self._columns[channel.path][:, self._rows[channel.bone]] = channel.values

    def show(self, frame: int) -> None:
        rig, index, drift = self.rig, frame - self.reel.first, self.reel.drift
        bones = rig.pose.bones
        if rig.matrix_basis != self._basis:
            rig.matrix_basis = self._basis
        for path, values in self._columns.items():
            bones.foreach_set(path, values[index].ravel())
        for name, switch, values in self._switches:
            bones[name][switch] = type(bones[name][switch])(values[min(index, len(values) - 1), 0])
        if drift.angle or drift.shift:
            moved = Matrix.Translation((drift.shift.real, drift.shift.imag, 0)) @ Matrix.Rotation(drift.angle, 4, "Z")
            for name, rest, back in self._roots:
                bones[name].matrix_basis = back @ moved @ rest @ bones[name].matrix_basis
        rig.update_tag(refresh={"DATA"})

    def let_go(self) -> None:
        pose_values.write(self.rig, self.before)
