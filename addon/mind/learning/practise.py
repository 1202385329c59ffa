"""Learns with no planner, from the wishes as rewards, by proximal policy optimisation (Schulman and others, 2017)."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...progress import Work
from .brain import Brain, normalisation
from .episodes import Episodes, Lesson
from .network import Adam, activations, layer_sizes, new_layers, softmax
from .trial import EPISODES, TRAINING, Progress, verdict

AT_ONCE, BEATS = 384, 24  # episodes, and the beats of each in a round
EPOCHS, BATCH, RATE = 2, 768, 0.005
DISCOUNT, TRACE = 0.96, 0.85
TRUST = 0.25  # how far a move's probability may change in a round
CURIOSITY = 0.02
GAIN, LEVEL = 0.1, 0.01  # reward for each point of score that is gained in a beat, and for each that is held
LEARNING = 0.8  # the share of the work before the verdict


class _Played(NamedTuple):
    """A row for each move that was made."""

    inputs: np.ndarray
    chosen: np.ndarray
    odds: np.ndarray  # that the move had
    reward: np.ndarray
    over: np.ndarray
    won: np.ndarray


def practise(lesson: Lesson, progress: Progress, seed: int = 0, rounds: int = 80, hidden: tuple[int, int] = (0, 0),
             judged_on: int = EPISODES) -> Work[Brain]:
    """One network learns the priority of each move, and a second what a situation is worth, to judge the moves by."""
    rng, goal = np.random.default_rng((seed, TRAINING)), lesson.troupe.goals[0]
    episodes, moves = Episodes(lesson, AT_ONCE, rng), len(goal.moves)
    mean, spread = _usual_inputs(episodes, rng)
    sizes = layer_sizes(len(mean), hidden, moves)
    policy, critic = (Adam(new_layers([*sizes, outputs], rng)) for outputs in (moves, 1))
    progress.points, tried, wins, ends = rounds, 0, 0.0, 0.0

    def sense() -> np.ndarray:
        return (episodes.team.inputs(episodes.state)[0] - mean) / spread

    for done in range(rounds):
        progress.doing = f"Practising: {tried:,} episodes"
        beats = [_play(episodes, policy, sense(), rng) for _ in range(BEATS)]
        played = _Played(*map(np.concatenate, zip(*beats, strict=True)))
        _learn(policy, critic, played, sense(), RATE * (1 - 0.9 * done / rounds), rng)
        tried, wins, ends = tried + int(played.over.sum()), wins + played.won.sum(), ends + played.over.sum()
        progress.curve.append(float(wins / max(ends, 1)))
        wins, ends = 0.7 * wins, 0.7 * ends
        yield LEARNING * (done + 1) / rounds
    brain = Brain("priority", goal.senses, goal.options, mean, spread, policy.layers, True, tuple(progress.curve))
    progress.doing = "Trying it on fresh episodes"
    return replace(brain, verdict=(yield from verdict(lesson, brain, seed, LEARNING, judged_on)))


def _play(episodes: Episodes, policy: Adam, inputs: np.ndarray, rng: np.random.Generator) -> _Played:
    """One beat, with each move drawn by its odds."""
    before, odds = episodes.score, softmax(activations(policy.layers, inputs)[-1])
    chosen = np.minimum((odds.cumsum(axis=1) < rng.random((AT_ONCE, 1))).sum(axis=1), odds.shape[1] - 1)
    over, won = episodes.step(chosen)
    reward = GAIN * (episodes.score - before) + LEVEL * episodes.score + over * np.where(won, 1.0, -1.0)
    episodes.renew(over)
    return _Played(inputs, chosen, odds[np.arange(AT_ONCE), chosen], reward, over, won)


def _learn(policy: Adam, critic: Adam, played: _Played, next_inputs: np.ndarray, rate: float,
           rng: np.random.Generator) -> None:
    inputs, chosen, odds, reward, over, _ = played
    worth = activations(critic.layers, np.concatenate([inputs, next_inputs]))[-1].reshape(BEATS + 1, AT_ONCE)
    advantage = _advantages(worth, reward.reshape(BEATS, -1), over.reshape(BEATS, -1)).ravel()
    returns = advantage + worth[:-1].ravel()
    advantage = (advantage - advantage.mean()) / (advantage.std() + 1e-6)
    for batch in np.concatenate([rng.permutation(len(inputs)) for _ in range(EPOCHS)]).reshape(-1, BATCH):
        found = activations(policy.layers, inputs[batch])
        policy.descend(found, _slope(found[-1], chosen[batch], odds[batch], advantage[batch]), rate)
        found = activations(critic.layers, inputs[batch])
        critic.descend(found, found[-1] - returns[batch, None], rate)


def _usual_inputs(episodes: Episodes, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    seen = []
    for _ in range(BEATS):
        inputs, signs = episodes.team.inputs(episodes.state)
        seen += [inputs, inputs * signs]
        episodes.renew(episodes.step(rng.integers(len(episodes.team.goal.moves), size=AT_ONCE))[0])
    mean, spread = normalisation(np.concatenate(seen))
    return mean, np.maximum(spread, np.float32(0.3))  # a fumbling beginner sees less variety than it will later


def _advantages(worth: np.ndarray, reward: np.ndarray, over: np.ndarray) -> np.ndarray:
    """How much better each move turned out than the critic had expected."""
    advantage = np.zeros_like(worth)
    for beat in reversed(range(len(reward))):
        later = DISCOUNT * ~over[beat] * (worth[beat + 1] + TRACE * advantage[beat + 1])
        advantage[beat] = reward[beat] + later - worth[beat]
    return advantage[:-1]


def _slope(outputs: np.ndarray, chosen: np.ndarray, old_odds: np.ndarray, advantage: np.ndarray) -> np.ndarray:
    odds, rows = softmax(outputs), np.arange(len(chosen))
    ratio = odds[rows, chosen] / (old_odds + 1e-9)
    push = advantage * ratio * np.where(advantage > 0, ratio < 1 + TRUST, ratio > 1 - TRUST)
    logs = np.log(odds + 1e-9)
    slope = odds * (push[:, None] + CURIOSITY * (logs - (odds * logs).sum(axis=1, keepdims=True)))
    slope[rows, chosen] -= push
    return slope
