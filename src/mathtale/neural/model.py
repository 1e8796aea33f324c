"""What training, scoring and generating ask of every learned writer."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn

from mathtale.banks.example import Example
from mathtale.neural.layers import State
from mathtale.neural.settings import Settings
from mathtale.problem import Retrieved

Text = tuple[str, ...]
PRETRAINING, WRITING, ADVERSARIAL = "pretraining", "writing", "adversarial"


class Decoding(NamedTuple):
    beam: int = 1
    sampler: torch.Generator | None = None  # given one, texts are sampled and not searched for
    is_strict: bool = False  # no number may be told that the equation lacks
    topic: int | None = None  # one of the model's own topics, in place of the one that it would choose


class Model(nn.Module):
    phases: tuple[str, ...] = (WRITING,)
    step = 0  # of the phase in training
    longest: int  # the most tokens that it writes
    is_scored_exactly = False  # on validation, and not by BLEU
    is_portable = False  # it has `inputs`, `start` and `decode`, and so can be exported

    def __init__(self, settings: Settings, examples: Sequence[Example]) -> None:
        """`examples` are the training split."""
        super().__init__()
        self.settings = settings
        self.examples = examples

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def forward(self, examples: Sequence[Example], phase: str) -> Tensor:
        """The loss."""
        raise NotImplementedError

    def write(self, examples: Sequence[Example], decoding: Decoding) -> list[Text]:
        raise NotImplementedError

    def inputs(self) -> State:
        """A sample of what `start` takes."""
        raise NotImplementedError

    def start(self, inputs: State) -> State:
        """The source of one request's texts. What `past` starts from has the same name in it."""
        raise NotImplementedError

    def decode(self, tokens: Tensor, source: State, past: State) -> Tensor:
        """Log-probabilities of each next token, (batch, step, word). Adds the steps to `past`."""
        raise NotImplementedError

    def target(self, example: Example) -> Text:
        return example.tokens

    def paces(self, phase: str) -> list[tuple[list[nn.Parameter], float]]:
        """The parameters in groups, each with its share of the learning rate."""
        return [(list(self.parameters()), 1)]

    def refresh(self) -> None:
        """Bring up to date what is derived from the weights."""

    def explain(self, example: Example, text: Text) -> list[Retrieved]:
        """What went into the text that it has just written."""
        return []

    def topic_words(self) -> list[list[str]]:
        """The words of each topic that it has learned."""
        return []

    def divergence(self, examples: Sequence[Example]) -> list[float] | None:
        """With a latent, the nats that each text's code holds beyond its equation's."""
        return None

    def fetch(self) -> None:
        """Load or work out what training starts from."""

    def describe(self, folder: Path) -> None:
        """Leave in the model's folder what `attach` needs."""

    def attach(self, folder: Path) -> None:
        """In place of `fetch`, build the parts that the folder describes."""


def write_all(model: Model, examples: Sequence[Example], decoding: Decoding) -> list[Text]:
    """In batches of like equations, whose texts tend to be alike in length."""
    model.eval()
    order = sorted(range(len(examples)), key=lambda i: len(examples[i].equation))
    size = max(128 // decoding.beam, 1)
    texts: dict[int, Text] = {}
    with torch.inference_mode():
        for start in range(0, len(order), size):
            part = order[start : start + size]
            texts |= zip(part, model.write([examples[i] for i in part], decoding), strict=True)
    return [texts[i] for i in range(len(examples))]
