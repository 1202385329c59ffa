"""A rig that follows a live performer. Nothing is keyed, and closing gives its pose back."""

from collections.abc import Hashable
from contextlib import suppress
from operator import attrgetter

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Quaternion

from ...body.body import Poses
from ...body.rig.instant import InstantFit
from ...body.rig.mapping import field_of
from ...body.rig.turns import rotation_path
from ...capture.cleanup.retarget import on_body, on_mark
from ...capture.converter.convert import Converter
from ...capture.converter.wearable import WEARABLE
from ...capture.raw import SENSORS, Frame
from ...motion.gait import reference_body
from .. import loans
from ..output import pose_values
from ..rigs.fitting import read_fit
from ..shapes.faces import face_curves, face_of
from .sensors import calibration_for
from .settings import check_human, for_parts, parts_of

_WORN = attrgetter(*map(field_of, WEARABLE))


class Puppet:
    """It keeps names, not references, so it may outlive an undo."""

    def __init__(self, rig: Object) -> None:
        check_human(rig)
        self._name = rig.name
        self._fitted: tuple = ()
        self._converted: Hashable = None
        self._bones_before: pose_values.Values = {}
        self._shapes_before: dict[tuple[str, str], float] = {}
        self._face: dict[str, dict[str, str]] = {}
        self._shown: tuple[Poses, dict[str, np.ndarray]] | None = None
        self._fit_to(rig)
        bpy.app.handlers.frame_change_post.append(self._show_again)

    def show(self, rig: Object, frame: Frame) -> Poses:
        """Returns the pose in the world."""
        self._name = rig.name
        self._fit_to(rig)
        settings = rig.personae.capture
        sensors = (frozenset(frame.turns), _WORN(settings.sensors)) if frame.kind == SENSORS else ()
        if self._converted != (converted := (frame.kind, settings.calibration, sensors)):
            self._converter = Converter(frame.kind, calibration_for(rig, frame.kind, frame.turns, lambda: frame))
            self._converted = converted
        captured, fit = self._converter.follow(frame), self._fit
        poses = on_mark(on_body(captured.poses, captured.body, self._body, settings.clear_arms), fit.body, fit.mark)
        self._shown = poses, dict(captured.shapes) if "face" in self._parts else {}
        self._pose(rig, *self._shown)
        return poses

    def close(self) -> None:
        with suppress(ValueError):  # loading a file drops handlers, and the pose went with the old file
            bpy.app.handlers.frame_change_post.remove(self._show_again)
            self._give_back()

    def _fit_to(self, rig: Object) -> None:
        fitted = parts_of(rig), rig.matrix_world.copy(), len(rig.pose.bones), rig.as_pointer()
        if fitted == self._fitted:
            return
        self._give_back()
        self._parts = parts_of(rig)
        self._fit = fit = for_parts(read_fit(rig), self._parts)
        self._instant, self._body = InstantFit(fit), reference_body(fit.body)
        self._face = {mesh.name: keys for mesh, keys in face_of(rig).items()}
        turned, find = self._instant.turned, rig.pose.bones.find
        self._plain = np.flatnonzero([fit.modes[bone] == "QUATERNION" for bone in turned])
        self._plain_bones = np.array([find(turned[row]) for row in self._plain], int)
        self._others = [(row, find(bone), fit.modes[bone]) for row, bone in enumerate(turned)
                        if fit.modes[bone] != "QUATERNION"]
        self._moved_bones = [find(bone) for bone in self._instant.moved]
        fixed = {(each.bone, each.path, each.custom): each.values[0].tolist() for each in fit.fixed}
        self._bones_before = pose_values.read(rig, [
            *fixed, *((bone, rotation_path(fit.modes[bone]), False) for bone in turned),
            *((bone, "location", False) for bone in self._instant.moved),
            *((knee.control, "scale", False) for knee in fit.knees)])
        loans.lend_pose(rig, "capture", self._bones_before)
        for mesh in filter(None, map(_shaped, self._face)):
            loans.lend_shapes(mesh.data.shape_keys, "capture")
        pose_values.write(rig, {each: type(self._bones_before[each])(value[0]) if each[2] else value
                                for each, value in fixed.items()})
        self._fitted = fitted

    def _pose(self, rig: Object, poses: Poses, shapes: dict[str, np.ndarray]) -> None:
        (turns, locations), bones = self._instant.values(poses), rig.pose.bones
        for path, rows, values in (("rotation_quaternion", self._plain_bones, turns[self._plain]),
                                   ("location", self._moved_bones, locations)):
            column = np.empty((len(bones), values.shape[1]), np.float32)
            bones.foreach_get(path, column.ravel())
            column[rows] = values
            bones.foreach_set(path, column.ravel())
        for row, bone, mode in self._others:
            turn = Quaternion(turns[row])
            value = (turn.angle, *turn.axis) if mode == "AXIS_ANGLE" else turn.to_euler(mode)
            setattr(bones[bone], rotation_path(mode), value)
        for knee, stretch in self._fit.knees.items():
            bones[knee.control].scale = knee.channel(poses, stretch).values[0]
        rig.update_tag(refresh={"DATA"})
        if shapes:
            face = {mesh: keys for name, keys in self._face.items() if (mesh := _shaped(name))}
            for mesh, curves in face_curves(face, shapes).items():
                blocks, owner = mesh.data.shape_keys.key_blocks, mesh.name
                for name, values in curves.items():
                    if block := blocks.get(name):
                        self._shapes_before.setdefault((owner, name), block.value)
                        block.value = values[0]

    def _show_again(self, _scene: bpy.types.Scene, _depsgraph: bpy.types.Depsgraph) -> None:
        """The rig's action has just posed it for the new frame."""
        rig = bpy.data.objects.get(self._name)
        if self._shown and rig and rig.pose and self._fitted[2:] == (len(rig.pose.bones), rig.as_pointer()):
            self._pose(rig, *self._shown)

    def _give_back(self) -> None:
        rig = bpy.data.objects.get(self._name)
        if rig is not None and rig.pose is not None and self._bones_before:
            pose_values.write(rig, self._bones_before)
        for (mesh, name), value in self._shapes_before.items():
            if (found := _shaped(mesh)) and (block := found.data.shape_keys.key_blocks.get(name)):
                block.value = value
        meshes = filter(None, map(_shaped, self._face))
        loans.forget(filter(None, [rig, *(mesh.data.shape_keys for mesh in meshes)]), "capture")
        self._bones_before, self._shapes_before, self._shown = {}, {}, None


def _shaped(name: str) -> Object | None:
    mesh = bpy.data.objects.get(name)
    return mesh if mesh and mesh.type == "MESH" and mesh.data.shape_keys else None
