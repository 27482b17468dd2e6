"""The sentiment network. `training/sentiment/network.py` has the same equations for torch.

An LSTM reads a text once in each direction, however many targets it has. Each target then attends
to the states near it. Distance is learnt: each step has a length of its own.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hubbub_udfs.compiled import Floats, Ints, kernel, step
from hubbub_udfs.text.characters import DATA
from hubbub_udfs.text.hashing import hash_spans, intern
from hubbub_udfs.text.languages import Language
from hubbub_udfs.text.sentiment.reading import Reading, Words

WIDTH = 40  # of a word's vector
MEMORY = 32  # of each direction
STATE = 2 * MEMORY
GATES = 4 * MEMORY  # input, forget, candidate and output, as torch orders them
HEADS = 3
FEATURES = (HEADS + 1) * STATE
HIDDEN = 48
FILE_NAME = "sentiment.npz"
_NOTHING_SAID = (-10, 0, -10)
_ROWS = 8  # divides the height of every matrix
_ZERO, _HALF, _SATURATED, _NEGLIGIBLE = np.array([0, 0.5, 4.97, 1e-12], np.float32)


class Weights(NamedTuple):
    """float32. A matrix has a row for each of its inputs."""

    special_steps: Floats  # [SPECIAL_STEPS, WIDTH], on the scale of the words' vectors
    inputs: Floats  # [WIDTH, 2 * GATES]
    input_biases: Floats  # [2 * GATES]
    recurrent: Floats  # [2, MEMORY, GATES]
    saliences: Floats  # [STATE, HEADS + 1]: each head's interest in a state, and the step's length
    slopes: Floats  # [2, HEADS]: how fast attention falls to the left, and to the right
    hidden: Floats  # [FEATURES, HIDDEN]
    hidden_biases: Floats  # [2, HIDDEN]: for a target, and for a whole text
    outputs: Floats  # [HIDDEN, 3]
    output_biases: Floats  # [3]


@dataclass(frozen=True)
class Model:
    """A folder with the network's weights, and a folder in it with each language's words."""

    folder: Path

    @cache  # noqa: B019 (there is one model, or a few in a benchmark)
    def weights(self) -> Weights:
        with np.load(self.folder / FILE_NAME) as arrays:
            return Weights(**arrays)

    @cache  # noqa: B019
    def words(self, language: Language) -> Words:
        with np.load(self.folder / language.code / FILE_NAME) as arrays:
            return Words(**arrays)


SHIPPED = Model(DATA)


def judge(model: Model, reading: Reading, texts: Ints, starts: Ints, ends: Ints) -> Floats:
    """The chances of the classes, towards the steps `starts:ends` of the `texts`: [targets, 3]."""
    weights = model.weights()
    vectors = np.concatenate(
        [weights.special_steps, reading.vectors.reshape(-1, WIDTH)], dtype=np.float32
    )
    # Retweets and templates read alike, so all their targets go to the first copy.
    offsets = reading.offsets
    numbers, firsts = intern(hash_spans(reading.steps, offsets[:-1], offsets[1:]))
    copied = firsts[numbers[texts]]
    targets = np.column_stack([copied, starts - offsets[texts], ends - offsets[texts]])
    order = np.argsort(copied, kind="stable")
    logits = np.empty((len(texts), 3), np.float32)
    logits[order] = _judge(weights, vectors, offsets, reading.steps, targets[order])
    logits[np.diff(reading.offsets)[texts] == 0] = _NOTHING_SAID
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


@kernel
def _judge(weights: Weights, vectors: Floats, offsets: Ints, steps: Ints, targets: Ints) -> Floats:
    """The logits of `targets`, which are rows of text, start and end, in order of text."""
    inputs = np.empty((len(vectors), 2 * GATES), np.float32)
    for word in range(len(vectors)):
        _transform(weights.input_biases, vectors[word], weights.inputs, inputs[word])
    logits = np.empty((len(targets), 3), np.float32)
    features, hidden = np.empty(FEATURES, np.float32), np.empty(HIDDEN, np.float32)
    # numba aligns its own arrays to the processor's vectors, which NumPy does not.
    recurrent, to_hidden = weights.recurrent.copy(), weights.hidden.copy()
    target = 0
    while target < len(targets):
        text = targets[target, 0]
        states = _states(inputs, steps[offsets[text] : offsets[text + 1]], recurrent)
        saliences = _saliences(states, weights.saliences)
        while target < len(targets) and targets[target, 0] == text:
            start, end = targets[target, 1], targets[target, 2]
            if start == end:
                start, end = 0, len(states)
            _attend(states, saliences, weights.slopes, start, end, features)
            biases = weights.hidden_biases[int(end - start == len(states))]
            _transform(biases, features, to_hidden, hidden)
            for unit in range(HIDDEN):
                hidden[unit] = max(hidden[unit], _ZERO)
            _transform(weights.output_biases, hidden, weights.outputs, logits[target])
            target += 1
    return logits


@step
def _transform(biases: Floats, vector: Floats, matrix: Floats, result: Floats) -> None:
    """`biases + vector @ matrix`, summed in one order whatever the batch or processor.

    Taking several rows at a time keeps the running sums in vector registers.
    """
    for column in range(len(result)):
        result[column] = biases[column]
    for block in range(len(vector) // _ROWS):
        for column in range(len(result)):
            total = result[column]
            for offset in range(_ROWS):
                row = np.uint64(block * _ROWS + offset)
                total += vector[row] * matrix[row, column]
            result[column] = total


@step
def _tanh(value: np.float32) -> np.float32:
    """Lambert's continued fraction, right to 1e-4. A call of libm would not be vectorised."""
    x = min(max(value, -_SATURATED), _SATURATED)
    square = x * x
    above = ((square + np.float32(378)) * square + np.float32(17325)) * square
    below = ((np.float32(28) * square + np.float32(3150)) * square + np.float32(62370)) * square
    return np.float32(x * (above + np.float32(135135)) / (below + np.float32(135135)))


