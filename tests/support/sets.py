"""Sets for walkers, as plain triangles."""

import numpy as np

from personae.addon.world.places.place import Place
from personae.addon.world.walkable import Walkable

PEOPLE, VEHICLES = frozenset({"pedestrian", "wheelchair"}), frozenset({"bicycle", "car", "bus"})
USERS = {"road": VEHICLES, "junction": VEHICLES, "crosswalk": PEOPLE | VEHICLES, "stairs": frozenset({"pedestrian"}),
         "building": frozenset()}


def quad(*corners):
    return np.array(corners, float)[[(0, 1, 2), (0, 2, 3)], :]


def floor(x0, y0, x1, y1, z=0.0, far=None):
    """Level, or rising to `far` at x1."""
    far = z if far is None else far
    return quad((x0, y0, z), (x1, y0, far), (x1, y1, far), (x0, y1, z))


def prism(outline, bottom=0.0, top=1.0):
    """Over a convex outline of complex corners."""
    low, high = ([(p.real, p.imag, z) for p in outline] for z in (bottom, top))
    sides = [quad(low[i - 1], low[i], high[i], high[i - 1]) for i in range(len(outline))]
    caps = [[(ring[0], ring[i], ring[i + 1]) for i in range(1, len(ring) - 1)] for ring in (low[::-1], high)]
    return np.concatenate(sides + caps)


def box(x0, y0, x1, y1, bottom=0.0, top=1.0):
    return prism([x0 + 1j * y0, x1 + 1j * y0, x1 + 1j * y1, x0 + 1j * y1], bottom, top)


def stairs(x0, y0, x1, y1, bottom, top, steps):
    """Solid, climbing from x0 to x1."""
    xs, zs = np.linspace(x0, x1, steps + 1), np.linspace(bottom, top, steps + 1)
    return np.concatenate([box(xs[i], y0, xs[i + 1], y1, bottom, zs[i + 1]) for i in range(steps)])


def walkable(*parts, **options):
    """Each part is triangles, or (triangles, name, kind), or that and a dict of the place's other fields."""
    places, triangles, tags = [], [np.zeros((0, 3, 3))], []
    for part in parts:
        if isinstance(part, tuple):
            part, name, kind, *more = part
            places.append(Place(name, kind, **{"users": USERS.get(kind, PEOPLE), **(more[0] if more else {})}))
            tags += [len(places) - 1] * len(part)
        else:
            tags += [-1] * len(part)
        triangles.append(part)
    return Walkable(np.concatenate(triangles), tags=np.array(tags, int), places=places, **options)


def city(blocks, seed=0):
    """Parts for a grid of 50 m blocks: sidewalks on kerbs, lanes, crosswalks, buildings, and parks with trees."""
    rng, parts = np.random.default_rng(seed), []
    for i in range(blocks):
        for j in range(blocks):
            x, y = 50.0 * i, 50.0 * j

            def add(kind, x0, y0, x1, y1, top=0.0, x=x, y=y, parts=parts, **more):
                shape = box(x + x0, y + y0, x + x1, y + y1, -0.1, top) if top else floor(x + x0, y + y0, x + x1, y + y1)
                parts.append((shape, f"{kind} {len(parts)}", kind, more))

            for side in (0, 0, 42, 3), (0, 39, 42, 42), (0, 3, 3, 39), (39, 3, 42, 39):
                add("sidewalk", *side, 0.12)
            if (i + 2 * j) % 4:
                add("building", 3, 3, 39, 39, 12)
            else:
                add("park", 3, 3, 39, 39, 0.12)
                parts += [box(x + a, y + b, x + a + 0.6, y + b + 0.6, 0, 4) for a, b in rng.uniform(5, 36, (8, 2))]
            parts += [box(x + a, y + 0.3, x + a + 0.2, y + 0.5, 0, 4) for a in (10, 30)]
            add("junction", 42, 42, 50, 50)
            add("road", 42, 0, 46, 42, direction=-1j)
            add("road", 46, 0, 50, 42, direction=1j)
            add("road", 0, 42, 42, 46, direction=1)
            add("road", 0, 46, 42, 50, direction=-1)
            for near in 0, 39:
                add("crosswalk", 42, near, 50, near + 3)
                add("crosswalk", near, 42, near + 3, 50)
    return parts
