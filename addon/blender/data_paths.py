"""The paths by which F-curves name properties. A name in one is escaped."""

import re

import bpy

BONE_PATH = re.compile(r'pose\.bones\["((?:[^"\\]|\\.)*)"\]')


def bone_path(bone: str) -> str:
    return f'pose.bones["{bpy.utils.escape_identifier(bone)}"]'


def data_path(bone: str, path: str, custom: bool) -> str:
    owner = bone_path(bone) if bone else ""
    if custom:
        return f'{owner}["{bpy.utils.escape_identifier(path)}"]'
    return f"{owner}.{path}" if bone else path


def value_path(shape: str) -> str:
    return f'key_blocks["{bpy.utils.escape_identifier(shape)}"].value'
