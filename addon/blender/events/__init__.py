"""Events as the scene stores them: editing them, and reading them as plain data."""
