"""Going round people and along walls: the choice of a way, and a crowd that is simulated by it."""
