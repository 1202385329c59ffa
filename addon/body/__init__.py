"""The standard body, and how rigs are recognised and fitted to it."""
