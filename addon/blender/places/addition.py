"""Gives a bake the scene's places."""

from dataclasses import replace
from functools import partial

import bpy

from ...stage.places.system import Places
from ...stage.stage import Stage
from ..addition import Addition
from ..read_clips import read_clip
from .read import read_places


class PlacesAddition(Addition):
    def read(self, stage: Stage) -> Stage:
        layer = bpy.context.view_layer if bpy.context.scene == self.scene else self.scene.view_layers[0]
        survey = read_places(self.scene, layer.depsgraph, stage.ground)
        if survey is None:
            return stage
        keys = {lure.clip for lure in survey.clips}
        actions, objects = ({each.name_full: each for each in found} if keys else {}
                            for found in (bpy.data.actions, bpy.data.objects))
        clips = {key: read_clip(actions[key[0]], objects[key[1]], self.scene) for key in sorted(keys)}
        roles = [replace(role, clips={**role.clips, **clips}) if role.body.kind == "human" else role
                 for role in stage.roles]
        return replace(stage, roles=roles, ground=survey.ground,
                       systems=(partial(Places, survey.walkable, survey.clips), *stage.systems))
