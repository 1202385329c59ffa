"""Instanced members in meshes: a vertex for each one's mark, and in another mesh one for each sample of its track.

A track is stored from its mark, so a member goes wherever its vertex is moved.
"""

from dataclasses import dataclass

import bpy
import numpy as np
from bpy.types import Mesh, Object

from ...errors import Refusal
from ...stage.crowds.trails import AFOOT, AWAY, SAMPLE, Strides, Trails
from ..geometry import transformed
from .player import play_other_tracks, read_clock, set_clock

AT_ONCE = 1000  # members, which bounds the memory that their strides take
_KINDS = {"FLOAT": ("value", np.float32), "INT": ("value", np.int32), "FLOAT_VECTOR": ("vector", np.float32)}


@dataclass(frozen=True, eq=False)
class Marks:
    """In the world. Arrays have an entry for each member."""

    points: np.ndarray
    headings: np.ndarray
    parties: np.ndarray
    paces: np.ndarray
    sizes: np.ndarray


def write(mesh: Mesh, name: str, values: np.ndarray) -> None:
    kind = "FLOAT_VECTOR" if values.ndim > 1 else "FLOAT" if values.dtype.kind == "f" else "INT"
    attribute = mesh.attributes.get(name) or mesh.attributes.new(name, kind, "POINT")
    field, dtype = _KINDS[kind]
    attribute.data.foreach_set(field, np.ascontiguousarray(values, dtype).ravel())


def read(obj: Object, name: str) -> np.ndarray:
    mesh = obj.data
    if obj.mode == "EDIT":
        raise Refusal(f'"{obj.name}" is in Edit mode. Return to Object mode')
    if not len(mesh.vertices):
        return np.zeros((0, 3) if name in ("position", "gait") else 0, int)
    attribute = mesh.attributes.get(name)
    if attribute is None or attribute.domain != "POINT" or attribute.data_type not in _KINDS:
        raise Refusal(f'"{obj.name}" has lost its attribute "{name}". Press Repopulate in the Crowds panel')
    field, dtype = _KINDS[attribute.data_type]
    values = np.empty((len(mesh.vertices), 3) if field == "vector" else len(mesh.vertices), dtype)
    attribute.data.foreach_get(field, values.ravel())
    return values


def write_marks(mesh: Mesh, marks: Marks, looks: np.ndarray) -> None:
    mesh.vertices.add(len(looks))
    for name, values in {"position": marks.points, "heading": marks.headings, "party": marks.parties, "look": looks,
                         "pace": marks.paces, "size": marks.sizes, "track": np.arange(len(looks))}.items():
        write(mesh, name, values)
    mesh.update()


def read_marks(people: Object) -> Marks:
    matrix, scale = np.array(people.matrix_world), people.matrix_world.median_scale
    headings = _handedness(people) * read(people, "heading") + np.arctan2(matrix[1, 0], matrix[0, 0])
    return Marks(transformed(read(people, "position"), matrix), headings,
                 read(people, "party"), read(people, "pace"), read(people, "size") * scale)


