"""What is wrong with a scene before a bake, and what has changed since one."""
