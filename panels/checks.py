"""Check Scene's list."""


import bpy

from ..addon.blender.wording import counted
from .base import fault, paragraph

MOST_SHOWN = 30


def draw_problems(layout: bpy.types.UILayout, context: bpy.types.Context) -> None:
    problems, row = context.scene.personae.checks.problems, layout.row()
    stops = sum(problem.stops for problem in problems)
    counts = [counted(count, word) for count, word in ((stops, "fault"), (len(problems) - stops, "warning")) if count]
    row.label(text=f"Checked: {', '.join(counts) or 'nothing is wrong'}", icon="NONE" if problems else "CHECKMARK")
    row.operator("personae.hide_problems", text="", icon="X", emboss=False)
    for index, problem in enumerate(problems[:MOST_SHOWN]):
        if problem.stops:
            box = fault(layout, context, problem.text)
        else:
            paragraph(box := layout.box(), context, problem.text, "INFO")
        if culprit := problem.node or problem.event or problem.object:
            box.operator("personae.select_culprit", text=f'Select "{culprit}"', translate=False,
                         icon="RESTRICT_SELECT_OFF").index = index
    if len(problems) > MOST_SHOWN:
        layout.label(text=f"And {len(problems) - MOST_SHOWN} more")
    if stops:
        paragraph(layout, context, "Mend the faults, and check again to rehearse the shot")
