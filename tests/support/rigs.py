"""Armatures of the kinds that people download, built from short literals, and the files in ../shared."""

import math
import random

import addon_utils
import bpy
import numpy as np
from mathutils import Matrix, Vector
from support.shared import shared

SHARED_BIPEDS = (
    "quaternius_male_ue_names.glb", "AnimationLibrary_Godot_Standard.gltf", "rocketbox_male_bip01.fbx",
    "cryptovoxels.vrm", "makehuman_default.glb", "kaykit_knight.glb", "RobotExpressive.glb")

# One figure, 1.75 m tall, facing -y in a T-pose with its palms down. Its left side, in metres:
FIGURE = {
    "floor": (0, 0, 0), "pelvis": (0, 0, 0.98), "waist": (0, 0, 1.07), "ribs": (0, 0.005, 1.18),
    "chest": (0, 0.01, 1.3), "neck": (0, 0.02, 1.48), "head": (0, 0, 1.57), "crown": (0, 0, 1.75),
    "hip": (0.09, 0, 0.93), "knee": (0.09, -0.01, 0.5), "ankle": (0.09, 0.02, 0.08), "ball": (0.09, -0.11, 0.02),
    "tip": (0.09, -0.18, 0.02), "collar": (0.04, 0, 1.43), "shoulder": (0.18, 0.02, 1.42),
    "elbow": (0.46, 0.02, 1.42), "wrist": (0.72, 0.02, 1.42),
    **{f"thumb{n}": (0.72 + 0.025 * n, 0.02 - 0.025 * n, 1.42 - 0.01 * n) for n in (1, 2, 3, 4)},
    **{f"{finger}{n}": (0.78 + 0.03 * n, y, 1.42) for n in (1, 2, 3, 4)
       for finger, y in (("index", -0.01), ("middle", 0.01), ("ring", 0.03), ("pinky", 0.05))},
}
FINGERS = ("thumb", "index", "middle", "ring", "pinky")
LANDMARKS = {"thigh": "hip", "shin": "knee", "foot": "ankle", "toe": "ball", "upper_arm": "shoulder",
             "forearm": "elbow", "hand": "wrist", **{f"{f}{n}": f"{f}{n}" for f in FINGERS for n in (1, 2, 3)}}


def _fingers(hand, pattern, names=FINGERS, count=3):
    return "".join(
        f"\n{hand}> " + " ".join(f"{pattern.format(name, n)}={finger}{n}" for n in range(1, count + 1))
        for finger, name in zip(FINGERS, names, strict=True))


