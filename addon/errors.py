class Refusal(Exception):
    """Something the animator can put right. The message names the object, the cause and the remedy."""
