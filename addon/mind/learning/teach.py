"""Gathers the planner's decisions, and fits a brain to them (Dinerstein and others, 2004)."""

from dataclasses import replace

import numpy as np

from ...progress import Work
from .brain import Brain, normalisation
from .episodes import Episodes, Lesson
from .network import Adam, activations, layer_sizes, new_layers, softmax
from .planner import Planner
from .trial import EPISODES, TRAINING, WATCHING, Progress, by_brain, trial, verdict

ROUNDS = 10
AT_ONCE = 50  # episodes
STRAYING = 0.08  # the share of moves taken at random, so that odd situations are met too
EPOCHS, BATCH, RATE = 12, 256, 0.006
SHARPNESS = 0.4  # a move this many standard deviations below the best has 1/e of its priority
LEARNING = 0.7  # the share of the work before the verdict


def teach(lesson: Lesson, progress: Progress, seed: int = 0, decisions: int = 10_000, form: str = "policy",
          hidden: tuple[int, int] = (0, 0), judged_on: int = EPISODES) -> Work[Brain]:
    """After the first rounds the pupil leads half of the episodes, so it is also taught to mend its own mistakes."""
    rng, goal = np.random.default_rng((seed, TRAINING)), lesson.troupe.goals[0]
    episodes, planner = Episodes(lesson, AT_ONCE, rng), Planner(lesson.troupe, lesson.marks)
    beats, moves = max(round(decisions / (ROUNDS * AT_ONCE)), 1), len(goal.moves)
    examples: list[tuple[np.ndarray, np.ndarray]] = []
    brain = learner = None
    progress.points = ROUNDS
    for done in range(ROUNDS):
        for beat in range(beats):
            progress.doing = f"Watching the planner: {(done * beats + beat) * AT_ONCE:,} decisions"
            examples += _watch(episodes, planner, brain if done > 2 else None, rng)
            yield LEARNING * (done + 0.9 * beat / beats) / ROUNDS
        inputs, targets = map(np.concatenate, zip(*examples, strict=True))
        share = LEARNING * (done + 0.9) / ROUNDS
        mean, spread = normalisation(inputs)
        inputs = (inputs - mean) / spread
        if form == "neighbours":
            arrays = [each.astype(np.float16).astype(np.float32) for each in (inputs, targets)]  # as they are stored
        else:
            learner = learner or Adam(new_layers([*layer_sizes(len(mean), hidden, moves), moves], rng))
            for epoch in range(EPOCHS):
                _epoch(learner, form, inputs, targets, RATE * (1 - epoch / EPOCHS), rng)
                yield share
            arrays = learner.layers
        brain = Brain(form, goal.senses, goal.options, mean, spread, arrays)
        progress.curve.append((yield from trial(lesson, by_brain(brain), min(AT_ONCE, judged_on), (seed, WATCHING),
                                                (share, share))))
    assert brain
    progress.doing = "Trying it on fresh episodes"
    judged = yield from verdict(lesson, brain, seed, LEARNING, judged_on)
    return replace(brain, curve=tuple(progress.curve), verdict=judged)


def _watch(episodes: Episodes, planner: Planner, pupil: Brain | None, rng: np.random.Generator
           ) -> list[tuple[np.ndarray, np.ndarray]]:
    """Plays one beat. Returns its inputs with the planner's priorities, and the same in a mirror."""
    moves = episodes.team.goal.moves
    (inputs, signs), worth = episodes.team.inputs(episodes.state), planner.priorities(episodes.state)
    chosen, priorities = worth.argmax(axis=1), _priorities(worth)
    if pupil:
        chosen[::2] = pupil.priorities(inputs[::2]).argmax(axis=1)
    chosen = np.where(rng.random(AT_ONCE) < STRAYING, rng.integers(len(moves), size=AT_ONCE), chosen)
    episodes.renew(episodes.step(chosen)[0])
    mirrored = [moves.index(replace(move, turn=-move.turn)) for move in moves]
    return [(inputs, priorities), (inputs * signs, priorities[:, mirrored])]


def _priorities(worth: np.ndarray) -> np.ndarray:
    """From 1 for the best move down to 0, whatever the scale of the planner's points."""
    behind = worth.max(axis=1, keepdims=True) - worth
    return np.exp(-behind / (SHARPNESS * worth.std(axis=1, keepdims=True) + 1e-3)).astype(np.float32)


def _epoch(learner: Adam, form: str, inputs: np.ndarray, targets: np.ndarray, rate: float,
           rng: np.random.Generator) -> None:
    """A policy learns which move is best. A priority function learns how good each is, from 0.1 to 0.9."""
    for batch in np.array_split(rng.permutation(len(inputs)), -(-len(inputs) // BATCH)):
        found, target = activations(learner.layers, inputs[batch]), targets[batch]
        if form == "policy":
            slope = softmax(found[-1]) - target / target.sum(axis=1, keepdims=True)
        else:
            slope = found[-1] - (0.1 + 0.8 * target)
        learner.descend(found, slope, rate)
