"""The sizes that the mannequins come in, in metres, and their colors unless others are chosen."""

SHORTEST, TALLEST = 0.8, 2.2
SHOULDER_HEIGHT, SMALLEST, LARGEST = 0.58, 0.2, 1.0  # of the dog

SHIRT_COLOR = (0.02, 0.36, 0.46)
SKIN_COLOR = (0.78, 0.44, 0.27)
HAIR_COLOR = (0.085, 0.04, 0.022)
FUR_COLOR = (0.55, 0.22, 0.06)
MARKINGS_COLOR = (0.88, 0.8, 0.66)
