"""What a condition can ask. Each is asked of many characters at once, and equal ones are watched together."""

from .inward import Feels, Heard, Recalls
from .outward import Holds, Inside, Is, Near, Sees
from .question import Question

__all__ = ["Feels", "Heard", "Holds", "Inside", "Is", "Near", "Question", "Recalls", "Sees"]
