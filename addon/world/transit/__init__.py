"""Smart objects, queues, signals and traffic, in metres and seconds. Places on the ground are complex: x + yi."""
