"""From the Capture panel's settings to the inputs of a session."""

from typing import Any

import bpy

from ...capture.devices import SIMULATED_SOURCE, SOURCES, Options
from ...capture.session import Input
from ...errors import Refusal
from ..cast import is_character, require_character
from ..guards import check_known
from ..output import bakes
from ..properties.recording import FORMAT_VERSION
from ..rigs.fitting import read_fit
from ..takes.settings import check_human, layout_of, require_parts


def read_inputs(context: bpy.types.Context, source: str = "", address: str = "") -> list[Input]:
    """With a `source`, only that, for the active character. It has the settings of the panel's row for it, if any."""
    settings = context.scene.personae.recording
    check_known(settings.version, FORMAT_VERSION, f'Capture in scene "{context.scene.name}" was set up')
    if source:
        row = next((row for row in settings.sources if row.source == source), None)
        options = _options(row) if row else Options(online=bpy.app.online_access)
        return [Input(_fit_to_record(context, require_character(context)), source, address, options)]
    return [Input(_fit_to_record(context, row.character or require_character(context)), row.source,
                  row.imitates if row.source == SIMULATED_SOURCE else row.address, _options(row))
            for row in settings.sources]


def _options(row: bpy.types.PropertyGroup) -> Options:
    heeded = SOURCES[row.source].settings if row.source in SOURCES else ()
    chosen: dict[str, Any] = {name: int(row.inches) if name == "inches" else getattr(row, name) for name in heeded}
    return Options(online=bpy.app.online_access, **chosen)


def _fit_to_record(context: bpy.types.Context, rig: bpy.types.Object) -> str:
    """Its name. Whatever would refuse the take must do so before the performance."""
    if not is_character(rig) or context.scene.objects.get(rig.name) != rig:
        raise Refusal(f'"{rig.name}" is not a character in this scene. Choose another for its source')
    if rig.mode == "EDIT":
        raise Refusal(f'"{rig.name}" is in Edit Mode, where it can\'t be posed. Go to Object Mode')
    bakes.check_writable(rig)
    check_human(rig)
    require_parts(rig)
    layout_of(rig)
    read_fit(rig)
    return rig.name
