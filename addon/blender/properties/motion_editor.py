"""`Scene.personae_motions`: what the Motions panel has chosen, and its fields."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import bpy
from bpy.props import BoolProperty, FloatProperty, FloatVectorProperty, IntProperty, PointerProperty, StringProperty

from ...errors import Refusal
from ...motion.assemblies.assembly import Assembly, Library, Phase, Primitive, Use, of_kind
from ...motion.landmarks import ELBOW, LANDMARKS
from ...motion.parts import PARTS
from ..motion_editor.fields import axis_fields, choice, field, field_choice
from ..motion_editor.words import Item, active_kind, menu_items, move_label

NEEDS = (("essential", "Essential", "It can't do without this part, so nothing beside it may need the same"),
         ("optional", "Optional", "It moves this part unless something beside it needs it"),
         ("unused", "Unused", "It leaves this part to others"))
LANDMARK_ITEMS = (("angles", "Angles", "Bend the wrist, and leave the arm to its own moves"),
                  *((name, f"At {name.title()}", f"Put the hand by the {name}, whatever the body's proportions")
                    for name in LANDMARKS))


def _motion_items(editor: "MotionEditor") -> list[Item]:
    from ...motion.catalog import entry_of

    return menu_items(map(entry_of, sorted(editor.library().values(), key=lambda each: each.label)))


def _phase_items(editor: "MotionEditor") -> list[Item]:
    assembly = editor.assembly()
    looped = range(assembly.loop[0], assembly.loop[1] + 1) if assembly.mode != "once" else ()
    return [(str(index), f"{index + 1}. {phase.name}{'  ↻' * (index in looped)}", "A phase of the motion")
            for index, phase in enumerate(assembly.phases)]


def _move_items(editor: "MotionEditor") -> list[Item]:
    library = editor.library()
    return [(str(index), move_label(move, library), "A move of the phase")
            for index, move in enumerate(editor.part(Phase).moves)]


def _choose_phase(editor: "MotionEditor", index: str) -> None:
    editor.phase_index = int(index)
    editor.refresh()


def _put_at(editor: "MotionEditor", at: str) -> None:
    from ...motion.assemblies import editing

    def placed(move: Primitive) -> Primitive:
        if at == "angles":
            return editing.new_primitive(editor.assembly(), editor.place()[0], move.joint) if move.at else move
        inward = (0, -1 if move.joint.endswith(".L") else 1, 0)
        fresh = Primitive(move.joint, {"forward": 0.15, "left": 0.0, "up": 0.0, "elbow": ELBOW}, at, inward)
        return replace(move, at=at) if move.at else fresh

    editor.edit(Primitive, placed)


def _loop_end(end: int, **options: Any) -> Any:
    def put(editor: "MotionEditor", number: int) -> None:
        first, last = editor.assembly().loop
        index = min(number, len(editor.assembly().phases)) - 1
        loop = (min(first, index), index) if end else (index, max(last, index))
        editor.edit(Assembly, lambda assembly: replace(assembly, loop=loop))

    return IntProperty(min=1, soft_max=50, options=set(), get=lambda editor: editor.assembly().loop[end] + 1, set=put,
                       **options)


def need_name(part: str) -> str:
    return f"need_{PARTS[part].replace(' ', '_')}"


def _need(part: str) -> Any:
    def put(editor: "MotionEditor", need: str) -> None:
        chart = {other: old for other, old in {**editor.assembly().parts, part: need}.items() if old != "unused"}
        editor.edit(Assembly, lambda assembly: replace(assembly, parts=chart))

    return choice(lambda _editor: NEEDS, lambda editor: editor.assembly().parts.get(part, "unused"), put,
                  name=PARTS[part].title(), description="How much the motion needs this part")


class MotionEditor(bpy.types.PropertyGroup):
    motion_name: StringProperty(default="wave", options={"HIDDEN"})
    phase_index: IntProperty(min=0, options={"HIDDEN"})
    move_index: IntProperty(min=0, options={"HIDDEN"})
    problem: StringProperty(options={"HIDDEN"})  # why the last change was not made: a field can't report
    shown_on: PointerProperty(type=bpy.types.Object, options={"HIDDEN"})
    pose_before: StringProperty(options={"HIDDEN"})  # JSON rows of bone, path, custom, value, and whether it was baked
    pose_shown: StringProperty(options={"HIDDEN"})  # JSON of Poses, to tell what the animator has posed since

    motion: choice(
        _motion_items, lambda editor: editor.assembly().name, lambda editor, name: editor.choose(name),
        name="Motion", description="The motion to look at, copy or edit")
    phase: choice(_phase_items, lambda editor: str(editor.place()[0]), _choose_phase,
                  name="Phase", description="The phase to look at or edit")
    move: choice(_move_items, lambda editor: str(editor.place()[1]),
                 lambda editor, index: setattr(editor, "move_index", int(index)),
                 name="Move", description="The move to look at or edit")

    label: field(StringProperty, Assembly, "label", maxlen=64, description="Its name in menus and on nodes")
    about: field(StringProperty, Assembly, "description", maxlen=400, description="Its tooltip in menus")
    category: field(StringProperty, Assembly, "category", maxlen=32,
                    description='Its column in menus. "Shape" keeps it out of Add Step, for use in other motions')
    mode: field_choice(Assembly, "mode", (
        ("once", "Once", "Play the phases once"), ("iterated", "Iterated", "Play the loop a number of times"),
        ("held", "Held", "Play the loop for a time, or as long as the walk beside it")), description="How it goes on")
    loop_first: _loop_end(0, name="Loop From", description="The first phase that repeats")
    loop_last: _loop_end(1, name="Loop To", description="The last phase that repeats")
    times: field(IntProperty, Assembly, "times", min=1, soft_max=20, max=1000,
                 description="How often the loop plays, unless a step says otherwise")
    seconds: field(FloatProperty, Assembly, "seconds", min=0.1, soft_max=20, max=3600, unit="TIME_ABSOLUTE", step=10,
                   description="How long it lasts, unless a step says otherwise")
    recovery: field(FloatProperty, Assembly, "recovery", min=0.05, soft_max=2, max=10, unit="TIME_ABSOLUTE", step=5,
                    description="How long it takes to flow back into the walk or stand")

    phase_name: field(StringProperty, Phase, "name", maxlen=64, description="What this phase is called")
    phase_seconds: field(FloatProperty, Phase, "seconds", min=0.02, soft_max=3, max=600, unit="TIME_ABSOLUTE", step=5,
                         description="How long its moves take")

    at: choice(lambda _editor: LANDMARK_ITEMS, lambda editor: getattr(editor.part(Primitive), "at", "") or "angles",
               _put_at, name="Goal", description="Where the hand goes")
    palm: field(FloatVectorProperty, Primitive, "palm", min=-1, max=1, step=10, precision=1,
                description="The way that the palm faces: forward, left and up")
    fingers: field(FloatVectorProperty, Primitive, "fingers", min=-1, max=1, step=10, precision=1,
                   description="The way that the fingers point: forward, left and up")
    release: field(BoolProperty, Primitive, "release", description="Hand this joint back to the walk or stand")
    use_side: field_choice(Use, "side", (
        ("same", "Same", "As it is written"), ("other", "Other", "Mirrored"), ("both", "Both", "On both sides")),
        description="Which side does it")
    use_speed: field(FloatProperty, Use, "speed", min=0.1, soft_max=3, max=10, step=5,
                     description="How fast its phases play, if it has several")
    use_size: field(FloatProperty, Use, "size", min=0, soft_max=1.6, max=3, step=5, description="How large to act it")

    def library(self) -> Library:
        """For the active character's kind of body."""
        from .. import motions

        everything = motions.library()
        return of_kind(everything, active_kind(bpy.context)) or of_kind(everything, "human")

    def assembly(self) -> Assembly:
        library = self.library()
        return library.get(self.motion_name) or next(iter(library.values()))

    def place(self) -> tuple[int, int]:
        """The chosen phase and move."""
        phases = self.assembly().phases
        phase = min(self.phase_index, len(phases) - 1)
        return phase, min(self.move_index, len(phases[phase].moves) - 1)

    def part(self, owner: type) -> Any:
        """The chosen Assembly, Phase, Primitive or Use, if there is one."""
        assembly, (phase, move) = self.assembly(), self.place()
        chosen = assembly, assembly.phases[phase], *assembly.phases[phase].moves[move:move + 1]
        return next((each for each in chosen if isinstance(each, owner)), None)

    def choose(self, name: str) -> None:
        self.motion_name, self.phase_index, self.move_index = name, 0, 0
        self.refresh()

    def why_read_only(self) -> str:
        from .. import motions

        assembly = self.assembly()
        text = motions.texts().get(assembly.name)
        return (
            "" if text and not text.library else f'"{assembly.label}" is not this file\'s own. Duplicate it to edit it'
        )

    def commit(self, assembly: Assembly, place: tuple[int, int]) -> None:
        from .. import motions

        if reason := self.why_read_only():
            raise Refusal(reason)
        motions.store(assembly)
        self.phase_index, self.move_index = place
        self.refresh()

    def edit(self, owner: type, change: Callable[[Any], Any]) -> None:
        from ...motion.assemblies import editing

        assembly, (phase, move), part = self.assembly(), self.place(), self.part(owner)
        if part is None:
            return
        changed = change(part)
        if isinstance(changed, Phase):
            changed = editing.with_phase(assembly, phase, **vars(changed))
        elif not isinstance(changed, Assembly):
            changed = editing.with_move(assembly, phase, move, changed)
        try:
            if owner is Use:
                changed = editing.charting(changed, changed.phases[phase].moves[move:move + 1], self.library())
            self.commit(changed, (phase, move))
        except Refusal as refusal:
            self.problem = str(refusal)

    def refresh(self) -> None:
        """A shown pose follows what is chosen and changed."""
        from ..motion_editor import preview as motion_preview

        self.problem = ""
        try:
            if self.shown_on:
                motion_preview.show_phase(self.id_data, self.shown_on, self.assembly(), self.place()[0])
        except Refusal as refusal:
            self.problem = str(refusal)


MotionEditor.__annotations__.update({**axis_fields(), **{need_name(part): _need(part) for part in PARTS}})

CLASSES = (MotionEditor,)


def register() -> None:
    bpy.types.Scene.personae_motions = PointerProperty(type=MotionEditor)


def unregister() -> None:
    del bpy.types.Scene.personae_motions
