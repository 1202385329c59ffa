"""How to press each operator in the shot: on what, after what, and with which settings."""

from contextlib import contextmanager, nullcontext, suppress

import bpy
from support.lifecycle import shot

from personae.addon.blender.recording import connection

ops = bpy.ops.personae


class Button:
    def __init__(self, on="Ann", after=(), beside=None, editor=False, mode=None, **settings):
        """`after` has the buttons and functions that make it possible. A `filepath` is in the shot's folder."""
        self.on, self.after, self.beside, self.editor, self.mode = on, after, beside, editor, mode
        self.settings = settings

    def prepare(self, folder, choose=lambda objects: objects[-1]):
        for step in self.after:
            if isinstance(step, str):
                BUTTONS[step].prepare(folder, choose)
                with suppress(RuntimeError):
                    press(step, folder)
            else:
                self._select(choose)
                with suppress(RuntimeError):
                    step(*[folder] * (step is _brain))
        self._select(choose)
        if self.mode and (active := bpy.context.object) and active.pose and active.visible_get() and not active.library:
            bpy.ops.object.mode_set(mode=self.mode)
            active.data.bones.active = active.data.bones[3]

    def _select(self, choose):
        found = shot.playing(self.on)
        shot.activate(choose(found) if found else None, *shot.playing(self.beside or "")[:1])


def press(name, folder, undo=False, **others):
    """With `undo`, Blender makes the undo step that it makes for a click."""
    button, rig = BUTTONS[name], bpy.context.view_layer.objects.active
    settings = {key: str(folder / value) if key == "filepath" else value for key, value in button.settings.items()}
    assert name not in OPENING or {row.source for row in bpy.context.scene.personae.recording.sources} == {"simulated"}
    with _in_editor(rig and rig.personae.tree) if button.editor else nullcontext():
        return getattr(ops, name)("EXEC_DEFAULT", undo, **settings | others)


@contextmanager
def _in_editor(tree):
    area = bpy.context.screen.areas[0]
    area.ui_type = "PersonaeTree"
    area.spaces.active.node_tree = tree
    with bpy.context.temp_override(area=area, region=area.regions[-1]):
        yield


def _on_rig(change):
    return lambda: change(rig) if (rig := bpy.context.object) and rig.pose and not rig.library else None


@_on_rig
def _posed(rig):
    rig.pose.bones[-1].parent.rotation_quaternion = 0.8, 0.6, 0, 0


@_on_rig
def _with_score(rig):
    if (tree := rig.personae.tree) and not (tree.library or tree.override_library):
        tree.name, tree.nodes.new("PersonaeScore").name = "Scored", "Score"


@_on_rig
def _keyed_on_its_mark(rig):
    rig.keyframe_insert("location")


def _with_road():
    for name, kind, (low, high) in (("Road", "road", (20, 27)), ("Stop", "bus_stop", (18, 20))):
        for ends in [(-40, 40)] if kind == "road" else [(-12, -8), (18, 22)]:
            corners = [(x, y, 0) for x, y in ((ends[0], low), (ends[1], low), (ends[1], high), (ends[0], high))]
            shot.activate(shot.solid(name, corners, [(0, 1, 2, 3)]))
            ops.tag_place(kind=kind)


def _with_belly():
    for belly in (each for each in shot.playing("Belly") if not each.library):
        belly.location = 0.32, 0.02, 1.42


def _simulated():
    """No test opens a real port."""
    for row in bpy.context.scene.personae.recording.sources:
        row.source, row.imitates = "simulated", "teapot"


def _unlocked():
    for crowd in (each for each in shot.playing("Throng") if not (each.library or each.override_library)):
        crowd.personae.crowd.locked = False


def _brain(folder):
    """Trained once in each folder."""
    if not (folder / "brain.json").exists():
        ops.practise()
        ops.save_brain(filepath=str(folder / "brain.json"))


def _recording():
    """As a click on Record leaves it, a moment later."""
    from personae.addon.blender.recording.tasks import record_at_once

    if studio := connection.studio:
        studio.task = record_at_once(studio, 0.15)
        studio.advance_task()
        studio.finish_task()


def _cut_short():
    _recording()
    connection.disconnect()


def _json(name, **more):
    return {"filepath": f"{name}.json", **more}


OPENING = ("connect", "record")
SLOW = ("add_character", "add_example", "assign_sensor", "calibrate", "forget_calibration", "practise", "teach")
LIVE = {"after": ("live", "step_live")}
SAME = ("bake bake_motion bake_muscles bake_run_cycle check_scene "
        "copy_tree add_event add_lure add_muscle_point add_phase add_signal add_source "
        "edit_muscle_points edit_place_types export_cycle hide_preview hide_problems live make_character "
        "mirror_motion mirror_muscle move_step play_motion play_take poll_sources preview recognise_bones redo_take "
        "remove_character remove_event remove_move remove_muscle remove_muscle_point remove_muscles remove_phase "
        "remove_step reset_matrix reset_run save_casting save_motion show_phase show_places take_as_step use_run_style "
        "delete_take")
