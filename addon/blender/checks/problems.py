"""Check Scene: all that would stop a bake, and if nothing would, all that a rehearsal warns of."""

from bpy.types import Scene

from ...progress import Work
from .faults import find_faults
from .problem import Problem
from .rehearsal import rehearse


def find_problems(scene: Scene) -> Work[list[Problem]]:
    """Those that stop the bake come first."""
    problems = list(find_faults(scene))
    if not any(problem.stops for problem in problems):
        problems += yield from rehearse(scene)
    by_text = {problem.text: problem for problem in sorted(problems, key=lambda problem: problem.stops)}
    return sorted(by_text.values(), key=lambda problem: not problem.stops)