# A line is a chain: `parent> bone=landmark ...`. `a+b` lies midway, and `*` stands for each side's mark.
_TITLED = ("Thumb", "Index", "Mid", "Ring", "Pinky")
KINDS = {
    "mixamo": (("Left", "Right"), """
        > Hips=pelvis Spine=waist Spine1=ribs Spine2=chest Neck=neck Head=head HeadTop_End=crown
        Hips> *UpLeg=hip *Leg=knee *Foot=ankle *ToeBase=ball *Toe_End=tip
        Spine2> *Shoulder=collar *Arm=shoulder *ForeArm=elbow *Hand=wrist"""
        + _fingers("*Hand", "*Hand{}{}", [name.title() for name in FINGERS], 4)),
    "unreal5": (("l", "r"), """
        > pelvis=pelvis spine_01=pelvis+waist spine_02=waist spine_03=ribs spine_04=chest spine_05=chest+neck
        spine_05> neck_01=neck neck_02=neck+head head=head
        pelvis> thigh_*=hip calf_*=knee foot_*=ankle ball_*=ball
        thigh_*> thigh_twist_01_*=hip+knee thigh_twistCor_01_*=hip+knee
        calf_*> calf_twist_01_*=knee+ankle
        calf_*> calf_correctiveRoot_*=knee calf_knee_*=knee
        spine_05> clavicle_*=collar upperarm_*=shoulder lowerarm_*=elbow hand_*=wrist
        upperarm_*> upperarm_twist_01_*=shoulder+elbow upperarm_bicep_*=shoulder+elbow
        lowerarm_*> lowerarm_twist_01_*=elbow+wrist
        > ik_foot_root=floor ik_foot_*=ankle
        hand_*> thumb_01_*=thumb1 thumb_02_*=thumb2 thumb_03_*=thumb3""" + "".join(
        f"\nhand_*> {f}_metacarpal_*=wrist+wrist+{f}1 {f}_01_*={f}1 {f}_02_*={f}2 {f}_03_*={f}3"
        for f in FINGERS[1:])),
    "character_creator": (("L", "R"), """
        > BoneRoot=floor Hip=pelvis Waist=waist Spine01=ribs Spine02=chest NeckTwist01=neck NeckTwist02=neck+head
        NeckTwist02> Head=head
        Hip> Pelvis=pelvis *_Thigh=hip *_Calf=knee *_Foot=ankle *_ToeBase=ball *_MidToe1=ball+tip
        *_Thigh> *_ThighTwist01=hip *_ThighTwist02=hip+knee
        *_Calf> *_KneeShareBone=knee
        *_Foot> *_ToeBaseShareBone=ball
        Spine02> *_Clavicle=collar *_Upperarm=shoulder *_Forearm=elbow *_Hand=wrist
        *_Forearm> *_ForearmTwist01=elbow *_ForearmTwist02=elbow+wrist
        *_Forearm> *_ElbowShareBone=elbow""" + _fingers("*_Hand", "*_{}{}", _TITLED)),
    "daz": (("l", "r"), """
        > hip=pelvis abdomenLower=pelvis+waist abdomenUpper=waist+ribs chestLower=ribs+chest chestUpper=chest+neck
        chestUpper> neckLower=neck neckUpper=neck+head head=head
        hip> pelvis=pelvis *ThighBend=hip *ThighTwist=hip+knee *Shin=knee *Foot=ankle *Toe=ball
        chestUpper> *Collar=collar *ShldrBend=shoulder *ShldrTwist=shoulder+elbow *ForearmBend=elbow
        *ForearmBend> *ForearmTwist=elbow+wrist *Hand=wrist""" + _fingers("*Hand", "*{}{}", _TITLED)),
    "biped": (("L", "R"), """
        > Pelvis=pelvis Spine=waist Spine1=ribs Spine2=chest Neck=neck Head=head
        Spine> *_Thigh=hip *_Calf=knee *_Foot=ankle *_Toe0=ball
        Neck> *_Clavicle=collar *_UpperArm=shoulder *_Forearm=elbow *_Hand=wrist"""),
    "minimal": (("L", "R"), """
        > root=floor hips=pelvis spine=ribs head=head
        hips> thigh.*=hip shin.*=knee
        root> foot.*=ankle
        spine> upper_arm.*=shoulder forearm.*=elbow"""),
}
PREFIXES = {"mixamo": "mixamorig:", "character_creator": "CC_Base_", "biped": "Bip01_"}


def figure(arms_down=0, elbow=0, knee=0, toe_out=0, palm=0, curl=0):
    """FIGURE in another rest pose, by degrees. `palm` turns the palms forward."""
    at = {name: Vector(point) for name, point in FIGURE.items()}
    digits = [name for name in at if name[-1].isdigit()]

    def turn(names, pivot, axis, degrees):
        for name in names:
            at[name] = at[pivot] + Matrix.Rotation(math.radians(degrees), 3, axis) @ (at[name] - at[pivot])

    for finger in FINGERS[1:]:
        for n in (3, 2, 1):
            turn([f"{finger}{later}" for later in range(n + 1, 5)], f"{finger}{n}", "Y", curl)
    turn(digits, "wrist", "X", -palm)
    turn(["wrist", *digits], "elbow", "Z", -elbow)
    turn(["elbow", "wrist", *digits], "shoulder", "Y", arms_down)
    turn(["knee"], "hip", "X", -knee / 2)
    turn(["knee", "ball", "tip"], "ankle", "Z", toe_out)
    return at


def layout(kind, at=None, prefix=None):
    """{bone: (parent, head)}, parents first."""
    at, (marks, text) = at or figure(), KINDS[kind]
    prefix = PREFIXES.get(kind, "") if prefix is None else prefix
    bones = {}
    for line in text.strip().splitlines():
        for mark, mirror in zip(marks, (1, -1), strict=True):
            parent, chain = line.strip().replace("*", mark).split(">")
            for name, place in (entry.split("=") for entry in chain.split()):
                head = np.mean([at[landmark] for landmark in place.split("+")], axis=0) * (mirror, 1, 1)
                bones.setdefault(prefix + name, (prefix + parent if parent else None, Vector(head)))
                parent = name
    return bones


