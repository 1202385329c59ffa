"""The behavior tree editor. Any module here can declare kinds of node, in its `CLASSES`."""

import importlib
import pkgutil

from .base import BehaviorNode

# The editor reads trees, which needs the kinds.
_MODULES = [importlib.import_module(f".{each.name}", __name__) for each in pkgutil.iter_modules(__path__)
            if each.name != "editor"]
KINDS = {kind.bl_idname: kind for module in _MODULES for kind in getattr(module, "CLASSES", ())
         if issubclass(kind, BehaviorNode)}
