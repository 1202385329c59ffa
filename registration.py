"""Registers every module of the packages below. A module lists `CLASSES`, and may add `register` and `unregister`."""

import atexit
import importlib
import pkgutil
from types import ModuleType

import bpy

# In order: properties point at node trees, and panels draw operators.
PACKAGES = (".addon.blender.nodes", ".addon.blender.properties", ".operators", ".panels")

_registered: list[ModuleType] = []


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
    if _registered:
        return
    for module in _modules():
        for cls in getattr(module, "CLASSES", ()):
            bpy.utils.register_class(cls)
        if hasattr(module, "register"):
            module.register()
        _registered.append(module)
    if not bpy.app.binary_path:
        atexit.register(unregister)  # the bpy 4.5 module hangs at exit while classes are still registered


def unregister() -> None:
    atexit.unregister(unregister)
    while _registered:
        module = _registered.pop()
        if hasattr(module, "unregister"):
            module.unregister()
        for cls in reversed(getattr(module, "CLASSES", ())):
            bpy.utils.unregister_class(cls)
