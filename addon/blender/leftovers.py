from collections.abc import Iterator
from contextlib import contextmanager

import bpy

KINDS = ("objects", "meshes", "curves", "armatures", "materials", "collections", "texts", "node_groups", "actions")


@contextmanager
def no_leftovers() -> Iterator[None]:
    """If the work within fails or is cancelled, every data-block that it made is removed."""
    before = {block.session_uid for kind in KINDS for block in getattr(bpy.data, kind)}
    try:
        yield
    except BaseException:
        bpy.data.batch_remove([block for kind in KINDS for block in getattr(bpy.data, kind)
                               if block.session_uid not in before])
        bpy.context.view_layer.update()
        raise