@dataclass(frozen=True, eq=False)
class TrackDraft:
    """Arrays are (samples, members), as the player reads them."""

    crowd: Object
    offsets: np.ndarray
    gait: np.ndarray  # turn, phase and swing
    rest: np.ndarray  # negative while it is away

    @classmethod
    def of(cls, crowd: Object, trails: Trails, metre: float) -> "TrackDraft":
        settings = crowd.personae.crowd
        people, marks = settings.people, read_marks(settings.people)
        cycles = np.array([look.cycle for look in settings.looks]).take(read(people, "look"), mode="clip") * marks.sizes
        offsets, gait = np.empty((2, *trails.points.shape), np.float32)
        draft = cls(crowd, offsets, gait, np.empty(trails.state.shape, np.float32))
        to_own, rng = np.array(people.matrix_world.inverted_safe())[:3, :3], np.random.default_rng(settings.seed)
        for some in (slice(first, first + AT_ONCE) for first in range(0, len(cycles), AT_ONCE)):
            own = trails[some].smoothed(metre)
            strides = Strides.along(own, cycles[some], rng)
            draft.offsets[:, some] = (own.points - marks.points[some]) @ to_own.T
            turn = _handedness(people) * (own.heading - marks.headings[some])
            draft.gait[:, some] = np.stack([turn, strides.phase, strides.swing], axis=-1)
            draft.rest[:, some] = np.where(own.state == AWAY, -1, strides.rest)
        return draft

    def keep(self, seconds: float, first_frame: int, rate: float) -> None:
        """Takes the samples up to that time from the present bake, and has the strides go on from there."""
        people, tracks = self.crowd.personae.crowd.people, self.crowd.personae.crowd.tracks
        first, samples_a_frame, samples, count = read_clock(people)
        if first != first_frame or abs(samples_a_frame * rate * SAMPLE - 1) > 1e-4:
            raise Refusal(f'"{self.crowd.name}" was baked with another first frame or frame rate. Set them back, or '
                          "press Bake")
        kept = min(int(np.ceil(seconds / SAMPLE)) + 1, samples, len(self.rest))
        offsets, gait, rest = (read(tracks, name).reshape(samples, count, -1)[:kept, read(people, "track") % count]
                               for name in ("position", "gait", "rest"))
        self.gait[kept:, :, 1] += gait[-1, :, 1] - self.gait[kept - 1, :, 1]
        self.offsets[:kept], self.gait[:kept], self.rest[:kept] = offsets, gait, rest[..., 0]

    def commit(self, first_frame: int, rate: float) -> None:
        settings, (samples, count) = self.crowd.personae.crowd, self.rest.shape
        unshare(self.crowd)
        mesh = settings.tracks.data
        mesh.clear_geometry()
        mesh.vertices.add(samples * count)
        write(mesh, "position", self.offsets.reshape(-1, 3))
        write(mesh, "gait", self.gait.reshape(-1, 3))
        write(mesh, "rest", self.rest.ravel())
        write(settings.people.data, "track", np.arange(count))
        mesh.update_tag()
        settings.people.data.update_tag()
        set_clock(settings.people, first_frame, rate, samples, count)


def unshare(crowd: Object) -> None:
    """A copy of a crowd, or of its scene, plays its original's tracks until either is changed."""
    settings = crowd.personae.crowd
    people, tracks = settings.people, settings.tracks
    if people is None or tracks is None:
        return
    if any(other.personae.crowd.tracks == tracks and other.personae.crowd.people not in (None, people)
           for other in bpy.data.objects):
        settings.tracks = tracks.copy()
        settings.tracks.data = tracks.data.copy()
        play_other_tracks(people, tracks, settings.tracks)
    if people.data.users > 1:
        people.data = people.data.copy()


def clear_tracks(crowd: Object) -> None:
    unshare(crowd)
    mesh = crowd.personae.crowd.tracks.data
    mesh.clear_geometry()
    mesh.update_tag()


def read_trails(crowd: Object, members: slice = slice(None)) -> Trails:
    """As they play now. Without a bake, each stands on its mark."""
    settings = crowd.personae.crowd
    people, tracks, marks = settings.people, settings.tracks, read_marks(settings.people)
    points, headings = marks.points[members], marks.headings[members]
    samples, count = read_clock(people)[2:]
    if len(tracks.data.vertices) != samples * count or not count:
        return Trails(points[None], headings[None], np.full((1, len(points)), AFOOT))
    columns = read(people, "track")[members].clip(0, count - 1)
    offsets, gait, rest = (read(tracks, name).reshape(samples, count, -1)[:, columns]
                           for name in ("position", "gait", "rest"))
    turn = np.array(people.matrix_world, np.float32)[:3, :3]
    return Trails(offsets @ turn.T + points.astype(np.float32),
                  _handedness(people) * gait[..., 0] + headings.astype(np.float32),
                  np.where(rest[..., 0] < 0, AWAY, AFOOT).astype(np.int8))


def _handedness(people: Object) -> int:
    """In a mirrored object, a turn to the left is one to the right."""
    return -1 if people.matrix_world.is_negative else 1
