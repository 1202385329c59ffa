"""How each kind of node runs. Importing a module declares its runs."""

from . import decorators, feel, flow, leaves, selector, speech  # noqa: F401
