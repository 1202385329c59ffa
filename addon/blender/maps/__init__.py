"""Maps as objects of the scene."""
