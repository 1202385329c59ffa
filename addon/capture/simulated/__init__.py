"""A simulated performer, and the devices that it wears. They speak the real wire formats."""
