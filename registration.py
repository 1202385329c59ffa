"""Registers every module of the packages below. A module lists `CLASSES`, and may add `register` and `unregister`."""

import atexit
import importlib
import pkgutil
import sys
from contextlib import ExitStack
from types import ModuleType

import bpy

from .addon.blender.properties import attach_groups

# In order: properties point at node trees, and panels draw operators.
PACKAGES = (".addon.blender.nodes", ".addon.blender.properties", ".operators", ".panels")

_undo: list[ExitStack] = []  # holds one while registered


def _modules() -> list[ModuleType]:
    """Each package's modules by name, and then the package itself."""
    modules = []
    for name in PACKAGES:
        package = importlib.import_module(name, __package__)
        children = sorted(child.name for child in pkgutil.iter_modules(package.__path__))
        modules += [importlib.import_module(f".{child}", package.__name__) for child in children]
        modules.append(package)
    return modules


def register() -> None:
    """All or nothing, so that a failure can be tried again."""
    if _undo:
        return
    with ExitStack() as undo:
        for module in _modules():
            attach_groups(module)
            for cls in getattr(module, "CLASSES", ()):
                bpy.utils.register_class(cls)
                undo.callback(bpy.utils.unregister_class, cls)
            if hasattr(module, "register"):
                module.register()
            if hasattr(module, "unregister"):
                undo.callback(module.unregister)
        _undo.append(undo.pop_all())


def unregister() -> None:
    if _undo:
        _undo.pop().close()


def _release_bpy() -> None:
    """The bpy module shuts Blender down only if nothing holds it at exit. Otherwise 4.2 crashes and 4.5 hangs.

    Registered classes hold it. On 4.2 so do the globals of a property's callback, even after unregistering.
    """
    unregister()
    for name, module in list(sys.modules.items()):
        if name.startswith(f"{__package__}."):
            vars(module).pop("bpy", None)


if not bpy.app.binary_path:
    atexit.register(_release_bpy)
