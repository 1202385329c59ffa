"""Smart objects and vehicles in a scene: marking, building, reading and keying them."""
