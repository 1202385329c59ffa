"""Shows the props that characters move, on the delta transforms that a bake would key."""

from dataclasses import replace

import numpy as np
from bpy.types import Object, Scene

from ...body.body import forward_kinematics
from ...stage.live.take import LiveTake
from ...stage.props.paths import between_hands, hand_of
from ...stage.props.props import Held, Thing
from ...world.props.prop import Placement
from ..objects import ancestors
from ..output import pose_values
from ..props.bake import free_props
from ..props.channels import channels, displacement
from ..props.read import Found, turn_path
from ..read.stage import Reading
from ..units import metre_in


class MovedProps:
    def __init__(self, scene: Scene, reading: Reading) -> None:
        self._found, self._metre = reading.props, metre_in(scene)
        self._unbaked = {obj: pose_values.recall(obj) for obj in free_props(scene, reading.rigs)}
        self._grips: dict[Held, Placement] = {}  # of what rides between two hands

    def put_back(self) -> None:
        """Where the animator has them, without an earlier bake's keys or this run's moves."""
        for obj, values in self._unbaked.items():
            for (_, path, _), value in values.items():
                if list(getattr(obj, path)) != value:
                    setattr(obj, path, value)

    def show(self, take: LiveTake) -> None:
        """They must have been put back, and evaluated so."""
        moved: dict[Object, np.ndarray] = {}
        things = [(self._found[name], thing) for name, thing in take.director.props.moved.items()]
        for found, thing in sorted(things, key=lambda each: len(ancestors(each[0].obj))):
            obj = found.obj
            if obj.library is not None:
                continue
            if obj not in self._unbaked:
                self._unbaked[obj] = pose_values.read(obj, [("", "delta_location", False), ("", turn_path(obj), False)])
            now, at = _as_it_is(found), self._placement(thing, take)
            moved[obj] = displacement(now, Placement(at.position[None], at.turn[None]))
            carried = next((moved[each] for each in ancestors(obj) if each in moved), np.eye(4)[None])
            for channel in channels(now, moved[obj], carried, self._metre):
                setattr(obj, channel.path, channel.values[0])

    def _placement(self, thing: Thing, take: LiveTake) -> Placement:
        """The plan knows only roughly where a hand is, so what is held is placed by the pose."""
        message = thing.messages[-1]
        if thing.holder is None or not isinstance(message, Held):
            return thing.at(take.seconds)
        reel, body = take.reels[thing.holder.row], thing.holder.role.body
        assert reel.poses is not None
        index = take.frame - reel.first
        joints = forward_kinematics(body, reel.drift.of_poses(reel.poses[index:index + 1]))
        if not message.both:
            return hand_of(body, message.side, *joints)[0] @ thing.in_hand
        middle = between_hands(*(hand_of(body, side, *joints) for side in "LR"))[0]
        return middle @ self._grips.setdefault(message, middle.inverse @ thing.placement)


def _as_it_is(found: Found) -> Found:
    obj = found.obj
    world, basis, shift, turn, own = (np.array([each], float) for each in (
        obj.matrix_world, obj.matrix_basis, obj.delta_location, getattr(obj, turn_path(obj)),
        obj.matrix_world.decompose()[1].normalized()))
    return replace(found, world=world, basis=basis, shift=shift, turn=turn,
                   frames=Placement((world @ (*found.centre, 1))[:, :3], own))
