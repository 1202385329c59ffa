"""Events as plain data, and the search that chains them into plans."""
