"""Personae: behavioral animation for Blender. Importing this package loads neither bpy nor numpy."""


def register() -> None:
    from . import registration

    registration.register()


def unregister() -> None:
    from . import registration

    registration.unregister()
