"""Makes a troupe, and a lesson, of the animator's own scene."""

from collections.abc import Iterable, Iterator

import numpy as np

from ...body.plane import flat
from ...errors import Refusal
from ...mind.learning.arena import Arena
from ...mind.learning.episodes import Lesson
from ...mind.learning.goal import Goal
from ...mind.learning.troupe import State, Troupe
from ...mind.outlook import travels
from ...mind.tree import Branch, Node, steps_of
from ...motion.gait import WALK_SPEED
from ...world.steering import TICK
from ...world.surface.walls import DROP, SOLID
from ...world.walkable import Walkable
from ..avoidance.bodies import BODY
from ..stage import Role, Stage

EYES = 1.4  # reference metres above the floor
STOREY = 1.2  # metres: walls further above or below are another floor's


def goals_of(stage: Stage) -> Iterator[tuple[str, Goal]]:
    """Each Goal node with the name of whoever is to act it, in running order, and then those of its events."""
    for role in stage.roles:
        nodes: list[tuple[str, Node]] = [(role.name, tree) for tree in (*stage.deeds.get(role.name, ()), role.tree)]
        while nodes:
            who, node = nodes.pop()
            who = node.inflictor if isinstance(node.inflictor, str) else who
            if isinstance(node, Goal):
                yield who, node
            nodes += [(who, child) for child in reversed(node.children)] if isinstance(node, Branch) else []


def unit_of(stage: Stage, role: Role) -> float:
    """World units to a metre. A doll or a giant lives in a world of its own size."""
    metre = 1 / stage.metres_per_unit
    return metre if 0.25 < role.scale.size / metre < 2.5 else role.scale.size


def marks_of(stage: Stage, unit: float) -> State:
    """Rows are those of the director's world."""
    place = [complex(*role.mark.position[:2]) for role in stage.roles]
    place += [target.place[0] for target in stage.targets.values()]
    heading = [role.mark.heading for role in stage.roles] + [0.0] * len(stage.targets)
    return State.of(np.array(place) / unit, np.array(heading), np.zeros(len(place)))


def arena_of(stage: Stage, role: Role, around: np.ndarray, floor: float, unit: float) -> Arena:
    walkable, walls = Walkable(stage.ground, unit, floor), np.zeros((0, 2), complex)
    if len(stage.ground) and not walkable.is_plain:
        found = walkable.walls()
        near = (found.low < floor + STOREY * unit) & (found.high > floor - STOREY * unit)
        walls = np.c_[found.start, found.end][np.isin(found.kind, (SOLID, DROP)) & near]
    return Arena(walls / unit, _section(stage.ground, floor + EYES * role.scale.size) / unit, around)


def troupe_of(stage: Stage, arena: Arena, unit: float, goals: Iterable[tuple[str, Goal]]) -> Troupe:
    """Whoever has several goals counts with the first."""
    members = []
    for role in stage.roles:
        size, walks = role.scale.size / unit, any(map(travels, steps_of(role.tree)))
        members.append((size, role.scale.tempo, BODY * size + 0.5 * role.body.overhang / unit, 0.0,
                        walks * WALK_SPEED * size / role.scale.tempo))
    for target in stage.targets.values():
        speeds = np.abs(np.diff(target.place)) / TICK / unit
        members.append((target.size / unit or 1.0, 1.0, BODY * target.size / unit,
                        (target.half.real + target.half.imag) / 2 / unit,
                        speeds[speeds > 0.05].mean() if (speeds > 0.05).any() else 0.0))
    names, first = [*(role.name for role in stage.roles), *stage.targets], dict(reversed(list(goals)))
    return Troupe(arena, unit, np.array(names, object), np.array([first.get(name) for name in names], object),
                  *np.array(members).T)


def lesson_of(stage: Stage, name: str, tree: str, key: str) -> Lesson:
    """For the Goal node `key` of a tree, as acted by that character, or else by whoever does act it."""
    goals = list(goals_of(stage))
    roles = {role.name: role for role in stage.roles}
    own = [(who, goal) for who, goal in goals if (goal.tree, goal.key) == (tree, key) and who in roles]
    if not own:
        raise Refusal(f'No unlocked character acts "{key}" in "{tree}". '
                      "Link it to the Root, unmute it, or turn off Lock")
    name, goal = next((pair for pair in own if pair[0] == name), own[0])
    if not goal.senses:
        raise Refusal(f'"{goal.name}" in "{tree}" only saves effort, so there is nothing to learn. Add another wish')
    role = roles[name]
    unit = unit_of(stage, role)
    marks, names = marks_of(stage, unit), [*roles, *stage.targets]
    around = marks.place[[row for row, each in enumerate(names) if each in {name, *goal.names}], 0]
    troupe = troupe_of(stage, arena_of(stage, role, around, role.mark.position[2], unit), unit, [(name, goal), *goals])
    rows = troupe.around(troupe.rows[name], marks.place[:, 0])
    return Lesson(troupe.take(rows), marks.take(rows, axis=0))


def _section(triangles: np.ndarray, height: float) -> np.ndarray:
    """(n, 2): where the triangles cross that height."""
    above = triangles[..., 2] > height
    triangles = triangles[above.any(axis=1) & ~above.all(axis=1)]
    start, end = triangles, np.roll(triangles, -1, axis=1)
    crosses = (start[..., 2] > height) != (end[..., 2] > height)
    start, end = start[crosses], end[crosses]
    points = start + (end - start) * ((height - start[:, 2]) / (end[:, 2] - start[:, 2]))[:, None]
    return flat(points).reshape(-1, 2)
