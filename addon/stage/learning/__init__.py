"""Goals on the stage: the scene as a learner sees it, and its decisions as orders to the legs."""
