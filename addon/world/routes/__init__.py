"""Ways over the walkable surface. All in metres, but for `Route` and `Link`, which are in world units."""