BUTTONS = dict.fromkeys(SAME.split(), Button()) | {
    "add_bus_line": Button(after=(_with_road,)),
    "add_character": Button(name='Dog "人" \\.001', kind="dog"),
    "add_clip": Button(action="take"),
    "add_crowd": Button(count=2, characters="Extras"),
    "add_crowd_order": Button("Keyed"),
    "add_event_row": Button(part="roles"),
    "add_example": Button(name="walk"),
    "add_fix_layer": Button(after=("bake",)),
    "add_move": Button(joint="head"),
    "add_muscle": Button(origin="Bip01_R_Thigh", insertion="Bip01_R_Calf"),
    "add_muscles": Button(preset="arms"),
    "add_node": Button(editor=True, kind="PersonaeScore"),
    "add_ready_tree": Button(name="wander"),
    "add_step": Button(motion="wave"),
    "add_traffic": Button(after=(_with_road,), count=1),
    "add_wish": Button("Cy"),
    "apply_casting": Button(after=("save_casting", "set_personality"), name="Casting"),
    "assign_sensor": Button(after=("connect",), joint="head"),
    "bake_crowd": Button("Throng", after=(_unlocked,)),
    "calibrate": Button(after=("connect",)),
    "choose_port": Button(port="loop://"),
    "clear_bake": Button(after=("bake",)),
    "clear_muscle_bake": Button(after=("bake_muscles",)),
    "connect": Button(after=(_simulated,)),
    "delete_casting": Button(after=("save_casting",), name="Casting"),
    "delete_motion": Button(after=("duplicate_motion",)),
    "delete_personality": Button(after=("save_personality",), preset="mine"),
    "discard_journal": Button(after=("connect", _cut_short)),
    "discard_live": Button(**LIVE),
    "disconnect": Button(after=("connect",)),
    "duplicate_motion": Button(motion="nod", label='N"od 人'),
    "edit_member": Button("Throng", action="PROMOTE", number=0),
    "edit_terms": Button(after=(_with_score,), tree="Scored", node="Score"),
    "export": Button(filepath="out.glb", only_selected=True),
    "export_feelings": Button(after=("bake",), filepath="feelings.csv"),
    "export_motion": Button(**_json("motion", motion="nod")),
    "export_personality": Button(**_json("personality")),
    "flip_hinge": Button("Door"),
    "forget_brain": Button("Cy", after=("load_brain",)),
    "forget_calibration": Button(after=("calibrate", "disconnect")),
    "import_capture": Button(filepath="take.bvh"),
    "import_map": Button(filepath="map.osm"),
    "import_motion": Button(after=("export_motion",), **_json("motion")),
    "import_personality": Button(after=("export_personality",), **_json("personality")),
    "keep_live": Button(**LIVE),
    "load_brain": Button("Cy", after=(_brain,), **_json("brain")),
    "load_mapping": Button(after=("save_mapping",), **_json("mapping")),
    "load_muscles": Button("Bob", after=("save_muscles",), **_json("muscles")),
    "mark_prop": Button("Cup", kind="SEAT"),
    "mark_smart": Button("Door", kind="DOOR"),
    "move_event_step": Button(direction="up"),
    "move_phase": Button(direction="down"),
    "open_tree": Button(editor=True),
    "pause_live": Button(after=("live",)),
    "pick_bone": Button(mode="POSE", joint="neck"),
    "practise": Button("Cy"),
    "prop_point_to_cursor": Button("Cup"),
    "raise_child": Button(editor=True, node="Parallel"),
    "record": Button(after=(_simulated,), seconds=0.15),
    "recover_take": Button(after=("connect", _cut_short)),
    "remove_crowd": Button("Keyed"),
    "remove_crowd_order": Button("Keyed", after=("add_crowd_order",)),
    "remove_event_row": Button(part="steps"),
    "remove_source": Button(after=("add_source",), index=1),
    "remove_wish": Button("Cy"),
    "repopulate_crowd": Button("Throng"),
    "resample_muscle": Button(after=(_with_belly,), beside="Belly"),
    "save_brain": Button("Cy", after=("load_brain",), **_json("copy")),
    "save_feelings_plot": Button(after=("bake",), filepath="feelings.svg"),
    "save_layout": Button(after=("set_layout",)),
    "save_mapping": Button(**_json("mapping")),
    "save_muscles": Button(**_json("muscles")),
    "save_personality": Button(name="Mine"),
    "select_crowd": Button(name="Keyed"),
    "select_culprit": Button(after=("check_scene",)),
    "set_action_aside": Button("Bob", after=(_keyed_on_its_mark,)),
    "set_layout": Button(preset="eleven"),
    "set_personality": Button(preset="gloomy"),
    "step_live": Button(after=("live",), frames=2),
    "stop_recording": Button(after=("connect", _recording)),
    "tag_place": Button("Floor", kind="road"),
    "take_pose": Button("Bob", after=(_posed,)),
    "teach": Button("Cy"),
    "tidy_tree": Button(editor=True),
    "unmark_prop": Button("Cup"),
    "untag_place": Button("Floor"),
}
