"""What each kind of thing that happens to a character makes it feel."""

# The strength of the stimulus to each emotion. From calm, an average character reaches 0.2 at a strength of 0.5,
# 0.4 at 1, 0.6 at 2 and 0.8 at 4. The Feel node stores an occasion by its position: add new ones at the end.
OCCASIONS: dict[str, dict[str, float]] = {
    "success": {"happiness": 0.4},
    "failure": {"sadness": 0.7, "anger": 0.35},
    "helped": {"happiness": 2.5},
    "helping": {"happiness": 0.8},
    "refused": {"sadness": 1.3, "anger": 0.4},
    "refusing": {"disgust": 0.4},
    "scolded": {"sadness": 1.2, "fear": 0.5},
    "startled": {"surprise": 1.5},
}
