"""What the command needs beside Blender: many bakes, each in a process of its own. It is not in the extension."""
