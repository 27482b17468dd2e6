"""The sentiment network in torch. `hubbub_udfs.text.sentiment.network` says what it does."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.text.sentiment.network import (
    FEATURES,
    GATES,
    HEADS,
    HIDDEN,
    MEMORY,
    STATE,
    WIDTH,
    Weights,
)
from hubbub_udfs.text.sentiment.reading import SPECIAL_STEPS

DROPOUT = 0.2
# From the scale on which vectors learn to that of their bytes.
ADAPTING = 30


class Batch(NamedTuple):
    """Texts of one length. Each target is the steps `starts:ends` of one of the `texts`."""

    steps: Tensor  # [texts, length]
    texts: Tensor
    starts: Tensor
    ends: Tensor


class Network(nn.Module):
    """A word's vector is a function of what is known of it beforehand, which all languages share,
    plus a correction, which it shares in part with words of like spelling.
    """

    # So often a word goes without its own correction, which keeps unseen words as good as seen.
    correction_dropout = 0.35

    def __init__(self, priors: Floats, relatives: Ints) -> None:
        super().__init__()
        self.priors, self.relatives = torch.from_numpy(priors), torch.from_numpy(relatives)
        self.projection = nn.Linear(priors.shape[1], WIDTH)
        self.corrections = nn.Embedding.from_pretrained(
            torch.zeros(relatives.max() + 1, WIDTH), freeze=False, sparse=True
        )
        self.lstm = nn.LSTM(WIDTH, MEMORY, batch_first=True, bidirectional=True)
        self.saliences = nn.Linear(STATE, HEADS + 1, bias=False)
        self.log_slopes = nn.Parameter(torch.linspace(-2.5, 0, HEADS).repeat(2, 1))
        self.hidden = nn.Linear(FEATURES, HIDDEN, bias=False)
        self.hidden_biases = nn.Parameter(torch.zeros(2, HIDDEN))
        self.outputs = nn.Linear(HIDDEN, 3)

    def vectors(self, words: Tensor) -> Tensor:
        corrections = self.corrections(self.relatives[words]).mean(1)
        if self.training:
            corrections = corrections * (torch.rand(len(words), 1) > self.correction_dropout)
        else:
            corrections = corrections * (1 - self.correction_dropout)
        vectors: Tensor = self.projection(self.priors[words]) + corrections
        return vectors

    def forward(self, batch: Batch) -> Tensor:
        words, places = batch.steps.unique(return_inverse=True)
        states = self.lstm(functional.embedding(places, self._drop(self.vectors(words))))[0]
        saliences = self.saliences(states).index_select(0, batch.texts)
        states = states.index_select(0, batch.texts)

        starts, ends, at = batch.starts[:, None], batch.ends[:, None], torch.arange(states.shape[1])
        places = saliences[..., HEADS].sigmoid().cumsum(1)
        left, right = places.gather(1, starts) - places, places - places.gather(1, ends - 1)
        distances = torch.stack([left, right], 2).relu()
        shares = (saliences[..., :HEADS] - distances @ self.log_slopes.exp()).softmax(1)
        own = ((starts <= at) & (at < ends)) / (ends - starts)
        features = torch.cat([shares, own[..., None]], 2).transpose(1, 2) @ states

        is_whole = (batch.ends - batch.starts == len(at)).long()
        hidden = self.hidden(self._drop(features.flatten(1))) + self.hidden_biases[is_whole]
        logits: Tensor = self.outputs(hidden.relu())
        return logits

    def export(self) -> tuple[Weights, Ints]:
        """The kernel's weights, and every word's vector in bytes."""
        vectors = self.eval().vectors(torch.arange(len(self.priors))).detach()
        scales = vectors.abs().amax(0) / 127
        vectors = (vectors / scales).round()

        def both(name: str) -> list[Tensor]:
            return [self.lstm.get_parameter(f"{name}_l0{side}") for side in ("", "_reverse")]

        tensors = (
            vectors[:SPECIAL_STEPS],
            (torch.cat(both("weight_ih")) * scales).T,
            torch.cat(both("bias_ih")) + torch.cat(both("bias_hh")),
            torch.stack(both("weight_hh")).transpose(1, 2),
            self.saliences.weight.T,
            self.log_slopes.exp(),
            self.hidden.weight.T,
            self.hidden_biases,
            self.outputs.weight.T,
            self.outputs.bias,
        )
        weights = Weights(*(each.detach().contiguous().numpy().copy() for each in tensors))
        return weights, vectors[SPECIAL_STEPS:].numpy().astype(np.int8)

    def _drop(self, values: Tensor) -> Tensor:
        return functional.dropout(values, DROPOUT, self.training)


class Adapter(Network):
    """A trained network, of which only some words' vectors still learn. A word whose relatives are
    0 keeps the vector that it starts with.
    """

    correction_dropout = 0.1

    def __init__(self, weights: Weights, starts: Floats, priors: Floats, relatives: Ints) -> None:
        super().__init__(priors, relatives)
        self.starts = torch.from_numpy(starts)
        given = Weights(*map(torch.from_numpy, weights))
        state = {
            "saliences.weight": given.saliences.T,
            "log_slopes": np.log(given.slopes),
            "hidden.weight": given.hidden.T,
            "hidden_biases": given.hidden_biases,
            "outputs.weight": given.outputs.T,
            "outputs.bias": given.output_biases,
        }
        for side, name in enumerate(("l0", "l0_reverse")):
            gates = slice(side * GATES, (side + 1) * GATES)
            state[f"lstm.weight_ih_{name}"] = given.inputs.T[gates]
            state[f"lstm.weight_hh_{name}"] = given.recurrent[side].T
            state[f"lstm.bias_ih_{name}"] = given.input_biases[gates]
            state[f"lstm.bias_hh_{name}"] = 0 * given.input_biases[gates]
        self.load_state_dict(state, strict=False)
        for name in state:
            self.get_parameter(name).requires_grad_(False)
        for parameter in self.projection.parameters():
            nn.init.zeros_(parameter)

    def vectors(self, words: Tensor) -> Tensor:
        moves = super().vectors(words) * (self.relatives[words, :1] > 0)
        return (self.starts[words] + ADAPTING * moves).clamp(-127, 127)

    def words(self) -> Ints:
        """Every word's vector, in bytes."""
        vectors = self.eval().vectors(torch.arange(SPECIAL_STEPS, len(self.priors)))
        return np.asarray(vectors.detach().round().numpy(), np.int8)
