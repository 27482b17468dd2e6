"""Fitting the sentiment network, and saving it as the package reads it."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from hubbub_udfs.text.sentiment.network import FILE_NAME
from hubbub_udfs.text.sentiment.reading import UNKNOWN
from training.sentiment.lessons import Lesson, Reader
from training.sentiment.network import Batch, Network

BATCH_TEXTS = 64
RATE, CORRECTION_RATE = 5e-3, 2e-2
WEIGHT_DECAY = 0.05
WORD_DROPOUT = 0.03


def fit(
    draw: Callable[[random.Random], list[Lesson]],
    network: Network,
    passes: int,
    correction_rate: float = CORRECTION_RATE,
) -> None:
    """`draw` gives the lessons of a pass."""
    chance = random.Random(0)
    learnt = [each for each in network.parameters() if each.requires_grad]
    shared = [each for each in learnt if each is not network.corrections.weight]
    optimizers = {
        torch.optim.AdamW(shared, weight_decay=WEIGHT_DECAY, fused=True): RATE,
        torch.optim.SparseAdam([network.corrections.weight], eps=1e-4): correction_rate,
    }
    for number in range(passes):
        batches = list(_batches(draw(chance), chance))
        chance.shuffle(batches)
        total = 0.0
        for count, own in enumerate(batches):
            loss = _loss(network, own)
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(shared, 2.0)
            for optimizer, rate in optimizers.items():
                optimizer.param_groups[0]["lr"] = rate * (
                    1 - (number + count / len(batches)) / passes
                )
                optimizer.step()
                optimizer.zero_grad()
            total += loss.item() / len(batches)
        print(f"pass {number + 1} of {passes}: loss {total:.3f}", flush=True)


def save(network: Network, reader: Reader, folder: Path) -> None:
    weights, vectors = network.export()
    for language, (keys, rows) in reader.words.items():
        (folder / language.code).mkdir(parents=True, exist_ok=True)
        np.savez(folder / language.code / FILE_NAME, keys=keys, vectors=vectors[rows[:, 0]])
    np.savez(folder / FILE_NAME, **weights._asdict())


def _batches(lessons: list[Lesson], chance: random.Random) -> Iterator[list[Lesson]]:
    """Texts of one length need no padding."""
    by_length = defaultdict(list)
    for lesson in lessons:
        by_length[len(lesson.steps)].append(lesson)
    for own in by_length.values():
        chance.shuffle(own)
        count = -(-len(own) // BATCH_TEXTS)
        yield from (own[start::count] for start in range(count))


def _loss(network: Network, lessons: list[Lesson]) -> torch.Tensor:
    steps = torch.from_numpy(np.array([lesson.steps for lesson in lessons]))
    steps[torch.rand(steps.shape) < WORD_DROPOUT] = UNKNOWN
    rows = [(row, *target) for row, lesson in enumerate(lessons) for target in lesson.targets]
    *numbers, weights, _ = torch.from_numpy(np.array(rows, np.float32).T)
    texts, starts, ends, moods = (column.long() for column in numbers)
    logits = network(Batch(steps, texts, starts, ends))
    losses = functional.cross_entropy(logits, moods, reduction="none")
    return torch.dot(losses, weights) / BATCH_TEXTS
