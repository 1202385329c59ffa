"""Panels that only hold others. The underscore has them registered before those."""

import bpy

from .base import SidebarPanel


class Group(SidebarPanel):
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, _context: bpy.types.Context) -> None:
        pass


class PERSONAE_PT_set(Group):
    bl_label = "Props, Places and Crowds"
    bl_description = "What the cast moves among: props, places, traffic and crowds"
    bl_order = 40


class PERSONAE_PT_plans(Group):
    bl_label = "Events and Learning"
    bl_description = "Let characters work out for themselves what to do"
    bl_order = 50


class PERSONAE_PT_library(Group):
    bl_label = "Motions and Clips"
    bl_description = "Make motions of your own, and bring in actions"
    bl_order = 60


CLASSES = (PERSONAE_PT_set, PERSONAE_PT_plans, PERSONAE_PT_library)
