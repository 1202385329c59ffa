"""What characters move in and handle: ground, places, routes, traffic and props. Places are x + yi."""
