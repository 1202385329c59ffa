"""For each start and goal a route, or the break that keeps them apart."""

import numpy as np

from ...body.plane import flat
from .breaks import Breaks
from .describe import describe
from .graph import Graph
from .route import Route, Unreachable

ARM = 1.6  # a goal this far above or below the floor is still at hand


def answer(graph: Graph, breaks: Breaks, starts: np.ndarray, goals: np.ndarray, slack: np.ndarray,
           final: np.ndarray) -> list[Route | Unreachable | None]:
    """None where there is no way, unless this is the `final` try."""
    clear, size = graph.clear, graph.size
    first, last = clear.snap(starts), clear.snap(goals)
    here, there = clear.islands[first.cell], clear.islands[last.cell]
    for island in np.unique(here[here != there]):
        reached = graph.islands_from(island)
        cut_off = np.flatnonzero((here == island) & ~np.isin(there, reached))
        last[cut_off] = clear.nearest(goals[cut_off], reached)
    out_of_reach = np.maximum(np.abs(last.height - goals[:, 2]) - ARM, 0)
    arrives = np.hypot(np.abs(last.place - flat(goals)), out_of_reach) <= slack
    tried = np.flatnonzero(arrives | final)
    chains = dict(zip(tried.tolist(), graph.search(first[tried], last[tried]), strict=True))
    rows = np.array([row for row, chain in chains.items() if chain is not None], int)
    routes = dict(zip(rows.tolist(), describe(graph, first[rows], last[rows], [chains[row] or [] for row in rows]),
                      strict=True))
    answers: list[Route | Unreachable | None] = []
    for row in range(len(starts)):
        if arrives[row] and row in routes:
            answers.append(routes[row])
        elif not final[row]:
            answers.append(None)
        else:
            cause, at = breaks.one_way(last[row:row + 1]) if arrives[row] else \
                breaks.between(first[row:row + 1], goals[row], last[row:row + 1])
            where = ", ".join(f"{round(value, 1) + 0:g}" for value in at * size)
            answers.append(Unreachable(f"The way is broken at ({where}). {cause}", at * size, routes.get(row)))
    return answers
