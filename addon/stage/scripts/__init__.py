"""How each kind of motion is acted. A module has `act(play) -> Script`, and an assembly names it as its `script`."""
