"""How a body moves: gait, footsteps and the poses that follow from them."""
