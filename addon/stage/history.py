"""What a character did in a take: enough to pick it up again at any moment. It is stored with the bake."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import Refusal
from ..mind.decisions import Record
from ..motion.legs.footing import Spot
from ..motion.legs.footsteps import Footstep
from .chronicle import Chronicle

FORMAT_VERSION = 1
STATE = ("x", "y", "heading", "speed", "turn", "run", "gaze", "attention")


@dataclass(frozen=True, eq=False)
class History:
    states: np.ndarray  # (ticks, STATE)
    footsteps: list[Footstep]
    # For the n-th run of each leaf, under "tree/node/n": the tick on which it ended, and whether it succeeded.
    outcomes: dict[str, tuple[int, bool]]
    decisions: Record | None = None  # none in a bake from before trees could react
    chronicle: Chronicle | None = None  # only on its way out: a resumed take tells its story anew

    def to_memo(self) -> dict[str, Any]:
        steps = [
            (step.side, step.lift, step.land, step.bow, *step.hurdles, step.spot.place.real, step.spot.place.imag,
             step.spot.height, step.spot.yaw, step.spot.pitch, step.spot.roll)
            for step in self.footsteps
        ]
        return {"history": FORMAT_VERSION, "states": self.states.ravel(), "footsteps": np.ravel(steps),
                "outcomes": json.dumps(self.outcomes), "decisions": json.dumps(list((self.decisions or {}).items())),
                "story": (self.chronicle or Chronicle([], {})).to_text()}

    @classmethod
    def from_memo(cls, memo: dict[str, Any], owner: str) -> "History":
        if memo["history"] > FORMAT_VERSION:
            raise Refusal(f'"{owner}" was baked by a newer Personae. Update the add-on, or bake all frames again')
        footsteps = [
            Footstep(int(side), lift, land, Spot(complex(x, y), *stance), bow, (early, late))
            for side, lift, land, bow, early, late, x, y, *stance in np.reshape(memo["footsteps"], (-1, 12)).tolist()
        ]
        outcomes = {key: (tick, succeeded) for key, (tick, succeeded) in json.loads(memo["outcomes"]).items()}
        decisions = dict(json.loads(memo["decisions"])) if "decisions" in memo else None
        return cls(np.reshape(memo["states"], (-1, len(STATE))), footsteps, outcomes, decisions)
