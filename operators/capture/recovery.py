"""Recordings that never became takes."""

from pathlib import Path

import bpy
from bpy.props import StringProperty

from ...addon.blender.recording import connection
from ...addon.errors import Refusal
from ...addon.progress import Work
from ..base import GuardedOperator, LongOperator


class JournalOperator(GuardedOperator):
    journal: StringProperty(name="Journal", description="Its file's name. Empty for the newest", options={"SKIP_SAVE"})

    @classmethod
    def require(cls, _context: bpy.types.Context) -> None:
        if connection.studio and connection.studio.recording:
            raise Refusal("A recording is under way. Press Stop first")
        if not connection.orphans():
            raise Refusal("Every recording has become a take, so there is none to recover. Press Record for another")

    def path(self) -> Path:
        path = next((path for path in connection.orphans() if self.journal in ("", path.name)), None)
        if path is None:
            raise Refusal(f'There is no journal "{self.journal}" in {connection.journal_folder()}. Leave the name out')
        return path


def _delete(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise Refusal(f"{path} can't be deleted: {error.strerror}. Another Blender may be recording to it") from error


class PERSONAE_OT_recover_take(LongOperator, JournalOperator):
    """Make a take of a recording that was cut short, as by a crash"""

    bl_idname = "personae.recover_take"
    bl_label = "Recover Take"

    def work(self, context: bpy.types.Context) -> Work[list[str]]:
        from ...addon.blender.recording.keep import recover

        path = self.path()
        warnings = yield from recover(context, path)
        if connection.studio:
            context.scene.personae.recording.follow = False
        connection.messages.clear()
        try:
            _delete(path)
        except Refusal as refusal:  # the take is made all the same
            warnings.append(str(refusal))
        return warnings


class PERSONAE_OT_discard_journal(JournalOperator):
    """Delete this recording for good"""

    bl_idname = "personae.discard_journal"
    bl_label = "Discard Recording"
    bl_options = set()

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        return context.window_manager.invoke_confirm(self, event, message="It can't be brought back",
                                                     confirm_text="Discard")

    def run(self, _context: bpy.types.Context) -> None:
        _delete(self.path())


CLASSES = (PERSONAE_OT_recover_take, PERSONAE_OT_discard_journal)
