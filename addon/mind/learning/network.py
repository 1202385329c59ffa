"""A small feedforward network, and its training by backpropagation."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

Layers = list[np.ndarray]  # weights and biases in turn


def default_hidden(inputs: int, outputs: int) -> tuple[int, int]:
    return 2 * inputs + 1, 2 * outputs + 1


def layer_sizes(inputs: int, hidden: tuple[int, int], moves: int) -> list[int]:
    """Up to the outputs. A hidden layer of no size gets the default."""
    return [inputs, *(own or usual for own, usual in zip(hidden, default_hidden(inputs, moves), strict=True))]


def new_layers(sizes: Sequence[int], rng: np.random.Generator) -> Layers:
    layers = []
    for before, after in pairwise(sizes):
        layers += [rng.normal(0, before**-0.5, (before, after)).astype(np.float32), np.zeros(after, np.float32)]
    layers[-2] *= 0.1  # it starts with no preference
    return layers


def activations(layers: Layers, inputs: np.ndarray) -> list[np.ndarray]:
    """The inputs, each hidden layer, and the outputs."""
    found = [inputs]
    for index in range(0, len(layers), 2):
        sums = found[-1] @ layers[index] + layers[index + 1]
        found.append(np.tanh(sums) if index + 2 < len(layers) else sums)
    return found


def gradients(layers: Layers, found: list[np.ndarray], slope: np.ndarray) -> Layers:
    """Of the mean loss, given its `slope` at each example's outputs."""
    result: Layers = []
    slope = slope.astype(np.float32) / len(slope)
    for level in reversed(range(len(found) - 1)):
        result = [found[level].T @ slope, slope.sum(axis=0), *result]
        if level:
            slope = (slope @ layers[2 * level].T) * (1 - found[level] ** 2)
    return result


def softmax(values: np.ndarray) -> np.ndarray:
    raised = np.exp(values - values.max(axis=1, keepdims=True))
    return raised / raised.sum(axis=1, keepdims=True)


class Adam:
    """Gradient descent with momentum and a step size for each weight (Kingma and Ba, 2015)."""

    def __init__(self, layers: Layers) -> None:
        self.layers, self._steps = layers, 0
        self._means, self._squares = ([np.zeros_like(each) for each in layers] for _ in range(2))

    def descend(self, found: list[np.ndarray], slope: np.ndarray, rate: float) -> None:
        self._steps += 1
        rate *= (1 - 0.999**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for layer, gradient, mean, square in zip(self.layers, gradients(self.layers, found, slope), self._means,
                                                 self._squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient**2 - square)
            layer -= rate * mean / (np.sqrt(square) + 1e-8)
