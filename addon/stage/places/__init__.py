"""What the cast knows of its places, and the nodes that use that."""
