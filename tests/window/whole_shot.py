"""docs/whole-shot.md, from the built zip, by simulated clicks and keys. Start it with whole_shot.sh."""

import runpy
import time
from pathlib import Path
from types import SimpleNamespace

import bpy
import numpy as np

animator = SimpleNamespace(**runpy.run_path(str(Path(__file__).resolve().parents[1] / "support" / "animator.py")))
ui = animator.ui

FILES = ui.CHECKOUT / "out" / "whole-shot"
GLTF, FBX = ("glTF 2.0 (.glb/.gltf)", "Import glTF 2.0"), ("FBX (.fbx)", "Import FBX")
BONES = {  # a thigh, the head, the hands and the feet
    "Ada": ("upperleg01.L", "head", "wrist.L", "wrist.R", "foot.L", "foot.R"),
    "Ben": ("Bip01 L Thigh", "Bip01 Head", "Bip01 L Hand", "Bip01 R Hand", "Bip01 L Foot", "Bip01 R Foot"),
    "Cy": ("thigh_l", "Head", "hand_l", "hand_r", "foot_l", "foot_r")}
THIGH, HEAD, LEFT_HAND, RIGHT_HAND = range(4)
STEPS = (("Cy", "Ben", "Walk", {"distance": 2}), ("Ben", "Mark", "Walk", {}), ("Ben", "Ada", "Face", {"seconds": 25}),
         ("Ada", "Parcel", "Pick Up", {}), ("Ada", "Ben", "Give", {}), ("Ada", "Cy", "Handshake", {}),
         ("Ada", "Cy", "Talk", {"seconds": 9}))
LAST, CROWD = 900, 12
SAMPLES = (1, 60, *range(150, LAST + 1, 50))


def joints(name):
    rig = bpy.data.objects[name]
    bones = {bone.name.lower(): bone for bone in rig.pose.bones}
    return np.array([rig.matrix_world @ bones[bone.lower()].head for bone in BONES[name]])


def apart(one, other):
    return np.linalg.norm(one - other, axis=-1)


def select(*names):
    """From above. The last becomes the active one."""
    for name in names:
        point = joints(name)[HEAD] if name in BONES else bpy.data.objects[name].matrix_world.translation
        yield from animator.click_on(point, shift=name != names[0])
    chosen = {(obj.parent or obj).name for obj in bpy.context.view_layer.objects.selected}
    assert chosen == set(names), f"the clicks on {names} selected {chosen}"


def make_the_street():
    yield from animator.key("DEL")
    yield from animator.import_file("OpenStreetMap as Places (.osm)", FILES / "seattle_northgate.osm", "Import Map",
                                    width=80)
    yield from animator.add("Empty", "Sphere", "Mark")
    yield from animator.transform("g", 19, -2)
    yield from animator.look_down(metres=40)
    yield from animator.add("Mesh", "Cube", "Parcel")
    yield from animator.transform("s", 0.1)
    yield from animator.transform("g", 14, -2, 0.1)
    yield from animator.open_tab("Personae")


def add_character(name, importer, filename, x, turn, personality):
    yield from animator.import_file(importer[0], FILES / filename, importer[1])
    yield from animator.rename(name)
    yield from ui.push("Make Character")
    if importer is FBX:
        yield from ui.push("Set Action Aside")
    yield from animator.transform("g", x, -2)
    yield from animator.transform("rz", turn)
    yield from ui.choose("Neutral", personality)


def gather_the_cast():
    yield from add_character("Ada", GLTF, "makehuman_default.glb", 12, 90, "Cheerful")
    yield from add_character("Ben", FBX, "rocketbox_male_bip01.fbx", 25, -90, "Shy")
    yield from add_character("Cy", GLTF, "quaternius_male_ue_names.glb", 30, -90, "Confident")
    yield from ui.fill("frame_end", LAST, ui.editor("TIMELINE"))
    assert bpy.context.scene.frame_end == 30 * bpy.context.scene.render.fps


def import_the_take():
    yield from animator.import_file("Capture onto Character (.bvh)", FILES / "cmu_12_01_walk.bvh", "Import Capture")
    yield from ui.unfold("Capture", "Takes")
    yield from ui.push("Add as Step")


def add_steps():
    for name, target, motion, settings in STEPS:
        yield from select(target, name)
        yield from ui.choose("Add Step", motion)
        for field, value in settings.items():
            yield from ui.unfold("Settings and Pins")
            yield from ui.fill(field, value)
            assert getattr(bpy.data.objects[name].personae.tree.nodes.active, field) == value


def add_muscles_and_a_crowd():
    yield from ui.unfold("Muscles")
    x, y = (yield from ui.find("Add Muscles")).at
    yield from ui.click(next(each.at for each in ui.sidebar() if each.at[1] == y and each.at[0] > x))
    yield from ui.push("Add Arms", ui.popups)
    yield from ui.until(lambda: not ui.running(), "the muscles are added")
    yield from ui.push("With Every Bake")
    yield from ui.unfold("Props, Places and Crowds", "Crowds")
    yield from ui.push("Add Crowd")
    yield from ui.fill("count", CROWD, ui.popups)
    yield from ui.push("OK", ui.popups)
    yield from ui.until(lambda: "Crowd" in bpy.data.objects and not ui.running(), "the crowd is there", patience=120)


def work(label):
    yield from ui.push(label)
    yield from ui.until(lambda: not ui.running(), f"{label} ends", patience=600)


