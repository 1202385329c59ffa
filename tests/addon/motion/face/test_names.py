import numpy as np
import pytest

from personae.addon.motion.face.names import ARKIT, VRM, standard_name, translate


def test_arkit_has_52_shapes_and_each_standard_name_is_its_own():
    assert len(set(ARKIT)) == 52
    for name in (*ARKIT, *VRM):
        assert standard_name(name) == standard_name(name.upper()) == standard_name(f"blendShape1.{name}") == name


@pytest.mark.parametrize(("spelled", "name"), [
    ("eyeBlink_L", "eyeBlinkLeft"), ("AK_09_EyeBlinkLeft", "eyeBlinkLeft"), ("A14_Eye_Blink_Left", "eyeBlinkLeft"),
    ("Mouth_Smile.R", "mouthSmileRight"), ("jawOpen.001", "jawOpen"), ("Joy", "happy"), ("Blink_R", "blinkRight"),
    ("A", "aa"), ("vrc.v_aa", "aa"), ("Face.M_F00_000_00_Fcl_ALL_Sorrow", "sad"), ("Fcl_MTH_U", "ou"),
    ("Fcl_EYE_Close_L", "blinkLeft"), ("Fcl_BRW_Angry", ""), ("Option A", ""), ("Basis", ""), ("", ""), ("日本", "")])
def test_spellings(spelled, name):
    assert standard_name(spelled) == name


def test_vrm_shapes_are_made_of_arkit_ones_where_a_face_has_only_those():
    shown = translate({"Joy": np.array([0, 0.5]), "Blink": np.array([1, 0])}, ARKIT)
    assert shown["mouthSmileLeft"].tolist() == [0, 0.5] and shown["eyeBlinkRight"].tolist() == [1, 0]
