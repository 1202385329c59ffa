"""The behavior tree editor."""
