"""Many bakes from one command, each in a process of its own. It is part of the package, and not of the extension."""