def watch():
    """Each of the SAMPLES, as evaluated. No redraw comes between them."""
    scene, frames = bpy.context.scene, []
    crowd = [obj for obj in scene.objects if obj.type == "ARMATURE" and obj.name not in BONES]
    for frame in SAMPLES:
        scene.frame_set(frame)
        frames.append({name: joints(name) for name in BONES} | {
            "parcel": np.array(bpy.data.objects["Parcel"].matrix_world.translation),
            "crowd": np.array([rig.matrix_world @ rig.pose.bones["hips"].head for rig in crowd]),
            "fixed": np.array(bpy.data.objects["Cy"].pose.bones["hand_l"].rotation_quaternion.normalized())})
    scene.frame_set(1)
    return SimpleNamespace(**{name: np.array([frame[name] for frame in frames]) for name in frames[0]})


def bulge():
    """How far the shape keys move Ada's skin while she carries the parcel."""
    scene, skin, shapes = bpy.context.scene, bpy.data.objects["Human"], []
    for skin.show_only_shape_key in (True, False):
        scene.frame_set(160)
        mesh = skin.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
        mesh.vertices.foreach_get("co", points := np.empty(3 * len(mesh.vertices), np.float32))
        shapes.append(points.reshape(-1, 3))
    scene.frame_set(1)
    return apart(*shapes).max()


def bake():
    yield from work("Bake")
    assert not bpy.context.scene.personae.notes, bpy.context.scene.personae.notes
    assert not is_out_of_date()
    shot = watch()
    cast = np.array([shot.Ada, shot.Ben, shot.Cy])
    assert np.allclose(cast[:, 0, THIGH, 0], (12, 25, 30), atol=0.2), "someone is off the start mark"
    assert np.abs(cast[:, :, 4:, 2].min(axis=2) - 0.1).max() < 0.06, "feet are not on the ground"
    assert 1.7 < shot.Cy[0, THIGH, 0] - shot.Cy[1, THIGH, 0] < 2.3, "Cy does not keep to the take's 1 m/s"
    assert apart(shot.Ada[2, 2:4], shot.parcel[2]).max() < 0.25, "Ada does not carry the parcel"
    assert apart(shot.Ben[-1, 2:4], shot.parcel[-1]).max() < 0.25, "Ben does not end with the parcel"
    assert apart(shot.Ada[:, RIGHT_HAND], shot.Cy[:, RIGHT_HAND]).min() < 0.2, "there is no handshake"
    heads = cast[:, :, HEAD, :2]
    assert apart(heads, np.roll(heads, 1, axis=0)).min() > 0.6, "two of the cast crowd each other"
    assert apart(shot.parcel[-1], shot.Ada[-1, HEAD]) < apart(shot.Ben[-1, HEAD], shot.Ada[-1, HEAD]), "Ben looks away"
    assert apart(heads[:, :, None], shot.crowd[..., :2]).min() > 0.35, "the crowd walks through the cast"
    assert shot.crowd.shape[1] == CROWD and np.median(apart(shot.crowd, shot.crowd[0]).max(axis=0)) > 5
    assert 0.003 < bulge() < 0.03, "Ada's muscles do not show"
    return shot


def is_out_of_date():
    return any("out of date" in each.label for each in ui.sidebar())


def move_the_mark(before):
    yield from select("Mark")
    yield from animator.transform("gx", 2)
    yield from ui.until(is_out_of_date, "the panel says that the bake is out of date")
    shot = yield from bake()
    assert shot.parcel[-1, 0] - before.parcel[-1, 0] > 1.5, "the meeting did not follow the mark"
    return shot


def swap_a_personality(before):
    yield from select("Ada")
    yield from ui.choose("Cheerful", "Gloomy")
    shot = yield from bake()
    assert shot.Ada[0, HEAD, 2] < before.Ada[0, HEAD, 2] - 0.01, "Ada does not droop"
    return shot


def fix_a_hand(before):
    yield from select("Cy")
    yield from ui.push("Add Fix Layer")
    yield from animator.select_bone("hand_l")
    yield from animator.transform("rxx", 30)
    yield from animator.key("I")
    yield from animator.key("TAB", ctrl=True)
    shot = yield from bake()
    turned = np.degrees(2 * np.arccos(np.abs((shot.fixed * before.fixed).sum(axis=1)).clip(0, 1)))
    assert np.allclose(turned, 30, atol=1), f"the fix turns the hand by {turned}"
    assert np.allclose(shot.Cy, before.Cy, atol=1e-4), "the fix moved more than the hand"
    cy = bpy.data.objects["Cy"]
    assert [strip.action for track in cy.animation_data.nla_tracks for strip in track.strips] == [
        cy.personae.bake.action]


def draw_plainly():
    """Grids, outlines and lighting are most of what drawing in software costs."""
    view = ui.area("VIEW_3D").spaces.active
    bpy.context.preferences.system.use_overlay_smooth_wire = False
    view.shading.light, view.shading.show_object_outline = "FLAT", False
    for part in ("floor", "ortho_grid", "axis_x", "axis_y", "outline_selected"):
        setattr(view.overlay, f"show_{part}", False)


def script():
    draw_plainly()
    yield from animator.install(FILES / "personae.zip")
    for stage in (make_the_street, gather_the_cast, import_the_take, add_steps, add_muscles_and_a_crowd):
        yield from stage()
        print(f"{stage.__name__}: {time.process_time():.0f} s of CPU so far", flush=True)
    yield from work("Check Scene")
    assert not bpy.context.scene.personae.checks.problems
    shot = yield from bake()
    for change in (move_the_mark, swap_a_personality, fix_a_hand):
        shot = yield from change(shot)
        print(f"{change.__name__}: {time.process_time():.0f} s of CPU so far", flush=True)


ui.play(script(), loads=False)