@step
def _sigmoid(value: np.float32) -> np.float32:
    return np.float32(_HALF + _HALF * _tanh(_HALF * value))


@step
def _states(inputs: Floats, steps: Ints, recurrent: Floats) -> Floats:
    """The LSTM's output at each step, forwards and then backwards: [steps, STATE]."""
    states = np.empty((len(steps), STATE), np.float32)
    gates = np.empty(GATES, np.float32)
    cell, output = np.empty(MEMORY, np.float32), np.empty(MEMORY, np.float32)
    for side in range(2):
        for unit in range(MEMORY):
            cell[unit] = output[unit] = 0
        for count in range(len(steps)):
            at = len(steps) - 1 - count if side else count
            _transform(inputs[steps[at], side * GATES :], output, recurrent[side], gates)
            for unit in range(MEMORY):
                added = _sigmoid(gates[unit]) * _tanh(gates[2 * MEMORY + unit])
                cell[unit] = _sigmoid(gates[MEMORY + unit]) * cell[unit] + added
                output[unit] = _sigmoid(gates[3 * MEMORY + unit]) * _tanh(cell[unit])
            for unit in range(MEMORY):
                states[np.uint64(at), np.uint64(side * MEMORY + unit)] = output[unit]
    return states


@step
def _saliences(states: Floats, weights: Floats) -> Floats:
    """Each head's interest in each step, and then the step's place: the sum of lengths so far."""
    saliences = np.empty((len(states), HEADS + 1), np.float32)
    place = _ZERO
    for at in range(len(states)):
        first = second = third = length = _ZERO
        for unit in range(STATE):
            first += states[at, unit] * weights[unit, 0]
            second += states[at, unit] * weights[unit, 1]
            third += states[at, unit] * weights[unit, 2]
            length += states[at, unit] * weights[unit, HEADS]
        place += _sigmoid(length)
        saliences[at, 0], saliences[at, 1], saliences[at, 2] = first, second, third
        saliences[at, HEADS] = place
    return saliences


@step
def _attend(
    states: Floats, saliences: Floats, slopes: Floats, start: int, end: int, features: Floats
) -> None:
    """Each head's weighted mean of the states, and then the plain mean of the target's own."""
    for feature in range(FEATURES):
        features[feature] = 0
    for head in range(HEADS + 1):
        mean, total = features[head * STATE :], np.float32(1e-30)
        for at in range(len(states)):
            if head < HEADS:
                left = max(saliences[start, HEADS] - saliences[at, HEADS], _ZERO)
                right = max(saliences[at, HEADS] - saliences[end - 1, HEADS], _ZERO)
                share = np.exp(
                    saliences[at, head] - slopes[0, head] * left - slopes[1, head] * right
                )
            else:
                share = np.float32(start <= at < end)
            if share > _NEGLIGIBLE:
                total += share
                for unit in range(STATE):
                    mean[unit] += share * states[at, unit]
        for unit in range(STATE):
            mean[unit] /= total
