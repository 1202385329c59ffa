"""Changes to an assembly. Each returns a new one."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from ...errors import Refusal
from .. import parts
from ..anatomy import ANGLES, limits
from .assembly import Assembly, Library, Phase, Primitive, Use, unfold

Move = Primitive | Use


def used_names(assembly: Assembly) -> list[str]:
    return sorted({move.name for phase in assembly.phases for move in phase.moves if isinstance(move, Use)})


def used_by(assembly: Assembly, library: Library) -> list[Assembly]:
    """All of `library` that it uses, however deep, each after what that uses."""
    found: dict[str, Assembly] = {}
    seen = {assembly.name}

    def visit(user: Assembly) -> None:
        for name in used_names(user):
            if name in library and name not in seen:
                seen.add(name)
                visit(library[name])
                found[name] = library[name]

    visit(assembly)
    return list(found.values())


def renaming_uses(assembly: Assembly, names: Mapping[str, str]) -> Assembly:
    def renamed(move: Move) -> Move:
        return replace(move, name=names.get(move.name, move.name)) if isinstance(move, Use) else move

    if all(old == new for old, new in names.items()):
        return assembly
    return replace(assembly, phases=tuple(replace(p, moves=tuple(map(renamed, p.moves))) for p in assembly.phases))


def require_free_form(assembly: Assembly) -> None:
    if not assembly.is_free_form:
        raise Refusal(f'"{assembly.label}" decides for itself which phase comes when, and on which side. '
                      "Change the moves and times of its phases instead")


def mirrored(assembly: Assembly) -> Assembly:
    require_free_form(assembly)
    phases = tuple(replace(phase, moves=tuple(move.mirrored() for move in phase.moves)) for phase in assembly.phases)
    return replace(assembly, phases=phases, parts=parts.mirrored(assembly.parts))


def with_phase(assembly: Assembly, index: int, **changes: Any) -> Assembly:
    phases = assembly.phases
    return replace(assembly, phases=(*phases[:index], replace(phases[index], **changes), *phases[index + 1:]))


def adding_phase(assembly: Assembly, after: int) -> Assembly:
    """It has no moves, so it holds the pose of the one before."""
    require_free_form(assembly)
    phases, (first, last) = assembly.phases, assembly.loop
    names = (f"phase {number}" for number in range(len(phases) + 1, 2 * len(phases) + 2))
    new = Phase(next(name for name in names if name not in [phase.name for phase in phases]), 0.5)
    return replace(assembly, phases=(*phases[:after + 1], new, *phases[after + 1:]),
                   loop=(first + (first > after), last + (last > after)))


def removing_phase(assembly: Assembly, index: int) -> Assembly:
    require_free_form(assembly)
    phases, (first, last) = assembly.phases, assembly.loop
    if len(phases) == 1:
        raise Refusal(f'This is the only phase of "{assembly.label}". Add another first')
    last = max(last - (last >= index), 0)
    first = min(first - (first > index), last)
    return replace(assembly, phases=phases[:index] + phases[index + 1:], loop=(first, last))


def swapping_phases(assembly: Assembly, one: int, other: int) -> Assembly:
    require_free_form(assembly)
    phases = list(assembly.phases)
    if not 0 <= other < len(phases):
        raise Refusal(f'"{phases[one].name}" is already the {"first" if other < 0 else "last"} phase')
    phases[one], phases[other] = phases[other], phases[one]
    return replace(assembly, phases=tuple(phases))


def with_move(assembly: Assembly, phase: int, index: int, move: Move | None) -> Assembly:
    """None removes it, and an index past the end adds it."""
    moves = assembly.phases[phase].moves
    return with_phase(assembly, phase, moves=(*moves[:index], *filter(None, [move]), *moves[index + 1:]))


def charting(assembly: Assembly, moves: Iterable[Move], library: Library) -> Assembly:
    """With the parts that `moves` move no longer unused."""
    joints = {move.joint for phase in unfold((Phase("", 1, tuple(moves)),), library) for move in phase.moves
              if isinstance(move, Primitive)}
    chart = dict(assembly.parts)
    for part in sorted(set(map(parts.part_of, joints))):
        chart.setdefault(part, "optional" if part in ("trunk", "head") else "essential")
    return replace(assembly, parts=chart)


def with_goal(move: Primitive, axis: str, value: float | None, kind: str) -> Primitive:
    """Held inside the joint's limits. None leaves that axis to whatever else moves it."""
    if value is None:
        return replace(move, goal={other: old for other, old in move.goal.items() if other != axis})
    least, most = limits(move.joint, axis, kind)
    return replace(move, goal={**move.goal, axis: round(min(max(value, least), most), 3)})


def new_primitive(assembly: Assembly, phase: int, joint: str) -> Primitive:
    """It starts where the earlier phases leave the joint."""
    goal = {axis: 0.0 for axis in ANGLES if any(limits(joint, axis, assembly.kind))}
    for move in (move for each in assembly.phases[:phase + 1] for move in each.moves):
        if isinstance(move, Primitive) and move.joint == joint and not move.at:
            goal |= move.goal
    return Primitive(joint, goal)