def armature(bones, name="Rig", space=None, chance=None, connect=False):
    """An active armature with its heads at `space @ head`. `chance` makes up tails and rolls, as importers do."""
    rig = bpy.data.objects.new(name, bpy.data.armatures.new(name))
    bpy.context.scene.collection.objects.link(rig)
    activate(rig)
    space = space or Matrix()
    bpy.ops.object.mode_set(mode="EDIT")
    edit = rig.data.edit_bones
    for bone_name, (parent, head) in bones.items():
        bone = edit.new(bone_name)
        onward = [child for above, child in bones.values() if above == bone_name and (child - head).length > 1e-3]
        tail = onward[0] if onward else head + Vector((0, 0, 0.05))
        if chance:
            tail = tail if connect else head + Vector([chance.uniform(-3, 3) for _ in range(3)])
            bone.roll = chance.uniform(-3, 3)
        bone.head, bone.tail, bone.parent = space @ head, space @ tail, edit.get(parent or "")
        bone.use_connect = bool(connect and parent and (bone.head - bone.parent.tail).length < 1e-6)
    bpy.ops.object.mode_set(mode="OBJECT")
    return rig


def build_rig(kind, at=None, prefix=None, connect=False, seed=0):
    """A skinless rig of one of KINDS as its importer leaves it, standing at the world's origin and facing -y."""
    at = at or figure(arms_down=45, elbow=25) if kind in ("unreal5", "daz") else at
    space = {"mixamo": Matrix.Rotation(-math.pi / 2, 4, "X") @ Matrix.Scale(100, 4),
             "unreal5": Matrix.Scale(100, 4), "character_creator": Matrix.Scale(100, 4),
             "biped": Matrix.Rotation(math.pi / 2, 4, "Z") @ Matrix.Translation((0, 0, -0.98))}.get(kind, Matrix())
    rig = holder = armature(layout(kind, at, prefix), kind, space, random.Random(seed), connect)
    if kind == "unreal5":
        rig.parent = holder = bpy.data.objects.new("Scale", None)
        bpy.context.scene.collection.objects.link(holder)
    holder.matrix_basis = space.inverted()
    if kind == "daz":
        for number, bone in enumerate(rig.pose.bones):
            bone.rotation_mode = ("YZX", "XYZ", "XZY", "ZYX", "YXZ", "ZXY")[number % 6]
    bpy.context.view_layer.update()
    return rig


def anonymise(rig, seed=0):
    """Gives the bones names that say nothing. Returns {old name: new name}."""
    bones = list(rig.data.bones)
    random.Random(seed).shuffle(bones)
    names = {bone.name: f"Bone.{number:03}" for number, bone in enumerate(bones, start=1)}
    for old, new in names.items():
        rig.data.bones[old].name = new
    return names


def disarrange(rig, seed=0, keyed=False):
    """Leaves every bone posed at random, as a rig arrives from somebody else's shot."""
    chance = random.Random(seed)
    size = 0.05 / rig.matrix_world.median_scale
    for bone in rig.pose.bones:
        bone.matrix_basis = Matrix.LocRotScale(
            [chance.uniform(-size, size) for _ in range(3)],
            Matrix.Rotation(chance.uniform(-1, 1), 3, chance.choice("XYZ")), [chance.uniform(0.8, 1.2)] * 3)
        for path in ("location", "rotation_quaternion", "rotation_euler", "scale") if keyed else ():
            bone.keyframe_insert(path, frame=1)
    bpy.context.view_layer.update()


def import_rig(filename, **options):
    """The armature of a file in ../shared/data/rigs, active, without the glTF importer's bone shape."""
    path, before = str(shared(f"data/rigs/{filename}")), set(bpy.data.objects)
    (bpy.ops.import_scene.fbx if filename.endswith(".fbx") else bpy.ops.import_scene.gltf)(filepath=path, **options)
    rig = next(obj for obj in bpy.data.objects if obj not in before and obj.type == "ARMATURE")
    for shape in {bone.custom_shape for bone in rig.pose.bones} - {None}:
        bpy.data.objects.remove(shape)
    activate(rig)
    bpy.context.view_layer.update()
    return rig


def generate_rigify(metarig="basic_human"):
    """A generated Rigify rig, active. "human" has fingers and a face, and takes 5 s."""
    addon_utils.enable("rigify", default_set=True)
    getattr(bpy.ops.object, f"armature_{metarig}_metarig_add")()
    source = bpy.context.object
    known = _interface_classes()
    bpy.ops.pose.rigify_generate()
    rig = source.data.rigify_target_rig
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.data.objects.remove(source)
    # The bpy module hangs or crashes at exit while Rigify's classes, or those of the rig's script, are registered.
    for cls in _interface_classes() - known:
        bpy.utils.unregister_class(cls)
    addon_utils.disable("rigify", default_set=True)
    activate(rig)
    return rig


def _interface_classes():
    return {cls for base in (bpy.types.Panel, bpy.types.Operator) for cls in base.__subclasses__() if cls.is_registered}


def activate(obj):
    bpy.context.view_layer.objects.active = obj
    obj.select_set(True)
