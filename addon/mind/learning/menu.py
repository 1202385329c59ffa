"""The wishes, gaits and turns that a Goal is put together from."""

import math

MOST_WISHES = 8
# A .blend stores a wish, a gait and a turn by its position, so add new ones at the end.
MENU = {"near": "Get Near", "away": "Keep Away", "hide": "Stay Out of Sight", "group": "Keep With the Group",
        "drive": "Drive to a Place", "effort": "Save Effort"}
GAITS = ("stand", "walk", "run")
TURNS = {"veer": math.radians(22), "turn": math.radians(60), "about": math.radians(140)}
