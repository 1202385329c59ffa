"""What is done to captured motion on its way to a character."""
