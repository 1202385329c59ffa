"""Where and when feet land, their ways through the air, and the pelvis that rides on them."""
