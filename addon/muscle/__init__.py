"""Action lines, bellies, and the skin that they push. Nedel and Thalmann's model, without Blender."""
