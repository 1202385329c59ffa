"""One run of Live. It changes no animation, only present values, so that discarding it gives the scene back."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial

from bpy.types import ID, Object, Scene

from ...errors import Refusal
from ...progress import Work, portion
from ...stage.director import Director
from ...stage.live.moves import Moves, with_room_to_move
from ...stage.live.take import LiveTake
from .. import loans
from ..awake import awake
from ..bake import finish_take
from ..frames import frame_count, frame_kept, frame_rate, go_to
from ..limits import MOST_CHARACTER_FRAMES
from ..objects import ancestors, view_layer
from ..output import bakes
from ..output.muting import muted
from ..props.bake import free_props
from ..props.read import Found, read_props
from ..read.stage import Reading, read_stage
from ..transit.marks import marked
from ..units import metre_in, metres_per_unit
from .drags import Drags, Transforms, is_free
from .held import MovedProps
from .puppet import Puppet
from .watch import Watch

LONGEST = 600  # seconds, unless the scene itself is longer
LARGEST_LOOSE = 1.2  # metres; a larger target is scenery, which stays where it was


def open_session(scene: Scene) -> Work["Session"]:
    return Session(scene, (yield from read_stage(scene, is_loose=partial(_is_loose, scene))))


class Session:
    def __init__(self, scene: Scene, reading: Reading) -> None:
        self.scene, self._frame_before, rate = scene, scene.frame_current, frame_rate(scene)
        self._reading = reading
        self._last_frame: int | None = None  # of the bake, once Keep has been pressed
        own = frame_count(scene)
        self.most_frames = max(own, min(int(LONGEST * rate), MOST_CHARACTER_FRAMES // len(reading.rigs)))
        free = {name for name, obj in reading.targets.items() if is_free(obj) and name in reading.stage.targets}
        stage = with_room_to_move(reading.stage, free, (self.most_frames - 1) / rate)
        director = Director(replace(stage, systems=(partial(Moves, free, rate), *stage.systems)))
        moves = director.system(Moves)
        assert moves is not None
        self.take, self._moves = LiveTake(director, rate), moves
        self._puppets = [Puppet(*each) for each in zip(reading.rigs, reading.fits, self.take.reels, strict=True)]
        self._props = MovedProps(scene, reading)
        self.drags = Drags(list(reading.targets.values()))
        self._cast = [obj for obj in scene.objects if {obj, obj.find_armature(), *ancestors(obj)} & {*reading.rigs}]
        self._lent = self._borrow()
        go_to(scene, scene.frame_start)
        self._settle()
        self.drags.note()
        self._watch = Watch(reading)
        self._clock = scene.frame_start, rate
        self._objects = {obj.name: obj for obj in (*self._cast, *reading.targets.values(), *self.drags.objects)}
        self._bones = {rig: rig.data.bones.keys() for rig in reading.rigs}

    @property
    def why_over(self) -> str:
        """Empty while it can go on."""
        if self._last_frame is not None:
            return "The run has ended, and is not kept yet. Keep it, or discard it"
        return "This is as long as a run can be. Keep it, or discard it" * (self.take.frame + 1 >= self.most_frames)

    def advance(self) -> None:
        """Acts one frame. Blender evaluates and draws it afterwards."""
        take = self.take
        self._check_clock()
        self._check_bones()
        if take.frame >= 0:
            self.drags.note()
            go_to(self.scene, self.scene.frame_start + take.frame + 1)
            self.drags.put(-1)
            self._settle()
        self._moves.see((take.frame + 1) / take.rate, self._watch.changed())
        for row in take.advance():
            self._puppets[row].load()
        self._show()

    def resume(self, drags: Transforms) -> None:
        """Takes back `discard`."""
        if self._last_frame is None:
            self._check_bones()
            self._lent = self._borrow()
            go_to(self.scene, self.scene.frame_start + self.take.frame)
            self.drags.restore(drags)
            self._settle()
            self._show()

    def discard(self) -> None:
        """Whatever was deleted meanwhile needs no putting back."""
        if self._last_frame is not None:  # Keep has put it all back
            return
        undo: list[Callable[[], None]] = [puppet.let_go for puppet in self._puppets]
        undo += [self._props.put_back, partial(self.drags.put, 0), *(each.hide for each in self._reading.additions)]
        for step in undo:
            with suppress(ReferenceError):
                step()
        loans.forget(self._lent, "live")
        loans.call_in("live")
        with suppress(ReferenceError):
            self.scene.frame_set(self._frame_before)

    def check_keepable(self) -> None:
        """Keep ends the run, so whatever would stop it is refused beforehand."""
        self._check_clock()
        for name, obj in self._objects.items():
            try:
                obj.name  # noqa: B018
            except ReferenceError:
                raise Refusal(f'"{name}" was deleted during the run. Discard it, and press Live again') from None
        self._check_bones()
        for rig in self._bones:
            bakes.check_writable(rig)

    def keep(self) -> Work[list[str]]:
        """Bakes the run as it was seen. A short one is acted on to the scene's end, and a long one moves that end.

        Closed early, it leaves the scene as it was before Live. The run can't go on then, but can still be kept.
        """
        scene, take = self.scene, self.take
        if self._last_frame is None:
            self.discard()
            self._last_frame = max(scene.frame_end, scene.frame_start + take.frame)
            self._moves.let_go()
            take.director.end_at((self._last_frame - scene.frame_start) / take.rate)
        with frame_kept(scene), ExitStack() as unless_finished:
            unless_finished.callback(self.drags.put, 0)
            unless_finished.callback(setattr, scene, "frame_end", scene.frame_end)
            scene.frame_end = self._last_frame
            with self.drags.keyed(scene.frame_start, metre_in(scene)):
                reading = replace(self._reading, props=(yield from portion(self._props_as_keyed(), 0, 0.1)))
                warnings = yield from portion(finish_take(scene, reading, take.director), 0.1, 1)
            unless_finished.pop_all()
        return warnings

    def _borrow(self) -> list[ID]:
        reading = self._reading
        things = {*reading.targets.values(), *free_props(self.scene, reading.rigs), *marked(self.scene)}
        keys = {obj.data.shape_keys for obj in self._cast if obj.type == "MESH"} - {None}
        for puppet in self._puppets:
            loans.lend_pose(puppet.rig, "live", puppet.before)
        for obj in things:
            loans.lend_deltas(obj, "live")
        for key in keys:
            loans.lend_shapes(key, "live")
        return [*reading.rigs, *things, *keys]

    def _check_bones(self) -> None:
        for rig, bones in self._bones.items():
            if rig.data.bones.keys() != bones:
                raise Refusal(f'The bones of "{rig.name}" changed during the run. Discard it, and press Live again')

    def _check_clock(self) -> None:
        if (self.scene.frame_start, frame_rate(self.scene)) != self._clock:
            raise Refusal(f'The first frame or the frame rate of "{self.scene.name}" changed during the run. '
                          "Press Live again")

    def _props_as_keyed(self) -> Work[dict[str, Found]]:
        scene, reading = self.scene, self._reading
        with muted(free_props(scene, reading.rigs)), awake(scene, reading.targets.values()), frame_kept(scene):
            go_to(scene, scene.frame_start)
            return (yield from read_props({name: each.obj for name, each in reading.props.items()},
                                          [role.tree for role in reading.stage.roles],
                                          reading.stage.library, scene, view_layer(scene).depsgraph))

    def _settle(self) -> None:
        """After a change of frame, which has played an earlier bake's keys on the props."""
        self._props.put_back()
        view_layer(self.scene).update()

    def _show(self) -> None:
        take = self.take
        for puppet in self._puppets:
            puppet.show(take.frame)
        self._props.show(take)
        for addition in self._reading.additions:
            addition.show(take.director, take.seconds)


def _is_loose(scene: Scene, obj: Object) -> bool:
    return max(obj.dimensions) * metres_per_unit(scene) < LARGEST_LOOSE
