"""Registers what every module of the packages below declares.

Those modules import the rest of the add-on inside their functions, so that Blender's start doesn't wait for it.
"""

import atexit
import gc
import importlib
import pkgutil
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import ModuleType

import bpy

# In order: properties point at node trees, and panels draw operators.
PACKAGES = (".addon.blender.nodes", ".addon.blender.properties", ".operators", ".panels")

_undo: list[ExitStack] = []  # holds one while registered


def _modules(package: ModuleType) -> Iterator[ModuleType]:
    """Its modules and subpackages by name, and then the package itself."""
    for name in sorted(child.name for child in pkgutil.iter_modules(getattr(package, "__path__", []))):
        yield from _modules(importlib.import_module(f".{name}", package.__name__))
    yield package


def _register(module: ModuleType, undo: ExitStack) -> None:
    for cls in getattr(module, "CLASSES", ()):
        bpy.utils.register_class(cls)
        undo.callback(bpy.utils.unregister_class, cls)
    for menu, draw in getattr(module, "MENU_ENTRIES", {}).items():
        menu.append(draw)
        undo.callback(menu.remove, draw)
    for event, handler in getattr(module, "HANDLERS", {}).items():
        handlers = getattr(bpy.app.handlers, event)
        handlers.append(handler)
        undo.callback(_withdraw, handlers, handler)
    if hasattr(module, "OVERLAY"):
        space, stage, draw = module.OVERLAY
        undo.callback(space.draw_handler_remove, space.draw_handler_add(draw, (), "WINDOW", stage), "WINDOW")
    if hasattr(module, "register"):
        module.register()
    if hasattr(module, "unregister"):
        undo.callback(module.unregister)


def _withdraw(handlers: list[Callable], handler: Callable) -> None:
    """Another script may have cleared the list."""
    if handler in handlers:
        handlers.remove(handler)


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Making classes leaves no garbage, but sets off a search of all of Blender's objects for some."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def register() -> None:
    """All or nothing, so that a failure can be tried again."""
    if _undo:
        return
    with _without_collecting(), ExitStack() as undo:
        from .addon.blender.properties import attach_groups  # in here, since it loads the nodes

        for name in PACKAGES:
            for module in _modules(importlib.import_module(name, __package__)):
                attach_groups(module)
                _register(module, undo)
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
