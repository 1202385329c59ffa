"""Acts events: goals and their plans, rules that start events, and the queues in which their steps meet."""
